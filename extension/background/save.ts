import { ensureArchive } from '../../persistence/archive/build.ts';
import { messageOf } from '../../persistence/errors.ts';
import { pinReport, type SaveRequest } from '../../persistence/ring/pin.ts';
import { readRecording } from '../../persistence/ring/recordings.ts';
import { listReports } from '../../persistence/ring/reports.ts';
import type { Report } from '../../persistence/ring/schema.ts';
import type { Saved } from '../protocol.ts';
import { loadViewerTemplate } from '../viewer-template.ts';
import { before } from './deadline.ts';
import { deliver, download } from './delivery.ts';
import { syncConcealment } from './follow.ts';
import { flushHistory } from './history/index.ts';
import { type Live, readLive } from './live.ts';
import { askRecorder, openRecorder } from './recorder.ts';
import { t } from './text.ts';
import { describePage } from './view.ts';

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

  await attempt(syncConcealment(live));
  const [videoWarnings, historyWarnings, screenshot, page] = await Promise.all([
    flushVideo(deadline),
    flushHistory(deadline),
    attempt(takeScreenshot()),
    attempt(describePage(live.tabId)),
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
  const warnings = [...request.warnings, t('warningNotPinned', why)];
  await openRecorder();
  const { report, url } = await askRecorder('lendRing', reason, {
    savedAtMs: request.savedAtMs,
    page: request.page,
    warnings,
  });
  return download(report, url);
}

/** Saves the live recording or, with none, the latest. */
export async function save(): Promise<Saved> {
  const savedAtMs = Date.now();
  const live = await readLive();
  const isCapturing = live?.phase === 'recording';
  const request: SaveRequest = {
    savedAtMs,
    ...(isCapturing ? await flush(live) : { warnings: [] }),
  };

  const recording = await readRecording();
  if (isCapturing && recording?.id !== live.recording.id) {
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
