import type { SaveRequest } from '../persistence/ring/pin.ts';
import type { Recording, Report } from '../persistence/ring/schema.ts';

/** What the service worker and the offscreen document say to each other. Pages have no part in it. */

export interface CaptureOptions {
  /** From `chrome.tabCapture`. Without one, the user picks a screen or window. */
  streamId?: string;
  /** A tab is captured at exactly this size, and a screen at no more. */
  width: number;
  height: number;
  framesPerSecond: number;
  bitsPerSecond: number;
  hasAudio: boolean;
  isConcealed: boolean;
}

export type RecorderEnd =
  /** The picker was closed without a choice. */
  | 'cancelled'
  | 'refused'
  /** The tab closed, or the user pressed "Stop sharing". */
  | 'source-ended'
  | 'failed'
  | 'storage-failed'
  | 'stopped';

export type RecorderState =
  | { phase: 'none' }
  | { phase: 'opening' }
  | { phase: 'running' }
  | { phase: 'ended'; end: RecorderEnd; detail?: string };

export interface RecorderCommands {
  /** Answers once capture runs or has failed, which with a picker takes as long as the user does. */
  start(recording: Recording, options: CaptureOptions): RecorderState;
  stop(): void;
  getState(): RecorderState;
  /** Answers once everything up to now is sealed and on disk. */
  flush(): void;
  /** Gives a `data:` URL of a PNG of what is being recorded. */
  takeScreenshot(): string;
  /** Records black from now on, and takes back what was recorded since `sinceMs`. */
  conceal(sinceMs: number): void;
  reveal(): void;
  buildArchive(reportId: string): void;
  /** Gives a URL for the report's archive, which lasts until it is released. */
  lendArchive(reportId: string): string;
  /** The same, straight from the ring, for when there is no room to pin a report. */
  lendRing(
    reason: Report['reason'],
    request: Omit<SaveRequest, 'screenshot'>,
  ): { url: string; report: Report };
  release(url: string): void;
}

export interface RecorderCommand<Name extends keyof RecorderCommands = keyof RecorderCommands> {
  to: 'recorder';
  name: Name;
  args: Parameters<RecorderCommands[Name]>;
}

/** The port that the recorder opens to the worker. Whatever happens on it calls for a reconcile. */
export const RECORDER_PORT = 'recorder';
export type RecorderSignal = 'changed' | 'heartbeat';
