import { messageOf } from '../../persistence/errors.ts';
import { listReports, updateReport } from '../../persistence/ring/reports.ts';
import type { Ending, Report } from '../../persistence/ring/schema.ts';
import { promptCollection } from '../garbage.ts';
import type { Saved } from '../protocol.ts';
import { sleep } from './deadline.ts';
import { explainInterruption, notifyProblem, notifySaved, notifyWaiting } from './notices.ts';
import { askBuilder, askRecorder } from './recorder.ts';
import { t } from './text.ts';

/**
 * Takes reports to the Downloads folder. A download is marked on disk before it is requested and is
 * never repeated unasked, so after a death it is either found finished or the report waits.
 */

/** With "Ask where to save", Chrome answers a download only once the user has. */
const REQUEST_MS = 1000;

interface Flight {
  report: Report;
  /** Until Chrome has answered, a search may not find the download. */
  isAnswered: boolean;
  refusal?: string;
}

/** This worker's downloads by URL. It follows them even where a full disk let it mark none. */
const flights = new Map<string, Flight>();

const mark = (report: Report, change: Parameters<typeof updateReport>[1]): Promise<void> =>
  updateReport(report.id, change).catch(console.warn);

export async function download(report: Report, url: string): Promise<Saved> {
  await mark(report, { delivery: { state: 'downloading', url } });
  const flight: Flight = { report, isAnswered: false };
  flights.set(url, flight);
  const request = chrome.downloads
    .download({ url, filename: report.filename, saveAs: false })
    .catch((error: unknown) => {
      flight.refusal = messageOf(error);
    })
    .finally(() => {
      flight.isAnswered = true;
    });
  await Promise.race([request, sleep(REQUEST_MS)]);
  if (flight.refusal) throw new Error(t('noticeDownloadFailed', flight.refusal));
  return { filename: report.filename, reportId: report.id };
}

export async function deliver(report: Report): Promise<Saved> {
  return download(report, await askBuilder('lendArchive', report.id));
}

/** A full disk keeps a report from being marked as told, so the session remembers that too. */
async function tellOnce(subject: string, tell: () => Promise<void>): Promise<void> {
  const key = `told ${subject}`;
  if ((await chrome.storage.session.get(key))[key]) return;
  await tell();
  await chrome.storage.session.set({ [key]: true });
}

async function land(
  { report, refusal }: Flight,
  url: string,
  item?: chrome.downloads.DownloadItem,
): Promise<void> {
  const toldAtMs = report.toldAtMs ?? Date.now();
  if (item?.state === 'complete') {
    await tellOnce(url, () => notifySaved(report, item.id));
    return mark(report, { delivery: { state: 'downloaded' }, toldAtMs });
  }
  const failure = t('noticeDownloadFailed', item?.error ?? refusal ?? 'CRASH');
  const isKept = (await listReports()).some(({ id }) => id === report.id);
  await tellOnce(url, () =>
    isKept
      ? notifyWaiting(report, `${failure} ${t('noticeKept')}`)
      : notifyProblem(t('noticeSaveFailed'), `${failure} ${t('noticeFreeSpace')}`),
  );
  await mark(report, { delivery: { state: 'waiting' }, toldAtMs });
}

/** Ends each download that is over, with a notification. Says whether any is still under way. */
export async function settleDownloads(): Promise<boolean> {
  for (const report of await listReports()) {
    const { delivery } = report;
    if (delivery.state === 'downloading' && !flights.has(delivery.url)) {
      flights.set(delivery.url, { report, isAnswered: true });
    }
  }
  for (const [url, flight] of flights) {
    const [item] = await chrome.downloads.search({ url });
    if (item ? item.state === 'in_progress' : !flight.isAnswered) continue;
    await land(flight, url, item);
    flights.delete(url);
    // The build has left several times the archive's size.
    promptCollection();
    // It fails where the URL has died with its document.
    askRecorder('release', url).catch(() => undefined);
  }
  return flights.size > 0;
}

/** Tells the user, once, of each report that a recovery or a broken save has left waiting. */
export async function announceWaiting(
  waiting: Report[],
  ending: Ending | undefined,
): Promise<void> {
  for (const report of waiting) {
    if (report.toldAtMs !== undefined) continue;
    const isLatest = ending?.kind === 'interrupted' && ending.reportId === report.id;
    const why = isLatest ? explainInterruption(ending.cause) : t('noticeKept');
    await tellOnce(report.id, () => notifyWaiting(report, why));
    await mark(report, { toldAtMs: Date.now() });
  }
}
