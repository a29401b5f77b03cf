export const HISTORY_MS = 5 * 60_000;

const KB = 1000;

/** In characters of JSON. Each kind has room of its own, so that noise pushes out only noise. */
export const HISTORY_CAPS = {
  steps: 500 * KB,
  navigations: 200 * KB,
  /** Uncaught errors and rejections. */
  errors: 1000 * KB,
  /** Failed resources and CSP violations. */
  violations: 250 * KB,
  consoleErrors: 1000 * KB,
  console: 500 * KB,
  requests: 1000 * KB,
  failedRequests: 500 * KB,
  replay: 3000 * KB,
  /** What was not captured, and when. */
  notes: 50 * KB,
  /** Notes that hold for the whole recording. */
  lastingNotes: 10 * KB,
} as const;

/**
 * Every megabyte slows a save, so the caps are low. But the replay of the last minute, which goes
 * with the video, has more room, or a large page would have none.
 */
export const RECENT_REPLAY_CAP = 12_000 * KB;
const RECENT_MS = 60_000;

export type HistoryKind = keyof typeof HISTORY_CAPS;

export interface BatchLabel {
  kind: HistoryKind;
  /** The time of its newest item. */
  endMs: number;
  size: number;
  /** Each tab has a replay of its own. */
  tabId?: number;
  /** Whether a replay can begin here. */
  startsWithSnapshot?: boolean;
}

/** Batches that are kept or dropped together: a snapshot and its changes, or any other one alone. */
interface Unit<Label> {
  batches: Label[];
  size: number;
  /** A snapshot shows its tab until that tab's next one. */
  endMs: number;
  /** It still holds, however old it is. */
  isCurrent: boolean;
}

function toUnits<Label extends BatchLabel>(labels: Label[]): Unit<Label>[] {
  const units: Unit<Label>[] = [];
  const openReplays = new Map<number | undefined, Unit<Label>>();
  for (const label of labels) {
    const open = label.kind === 'replay' ? openReplays.get(label.tabId) : undefined;
    if (open && !label.startsWithSnapshot) {
      open.batches.push(label);
      open.size += label.size;
      open.endMs = label.endMs;
      continue;
    }
    if (open) Object.assign(open, { endMs: label.endMs, isCurrent: false });
    const isCurrent = label.startsWithSnapshot || label.kind === 'lastingNotes';
    const unit = { batches: [label], size: label.size, endMs: label.endMs, isCurrent };
    if (label.startsWithSnapshot) openReplays.set(label.tabId, unit);
    units.push(unit);
  }
  return units;
}

/**
 * Says which batches go, given all of a recording's in the order in which they were stored. Time is
 * counted back from the last one stored.
 */
export function planTrim<Label extends BatchLabel>(
  labels: Label[],
): { expired: Label[]; overflowing: Label[] } {
  const newestMs = labels.at(-1)?.endMs ?? 0;
  const expired: Label[][] = [];
  const overflowing: Label[][] = [];
  for (const [kind, cap] of Object.entries(HISTORY_CAPS)) {
    let size = 0;
    for (const unit of toUnits(labels.filter((label) => label.kind === kind)).reverse()) {
      const ageMs = newestMs - unit.endMs;
      if (ageMs > HISTORY_MS && !unit.isCurrent) {
        expired.push(unit.batches);
        continue;
      }
      const isRecentReplay = kind === 'replay' && (size === 0 || ageMs < RECENT_MS);
      size += unit.size;
      if (size > (isRecentReplay ? RECENT_REPLAY_CAP : cap)) overflowing.push(unit.batches);
    }
  }
  return { expired: expired.flat(), overflowing: overflowing.flat() };
}
