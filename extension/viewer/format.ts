/** A time in the video, such as `0:07.3`. What came before its first frame is negative. */
export function formatOffset(offsetMs: number): string {
  const tenths = Math.round(Math.abs(offsetMs) / 100);
  const seconds = ((tenths % 600) / 10).toFixed(1).padStart(4, '0');
  return `${offsetMs < 0 && tenths > 0 ? '-' : ''}${Math.floor(tenths / 600)}:${seconds}`;
}

export const formatDuration = (durationMs: number): string =>
  durationMs < 1000 ? `${Math.round(durationMs)} ms` : `${(durationMs / 1000).toFixed(1)} s`;

export const formatDate = (time: number | string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export const percent = (fraction: number): string => `${fraction * 100}%`;

export const clamp = (value: number, min: number, max: number): number =>
  Math.min(Math.max(value, min), max);
