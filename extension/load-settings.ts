import {
  type ResolvedSettings,
  resolveSettings,
  SETTING_NAMES,
  type Settings,
  type Stored,
} from './settings.ts';

let hasPolicyAnswered = false;

async function fetchPolicy(copy: Stored): Promise<Stored> {
  const policy = await chrome.storage.managed.get(SETTING_NAMES);
  hasPolicyAnswered = true;
  if (JSON.stringify(policy) !== JSON.stringify(copy)) {
    await chrome.storage.local.set({ lastPolicy: policy });
  }
  return policy;
}

/**
 * Managed storage is silent for the first two seconds of a browser's life, so until it has answered
 * a local copy stands in. Where the answer differs, updating the copy tells everyone to read again.
 */
export async function loadResolvedSettings(): Promise<ResolvedSettings> {
  const local = await chrome.storage.local.get<Stored>([...SETTING_NAMES, 'lastPolicy']);
  const copy: Stored = Object(local.lastPolicy);
  const policy = fetchPolicy(copy).catch(() => copy);
  return resolveSettings(local, hasPolicyAnswered ? await policy : copy);
}

export const loadSettings = async (): Promise<Settings> => (await loadResolvedSettings()).values;

/** Whether a change of storage can have changed a setting. */
export const holdsSettings = (area: string): boolean => area === 'local' || area === 'managed';
