import * as v from 'valibot';
import { readSetting, SETTING_NAMES, type Settings } from '../../extension/settings.ts';
import type { HostOptions } from './api.ts';

/** Node fires a longer timer at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

const PathSchema = v.pipe(v.string(), v.nonEmpty('Expected a path but received ""'));

const OptionsSchema = v.strictObject({
  stateDir: PathSchema,
  reportsDir: PathSchema,
  idleMs: v.optional(v.pipe(v.number(), v.minValue(0), v.maxValue(MAX_TIMER_MS)), 60_000),
  headless: v.optional(v.boolean(), true),
  record: v.optional(v.boolean(), true),
  saveOnClose: v.optional(v.boolean(), true),
  settings: v.optional(v.record(v.string(), v.unknown()), {}),
  executablePath: v.optional(PathSchema),
  args: v.optional(v.array(v.string()), []),
  display: v.optional(v.string()),
  onEvent: v.optional(v.function()),
});

export type Options = Omit<v.InferOutput<typeof OptionsSchema>, 'settings'> & {
  settings: Partial<Settings>;
};

const badOption = (name: string, why: string): Error =>
  new TypeError(`Bad option "${name}" for the browser host. ${why}.`);

function checkSettings(settings: Record<string, unknown>): Partial<Settings> {
  const entries = Object.entries(settings).map(([key, input]) => {
    const name = SETTING_NAMES.find((known) => known === key && known !== 'idleMinutes');
    if (!name) throw badOption(`settings.${key}`, 'A host has no such setting');
    const { value, problem } = readSetting(name, input);
    if (problem) throw badOption(`settings.${key}`, `It does not take ${problem.input}`);
    return [name, value];
  });
  return Object.fromEntries(entries);
}

export function checkOptions(input: HostOptions): Options {
  const { success, output, issues } = v.safeParse(OptionsSchema, input ?? {});
  if (success) return { ...output, settings: checkSettings(output.settings) };
  const [issue] = issues;
  const name = v.getDotPath(issue) ?? 'options';
  if (issue.expected === 'never') throw badOption(name, 'There is no such option');
  throw badOption(name, issue.received === 'undefined' ? 'It is required' : issue.message);
}
