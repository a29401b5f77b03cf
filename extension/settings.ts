import * as v from 'valibot';
import { hostOfSite, splitSites } from './sites.ts';

export const MAX_LIST_ENTRIES = 5000;
export const MAX_ENTRY_LENGTH = 2000;

const integerBetween = (min: number, max: number) =>
  v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));
const list = () => v.optional(v.array(v.string()), []);

/** Gives the type, the defaults, the check and, in the build, the schema for administrators. */
export const SettingsSchema = v.object({
  windowSeconds: v.optional(integerBetween(10, 600), 30),
  quality: v.optional(v.picklist(['light', 'standard', 'smooth']), 'standard'),
  tabAudio: v.optional(v.boolean(), false),
  keepSteps: v.optional(v.boolean(), true),
  keepConsole: v.optional(v.boolean(), true),
  keepRequests: v.optional(v.boolean(), true),
  keepReplay: v.optional(v.boolean(), true),
  /** Lower-case host names. Each also covers its subdomains. */
  blockedSites: list(),
  redactNames: list(),
  /** Only a document can tell whether a selector is valid, so each user must check. */
  maskSelectors: list(),
  /** 0 never lets go of the capture, not even when the screen locks. */
  idleMinutes: v.optional(integerBetween(0, 1440), 10),
  retentionDays: v.optional(integerBetween(1, 365), 7),
});

export type Settings = v.InferOutput<typeof SettingsSchema>;
export type SettingName = keyof Settings;
/** The names of the settings whose values are of a type. */
export type NameOf<Value> = {
  [Name in SettingName]: Settings[Name] extends Value ? Name : never;
}[SettingName];

export const SETTING_NAMES = Object.keys(SettingsSchema.entries) as SettingName[];

export function rangeOf(name: NameOf<number>): { min: number; max: number } {
  const [, , min, max] = SettingsSchema.entries[name].wrapped.pipe;
  return { min: min.requirement, max: max.requirement };
}

export interface Problem {
  kind: 'badValue' | 'badSite' | 'badSelector' | 'entryTooLong' | 'tooManyEntries';
  /** The value, or the entry of a list, that is at fault. */
  input: string;
}

/** A list can have both: the entries that are good, and the first that is not. */
export interface Reading<Name extends SettingName = SettingName> {
  value?: Settings[Name];
  problem?: Problem;
}

const SPLITTERS: Record<NameOf<string[]>, (text: string) => string[]> = {
  blockedSites: splitSites,
  redactNames: (text) => text.split(/[,;\r\n]/),
  // Commas belong to selectors, except at the end of a line.
  maskSelectors: (text) => text.split(/,?[ \t]?(?:[\r\n]|$)/),
};

const isList = (name: SettingName): name is NameOf<string[]> => name in SPLITTERS;

function readList(name: NameOf<string[]>, texts: string[]): Reading {
  const entries = new Set<string>();
  let problem: Problem | undefined;
  for (const input of texts.flatMap(SPLITTERS[name]).map((text) => text.trim())) {
    if (!input) continue;
    if (entries.size === MAX_LIST_ENTRIES) {
      problem ??= { kind: 'tooManyEntries', input };
      break;
    }
    if (input.length > MAX_ENTRY_LENGTH) {
      problem ??= { kind: 'entryTooLong', input };
      continue;
    }
    const entry = name === 'blockedSites' ? hostOfSite(input) : input;
    if (entry) entries.add(entry);
    else problem ??= { kind: 'badSite', input };
  }
  return { value: problem && entries.size === 0 ? undefined : [...entries], problem };
}

/** Checks and tidies one value, whether it was typed, stored or set by policy. */
export function readSetting(name: SettingName, input: unknown): Reading {
  const isListAsText = isList(name) && typeof input === 'string';
  const result = v.safeParse(SettingsSchema.entries[name], isListAsText ? [input] : input);
  if (!result.success) return { problem: { kind: 'badValue', input: JSON.stringify(input) } };
  return isList(name) ? readList(name, result.output as string[]) : { value: result.output };
}

export interface ResolvedSettings {
  values: Settings;
  /** Set by an administrator. */
  locked: SettingName[];
  /** What was passed over, wholly or in part. */
  problems: Partial<Record<SettingName, Problem & { isManaged: boolean }>>;
}

export type Stored = Record<string, unknown>;

/** Policy wins over the user's choice, and that over the default. A bad value gives way. */
export function resolveSettings(local: Stored, managed: Stored): ResolvedSettings {
  const values = v.parse(SettingsSchema, {});
  const resolved: ResolvedSettings = { values, locked: [], problems: {} };
  for (const name of SETTING_NAMES) {
    for (const stored of [managed, local].filter((area) => name in area)) {
      const isManaged = stored === managed;
      const { value, problem } = readSetting(name, stored[name]);
      if (problem) resolved.problems[name] ??= { ...problem, isManaged };
      if (value === undefined) continue;
      Object.assign(values, { [name]: value });
      if (isManaged) resolved.locked.push(name);
      break;
    }
  }
  return resolved;
}
