import { ensureArchive } from '../../persistence/archive/build.ts';
import { messageOf } from '../../persistence/errors.ts';
import { pinReport, type SaveRequest } from '../../persistence/ring/pin.ts';
import { readRecording } from '../../persistence/ring/recordings.ts';
import { listReports } from '../../persistence/ring/reports.ts';
import type { Report } from '../../persistence/ring/schema.ts';
import { type Live, readLive } from '../live.ts';
import type { Saved } from '../protocol.ts';
import { loadViewerTemplate } from '../viewer-template.ts';
import { before } from './deadline.ts';
import { deliver, download } from './delivery.ts';
import { syncConcealment } from './follow.ts';
import { flushHistory } from './history/index.ts';
import { askBuilder, askRecorder } from './recorder.ts';
import { t } from './text.ts';
import { describePage } from './view.ts';
import { leaveWakeUpCall } from './wake-up-call.ts';

/** The page may be frozen, in an `alert()` or at a breakpoint. The save goes on without it. */
const FLUSH_MS = 1000;

type Flushed = Omit<SaveRequest, 'savedAtMs'>;

async function flushVideo(deadline: AbortSignal): Promise<string[]> {
  try {
    await before(deadline, askRecorder('flush'));
    return [];
  } catch (error) {
    return [t('warningNotFlushed', deadline.aborted ? t('errorRecorderSilent') : messageOf(error))];
  }
}

async function takeScreenshot(): Promise<Blob> {
  return (await fetch(await askRecorder('takeScreenshot'))).blob();
}

/** Gets the newest second to disk. Whatever fails here costs that part alone. */
async function flush(live: Live): Promise<Flushed> {
  const deadline = AbortSignal.timeout(FLUSH_MS);
  const attempt = <Result>(work: Promise<Result>): Promise<Result | undefined> =>
    before(deadline, work).catch(() => undefined);

  // While it builds the archive, this worker is too busy to hear of the recorder's death.
  if (live.tabId !== undefined) leaveWakeUpCall(live.tabId);
  await attempt(syncConcealment(live));
  const [videoWarnings, historyWarnings, screenshot, page] = await Promise.all([
    flushVideo(deadline),
    flushHistory(deadline),
    attempt(takeScreenshot()),
    attempt(describePage(live.tabId, live.recording.page.viewport)),
  ]);
  return { warnings: [...videoWarnings, ...historyWarnings], screenshot, page };
}

export async function findReport(reportId: string): Promise<Report> {
  const report = (await listReports()).find(({ id }) => id === reportId);
  if (!report) throw new Error(t('errorNoSuchReport'));
  return report;
}

/** With no room for a report, the archive is built in memory from the ring. */
async function saveUnpinned(
  reason: Report['reason'],
  request: SaveRequest,
  why: string,
): Promise<Saved> {
  const { savedAtMs, page } = request;
  const warnings = [...request.warnings, t('warningNotPinned', why)];
  const { report, url } = await askBuilder('lendRing', reason, { savedAtMs, page, warnings });
  return download(report, url);
}

async function prepare(live: Live | undefined, savedAtMs: number): Promise<SaveRequest> {
  return { savedAtMs, ...(live?.phase === 'recording' ? await flush(live) : { warnings: [] }) };
}

async function saveLatest(savedAtMs: number): Promise<Saved> {
  const live = await readLive();
  const request = await prepare(live, savedAtMs);
  const recording = await readRecording();
  if (live?.phase === 'recording' && recording?.id !== live.recording.id) {
    throw new Error(t('errorNothingStored', request.warnings.join(' ')).trim());
  }
  if (!recording) throw new Error(t('errorNothingRecorded'));
  if (recording.ending?.kind === 'interrupted')
    return deliver(await findReport(recording.ending.reportId));

  let report: Report;
  try {
    report = await pinReport(request);
  } catch (error) {
    return saveUnpinned(
      live || recording.ending ? 'saved' : 'recovered',
      request,
      messageOf(error),
    );
  }
  // Built here, it keeps the recorder's thread free for frames.
  if (request.screenshot)
    await ensureArchive(report.id, { viewerTemplate: await loadViewerTemplate() });
  return deliver(report);
}

/** Saves the live recording or, with none, the latest. The mark outlasts a worker that dies in it. */
export async function save(): Promise<Saved> {
  const savingSinceMs = Date.now();
  await chrome.storage.session.set({ savingSinceMs });
  return saveLatest(savingSinceMs).finally(() => chrome.storage.session.remove('savingSinceMs'));
}

/** Pins the report of a save that died before it could, so that the footage waits for the user. */
export async function pinBrokenSave(): Promise<void> {
  const { savingSinceMs } = await chrome.storage.session.get<{ savingSinceMs?: number }>(
    'savingSinceMs',
  );
  if (savingSinceMs === undefined) return;
  await chrome.storage.session.remove('savingSinceMs');
  const isPinned = (await listReports()).some(({ savedAtMs }) => savedAtMs === savingSinceMs);
  const recording = await readRecording();
  if (isPinned || !recording || recording.ending?.kind === 'interrupted') return;
  await pinReport(await prepare(await readLive(), savingSinceMs));
}
