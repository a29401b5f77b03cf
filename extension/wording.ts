import type { Interruption, Report } from '../persistence/ring/schema.ts';
import { translator } from './i18n.ts';
import type strings from './strings.json';

/** Sentences that the notifications and the popup share. */

const t = translator<typeof strings>();

const CAUSES: Record<Interruption, keyof typeof strings> = {
  'extension-ended': 'causeExtensionEnded',
  'recorder-ended': 'causeRecorderEnded',
  'recorder-keeps-failing': 'causeRecorderKeepsFailing',
  'tab-crashed': 'causeTabCrashed',
  'storage-failed': 'causeStorageFailed',
  'user-away': 'causeUserAway',
};

export const describeCause = (cause: Interruption): string => t(CAUSES[cause]);

export const wholeSeconds = (ms: number): number => Math.max(1, Math.round(ms / 1000));

/** The time of day, with the date where it is not today's. */
export function describeMoment(timeMs: number): string {
  const date = new Date(timeMs);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], { timeStyle: 'short', dateStyle: isToday ? undefined : 'medium' });
}

export function describeWaiting({ reason, footageMs, lastFrameAtMs }: Report): string {
  const key = reason === 'recovered' ? 'reportRecovered' : 'reportNotSaved';
  return t(key, wholeSeconds(footageMs), describeMoment(lastFrameAtMs));
}
