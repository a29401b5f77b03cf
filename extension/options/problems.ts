import { clip } from '../../persistence/clip.ts';
import { isValidSelector } from '../privacy/fields.ts';
import {
  MAX_ENTRY_LENGTH,
  MAX_LIST_ENTRIES,
  type NameOf,
  type Problem,
  type Reading,
  type ResolvedSettings,
  rangeOf,
  readSetting,
  type SettingName,
  SettingsSchema,
} from '../settings.ts';
import { t } from './text.ts';

const MAX_QUOTED_LENGTH = 60;

const isNumber = (name: SettingName): name is NameOf<number> =>
  SettingsSchema.entries[name].wrapped.type === 'number';

function selectorProblem(name: SettingName, value: Reading['value']): Problem | undefined {
  if (name !== 'maskSelectors' || !Array.isArray(value)) return undefined;
  const input = value.find((selector) => !isValidSelector(selector));
  return input === undefined ? undefined : { kind: 'badSelector', input };
}

function explain(name: SettingName, { kind, input }: Problem): string {
  if (isNumber(name)) return t('problem_badNumber', rangeOf(name).min, rangeOf(name).max);
  if (kind === 'tooManyEntries') return t('problem_tooManyEntries', MAX_LIST_ENTRIES);
  return t(`problem_${kind}`, clip(input, MAX_QUOTED_LENGTH), MAX_ENTRY_LENGTH);
}

/** Gives the tidied value, or throws an error for the person who typed it. */
export function acceptInput(name: SettingName, input: unknown): Reading['value'] {
  const { value, problem = selectorProblem(name, value) } = readSetting(name, input);
  if (problem) throw new Error(explain(name, problem));
  return value;
}

/** Says what of a stored or managed value is being passed over. */
export function explainIgnored(name: SettingName, settings: ResolvedSettings): string | undefined {
  const problem = settings.problems[name] ?? selectorProblem(name, settings.values[name]);
  if (!problem) return undefined;
  const isManaged = settings.problems[name]?.isManaged ?? settings.locked.includes(name);
  return t(isManaged ? 'problemManaged' : 'problemStored', explain(name, problem));
}
