import type { eventWithTime } from '@rrweb/types';
import type { Entry } from 'har-format';
import type { PageEvent } from './events.ts';
import type { Meta } from './meta.ts';

/** A request that got no response has status 0, and says why. */
export type HarEntry = Entry & {
  _resourceType?: string | null;
  _error?: string;
  _pending?: boolean;
};

export const isFailure = (error: string | undefined, status = 0): boolean =>
  error !== undefined || status >= 400;

export const isFailedRequest = (entry: HarEntry): boolean =>
  isFailure(entry._error, entry.response.status);

/** What the page did. A part that was not kept is empty. */
export interface History {
  events: PageEvent[];
  requests: HarEntry[];
  /** One rrweb stream a tab, the one last in view first. */
  replays: eventWithTime[][];
}

/** Everything in an archive but `report.md` and `report.html`, which are made from it. */
export interface ArchiveContents<Media = Blob> extends History {
  meta: Meta;
  video?: Media;
  earlierVideo?: Media;
  screenshot?: Media;
}

export const PATHS = {
  meta: 'meta.json',
  screenshot: 'screenshot.png',
  earlierVideo: 'video/before_gap.webm',
  events: 'logs/events.json',
  network: 'logs/network.har',
  summary: 'report.md',
  viewer: 'report.html',
  video: (windowSeconds: number): string => `video/last_${windowSeconds}sec.webm`,
  replay: (index: number): string =>
    index === 0 ? 'rrweb/session.json' : `rrweb/session-${index + 1}.json`,
} as const;
