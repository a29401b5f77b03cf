import type { eventWithTime } from '@rrweb/types';

/** rrweb's `EventType`, whose import would bring code with it. */
export const REPLAY_EVENT = { snapshot: 2, change: 3, meta: 4, custom: 5 } as const;

/** The tag of the custom event that says that a tab came into view or took the focus. */
export const IN_VIEW_TAG = 'afterimage:in-view';

/** A stored batch of one tab's replay. Without `events` it could not be read. */
export interface ReplayPart {
  tabId?: number;
  events?: eventWithTime[];
}

export const isSnapshotAt = (events: { type: number }[], index: number): boolean =>
  events[index]?.type === REPLAY_EVENT.meta && events[index + 1]?.type === REPLAY_EVENT.snapshot;

/** Changes mean nothing without all that came since their snapshot. */
function joinParts(parts: ReplayPart[]): eventWithTime[] {
  let isWhole = false;
  return parts.flatMap(({ events }) => {
    isWhole = events !== undefined && (isWhole || isSnapshotAt(events, 0));
    return events && isWhole ? events : [];
  });
}

/** Begins at the last snapshot before `fromMs`, moved up to then, so no idle hour is played. */
function cutBefore(events: eventWithTime[], fromMs: number): eventWithTime[] {
  const start = events.findLastIndex(
    (event, index) => event.timestamp <= fromMs && isSnapshotAt(events, index),
  );
  return events
    .slice(Math.max(start, 0))
    .map((event) => (event.timestamp < fromMs ? { ...event, timestamp: fromMs } : event));
}

const lastInViewMs = (events: eventWithTime[]): number =>
  events.findLast((event) => event.type === REPLAY_EVENT.custom && event.data?.tag === IN_VIEW_TAG)
    ?.timestamp ?? 0;

/** One stream a tab, the one last in view first. Another tab's counts only if it is recent. */
export function toReplays(parts: ReplayPart[], fromMs: number): eventWithTime[][] {
  return [...new Set(parts.map(({ tabId }) => tabId))]
    .map((tabId) => joinParts(parts.filter((part) => part.tabId === tabId)))
    .filter((events) => events.length > 0)
    .sort((a, b) => lastInViewMs(b) - lastInViewMs(a))
    .filter((events, index) => index === 0 || (events.at(-1)?.timestamp ?? 0) >= fromMs)
    .map((events) => cutBefore(events, fromMs));
}
