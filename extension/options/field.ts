import { createContext } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { messageOf } from '../../persistence/errors.ts';
import {
  type ResolvedSettings,
  resolveSettings,
  type SettingName,
  type Settings,
} from '../settings.ts';
import { acceptInput, explainIgnored } from './problems.ts';
import { t } from './text.ts';

export const SettingsContext = createContext<ResolvedSettings>(resolveSettings({}, {}));

/** What has become of the person's latest input. */
type Edit =
  | { state: 'none' | 'saved' }
  | { state: 'typing'; draft: string }
  | { state: 'refused'; draft?: string; reason: string };

export interface Field<Name extends SettingName = SettingName> {
  name: Name;
  /** The value in force. */
  value: Settings[Name];
  /** Text that is not in force: still being typed, or refused. */
  draft?: string;
  isLocked: boolean;
  isSaved: boolean;
  isRefused: boolean;
  problem?: string;
  type(draft: string): void;
  commit(input: unknown, draft?: string): Promise<void>;
}

export function useField<Name extends SettingName>(name: Name): Field<Name> {
  const settings = useContext(SettingsContext);
  const [latestEdit, setEdit] = useState<Edit>({ state: 'none' });
  const isLocked = settings.locked.includes(name);
  const edit: Edit = isLocked ? { state: 'none' } : latestEdit;

  async function commit(input: unknown, draft?: string): Promise<void> {
    // Typing that went on while storage was busy must not be wiped.
    const settle = (outcome: Edit): void =>
      setEdit((now) => (now.state === 'typing' && now.draft !== draft ? now : outcome));
    try {
      await chrome.storage.local.set({ [name]: acceptInput(name, input) });
      settle({ state: 'saved' });
    } catch (error) {
      settle({ state: 'refused', draft, reason: t('problemRefused', messageOf(error)) });
    }
  }

  return {
    name,
    value: settings.values[name],
    draft: 'draft' in edit ? edit.draft : undefined,
    isLocked,
    isSaved: edit.state === 'saved',
    isRefused: edit.state === 'refused',
    problem: edit.state === 'refused' ? edit.reason : explainIgnored(name, settings),
    type: (text) => setEdit({ state: 'typing', draft: text }),
    commit,
  };
}
