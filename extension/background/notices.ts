import { clip } from '../../persistence/clip.ts';
import type { Interruption, Report } from '../../persistence/ring/schema.ts';
import { describeCause, describeMoment, describeWaiting, wholeSeconds } from '../wording.ts';
import { t } from './text.ts';

const RECENT_MS = 10_000;
const TITLE_MAX_CHARS = 40;

/** A notification outlives the worker, so its id says what a click on it is about. */
export type Topic =
  | { kind: 'saved'; reportId: string; downloadId: number }
  | { kind: 'waiting'; reportId: string }
  | { kind: 'problem' };

export const topicOf = (notificationId: string): Topic => JSON.parse(notificationId);

async function notify(
  topic: Topic,
  title: string,
  message: string,
  button?: string,
): Promise<void> {
  const id = JSON.stringify(topic);
  // One that replaces another of the same id would not pop up again.
  await chrome.notifications.clear(id);
  await chrome.notifications.create(id, {
    type: 'basic',
    iconUrl: 'icons/128.png',
    title,
    message,
    buttons: button ? [{ title: button }] : [],
    requireInteraction: topic.kind === 'waiting',
  });
}

function subjectOf({ source, page }: Report): string {
  if (source === 'screen') return t('screenTitle');
  return clip(page.title || page.url, TITLE_MAX_CHARS);
}

export async function notifySaved(report: Report, downloadId: number): Promise<void> {
  const { id: reportId, footageMs, lastFrameAtMs, filename } = report;
  const isRecent = Date.now() - lastFrameAtMs < RECENT_MS;
  const age = isRecent ? t('noticeJustNow') : describeMoment(lastFrameAtMs);
  await dismissWaiting(reportId);
  await notify(
    { kind: 'saved', reportId, downloadId },
    t('noticeSaved', wholeSeconds(footageMs), subjectOf(report)),
    t('noticeSavedBody', filename, age),
    t('noticeShowFile'),
  );
}

export function notifyWaiting(report: Report, why: string): Promise<void> {
  const message = t('noticeWaitingBody', why, subjectOf(report));
  return notify(
    { kind: 'waiting', reportId: report.id },
    describeWaiting(report),
    message,
    t('noticeSaveIt'),
  );
}

export async function dismissWaiting(reportId: string): Promise<void> {
  await chrome.notifications.clear(JSON.stringify({ kind: 'waiting', reportId } satisfies Topic));
}

export const notifyProblem = (title: string, message: string): Promise<void> =>
  notify({ kind: 'problem' }, title, message);

export const explainInterruption = (cause: Interruption): string =>
  `${describeCause(cause)} ${t('noticeStartAgain')}`;
