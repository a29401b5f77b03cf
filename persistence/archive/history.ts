import type { eventWithTime } from '@rrweb/types';
import * as v from 'valibot';
import type { HistoryBatch } from '../ring/history.ts';
import { HISTORY_MS, type HistoryKind } from '../ring/history-trim.ts';
import type { History } from './contents.ts';
import { StoredEventSchema } from './events.ts';
import { type RequestRecord, toHarEntries } from './har.ts';
import { NOTES, type NoteKey } from './notes.ts';
import { toReplays } from './replay.ts';

const EVENT_KINDS: HistoryKind[] = [
  'steps',
  'navigations',
  'errors',
  'violations',
  'consoleErrors',
  'console',
];

const NoteSchema = v.object({
  key: v.picklist(Object.keys(NOTES) as NoteKey[]),
  timeMs: v.number(),
});

// These two are many and large, and were checked on their way in: a glance is enough.
const RequestSchema = v.custom<RequestRecord>((input) => {
  const record = input as Partial<RequestRecord> | null;
  return typeof record?.url === 'string' && typeof record.timeMs === 'number';
});
const ReplayEventSchema = v.custom<eventWithTime>(
  (input) => typeof (input as Partial<eventWithTime> | null)?.timestamp === 'number',
);

function withoutRepeats(batches: HistoryBatch[]): HistoryBatch[] {
  const seen = new Set<string>();
  return batches.filter(
    ({ deliveryId }) => deliveryId === undefined || (!seen.has(deliveryId) && seen.add(deliveryId)),
  );
}

/** Turns stored batches into the five minutes before `untilMs`, the recording's last frame. */
export async function assembleHistory(
  stored: HistoryBatch[],
  untilMs: number,
): Promise<History & { warnings: string[] }> {
  const fromMs = untilMs - HISTORY_MS;
  const batches = withoutRepeats(stored);
  let unreadableCount = 0;

  function parse<Item>(batch: HistoryBatch, schema: v.GenericSchema<Item>): Item[] | undefined {
    try {
      return v.parse(v.array(schema), JSON.parse(batch.json));
    } catch {
      unreadableCount++;
      return undefined;
    }
  }
  const ofKinds = (...kinds: HistoryKind[]): HistoryBatch[] =>
    batches.filter(({ kind }) => kinds.includes(kind));
  const itemsOf = <Item>(schema: v.GenericSchema<Item>, ...kinds: HistoryKind[]): Item[] =>
    ofKinds(...kinds).flatMap((batch) => parse(batch, schema) ?? []);

  const events = itemsOf(StoredEventSchema, ...EVENT_KINDS)
    .filter(({ timeMs }) => timeMs >= fromMs)
    .sort((a, b) => a.timeMs - b.timeMs)
    .map(({ timeMs, ...event }) => ({ time: new Date(timeMs).toISOString(), ...event }));
  const requests = toHarEntries(
    itemsOf(RequestSchema, 'requests', 'failedRequests'),
    untilMs,
  ).filter((entry) => Date.parse(entry.startedDateTime) + entry.time >= fromMs);
  const replays = toReplays(
    ofKinds('replay').map((batch) => ({ ...batch, events: parse(batch, ReplayEventSchema) })),
    fromMs,
  );
  const notes = [
    ...itemsOf(NoteSchema, 'lastingNotes'),
    ...itemsOf(NoteSchema, 'notes').filter(({ timeMs }) => timeMs >= fromMs),
  ];

  const warnings: string[] = [...new Set(notes.map(({ key }) => NOTES[key]))];
  if (unreadableCount > 0) {
    warnings.push(`${unreadableCount} of ${batches.length} batches of history could not be read.`);
  }
  return { events, requests, replays, warnings };
}
