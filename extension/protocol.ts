import * as v from 'valibot';
import { SourceSchema } from '../persistence/archive/meta.ts';
import { messageOf } from '../persistence/errors.ts';
import type { Interruption, Report } from '../persistence/ring/schema.ts';

const tabId = v.pipe(v.number(), v.integer(), v.minValue(0));
const reportId = v.string();

/** What a page of the extension may ask of the service worker. */
export const RequestSchema = v.variant('type', [
  v.object({
    type: v.literal('START_RECORDING'),
    source: v.optional(SourceSchema, 'tab'),
    tabId: v.optional(tabId),
  }),
  v.object({ type: v.literal('STOP_RECORDING') }),
  v.object({ type: v.literal('SAVE_ARCHIVE') }),
  v.object({ type: v.literal('GET_STATUS') }),
  v.object({ type: v.literal('DISCARD_RECORDING') }),
  /** Stores the report's archive, if it has none yet, so that a page can read it. */
  v.object({ type: v.literal('BUILD_REPORT'), reportId }),
  v.object({ type: v.literal('DOWNLOAD_REPORT'), reportId }),
  v.object({ type: v.literal('DELETE_REPORTS'), reportIds: v.array(reportId) }),
]);

export type Request = v.InferInput<typeof RequestSchema>;

export interface Status {
  state: 'idle' | 'recording' | 'interrupted' | 'stopped';
  bufferedSeconds: number;
  windowSeconds: number;
  /** A start is under way, as while the screen picker is open. */
  isStarting: boolean;
  /** What is being recorded, or was last. */
  subject?: {
    source: v.InferOutput<typeof SourceSchema>;
    title: string;
    url: string;
    lastFrameAtMs: number;
    isConcealed: boolean;
    /** The report that holds its footage, once it was interrupted. */
    reportId?: string;
  };
  interruption?: Interruption;
  /** Reports that have not reached the Downloads folder, newest first. */
  waitingReports: Report[];
}

export interface Saved {
  filename: string;
  reportId: string;
}

export interface Results {
  START_RECORDING: object;
  STOP_RECORDING: object;
  SAVE_ARCHIVE: Saved;
  GET_STATUS: Status;
  DISCARD_RECORDING: object;
  BUILD_REPORT: object;
  DOWNLOAD_REPORT: Saved;
  DELETE_REPORTS: object;
}

export type Answer<Result> = ({ success: true } & Result) | { success: false; error: string };

export function unwrap<Result>(answer: Answer<Result>): Result {
  if (!answer.success) throw new Error(answer.error);
  return answer;
}

export async function toAnswer<Result>(work: () => Promise<Result>): Promise<Answer<Result>> {
  try {
    return { success: true, ...(await work()) };
  } catch (error) {
    return { success: false, error: messageOf(error) };
  }
}

/** Asks the service worker, and throws its refusal. */
export async function ask<R extends Request>(request: R): Promise<Results[R['type']]> {
  return unwrap(await chrome.runtime.sendMessage<R, Answer<Results[R['type']]>>(request));
}

/**
 * Page scripts share the message channel, and a compromised page controls its own. The worker is a
 * sender with a URL and no origin.
 */
export const isFromExtension = (sender: chrome.runtime.MessageSender): boolean =>
  (sender.origin ?? sender.url ?? '').startsWith(location.origin);
