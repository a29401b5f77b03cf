import * as v from 'valibot';
import {
  ConsoleLineSchema,
  PageErrorSchema,
  StepSchema,
  type StoredEvent,
} from '../../../persistence/archive/events.ts';
import { isSnapshotAt } from '../../../persistence/archive/replay.ts';
import { type Item, PAGE_NOTES } from '../../page-protocol.ts';
import { redactArguments } from '../../privacy/console-arguments.ts';
import { redactReplay } from '../../privacy/redact-replay.ts';
import type { Scope } from './scope.ts';
import { type Batch, batchesByKind, writerFor } from './writer.ts';

const MAX_TEXT_LENGTH = 8000;

const text = v.string();
const stack = v.optional(text);
const StepItem = v.object({ action: StepSchema.entries.action, text, selector: text });
const ErrorItem = v.object({ source: PageErrorSchema.entries.source, text, stack });
const ConsoleItem = v.object({
  level: ConsoleLineSchema.entries.level,
  parts: v.array(text),
  stack,
});
const ReplayItem = v.array(v.object({ type: v.number(), data: v.record(v.string(), v.unknown()) }));

const SETTING_OF = {
  steps: 'keepSteps',
  errors: 'keepConsole',
  violations: 'keepConsole',
  consoleErrors: 'keepConsole',
  console: 'keepConsole',
  replay: 'keepReplay',
} as const;

function toEvent({ kind, timeMs, url, json }: Item, { redactor }: Scope): StoredEvent {
  const input: unknown = JSON.parse(json);
  const common = { timeMs, url: redactor.url(url) };
  const clip = (redacted: string): string => redacted.slice(0, MAX_TEXT_LENGTH);
  const clean = (raw: string): string => clip(redactor.text(raw));
  if (kind === 'steps') {
    const step = v.parse(StepItem, input);
    const selector = redactor.url(step.selector);
    return { kind: 'step', ...common, action: step.action, text: clean(step.text), selector };
  }
  if (kind === 'errors' || kind === 'violations') {
    const { source, text, stack } = v.parse(ErrorItem, input);
    return { kind: 'error', ...common, source, text: clean(text), stack: stack && clean(stack) };
  }
  const { level, parts, stack } = v.parse(ConsoleItem, input);
  const line = clip(redactArguments(parts, redactor));
  return { kind: 'console', ...common, level, text: line, stack: stack && clean(stack) };
}

/** A snapshot begins a batch, so that trimming can cut there. */
function addReplay(batches: object[][], { timeMs, json }: Item, scope: Scope): void {
  const events = v.parse(ReplayItem, JSON.parse(json));
  redactReplay(events, scope.redactor);
  if (batches.length === 0 || isSnapshotAt(events, 0)) batches.push([]);
  for (const event of events) batches.at(-1)?.push({ ...event, timestamp: Math.floor(timeMs) });
}

/** Checks and redacts what a frame sent. `replayTabId` is absent for a frame that has no replay. */
export function toBatches(items: Item[], scope: Scope, replayTabId: number | undefined): Batch[] {
  const events: { kind: Item['kind']; item: StoredEvent }[] = [];
  const replay: { type: number }[][] = [];
  for (const item of items) {
    try {
      const { kind } = item;
      if (kind === 'notes') {
        writerFor(scope).note(v.parse(v.picklist(PAGE_NOTES), JSON.parse(item.json)));
      } else if (scope.settings[SETTING_OF[kind]]) {
        if (kind !== 'replay') events.push({ kind, item: toEvent(item, scope) });
        else if (replayTabId !== undefined) addReplay(replay, item, scope);
      }
    } catch {
      // Only a forged item is malformed, and it costs only itself.
    }
  }
  const replayBatches = replay.map(
    (part): Batch => ({
      kind: 'replay',
      endMs: items.at(-1)?.timeMs ?? 0,
      json: JSON.stringify(part),
      tabId: replayTabId,
      startsWithSnapshot: isSnapshotAt(part, 0),
    }),
  );
  return [...batchesByKind(events), ...replayBatches];
}
