import * as v from 'valibot';

const integerBetween = (min: number, max: number) =>
  v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));

export const SettingsSchema = v.object({
  windowSeconds: v.optional(integerBetween(10, 600), 30),
  quality: v.optional(v.picklist(['light', 'standard', 'smooth']), 'standard'),
  tabAudio: v.optional(v.boolean(), false),
  keepSteps: v.optional(v.boolean(), true),
  keepConsole: v.optional(v.boolean(), true),
  keepRequests: v.optional(v.boolean(), true),
  keepReplay: v.optional(v.boolean(), true),
  /** Lower-case host names. Each also covers its subdomains. */
  blockedSites: v.optional(v.array(v.string()), []),
  redactNames: v.optional(v.array(v.string()), []),
  maskSelectors: v.optional(v.array(v.string()), []),
  /** 0 never lets go of the capture, not even when the screen locks. */
  idleMinutes: v.optional(integerBetween(0, 1440), 10),
  retentionDays: v.optional(integerBetween(1, 365), 7),
});

export type Settings = v.InferOutput<typeof SettingsSchema>;

export async function loadSettings(): Promise<Settings> {
  return v.parse(SettingsSchema, await chrome.storage.local.get());
}

/** Whether a change of storage can have changed a setting. */
export const holdsSettings = (area: string): boolean => area === 'local' || area === 'managed';
