import * as v from 'valibot';
import type { Source } from '../../persistence/archive/meta.ts';
import { messageOf } from '../../persistence/errors.ts';
import { deleteRecording } from '../../persistence/ring/recordings.ts';
import { deleteReports } from '../../persistence/ring/reports.ts';
import { readLive } from '../live.ts';
import { type Request, RequestSchema, type Results, type Saved } from '../protocol.ts';
import { readStatus } from '../status.ts';
import { deliver } from './delivery.ts';
import { start, stop } from './lifecycle.ts';
import { dismissWaiting, notifyProblem } from './notices.ts';
import { inTurn, reconcile } from './reconcile.ts';
import { askBuilder } from './recorder.ts';
import { findReport, save } from './save.ts';
import { t } from './text.ts';

/** Answers once the badge and all else that follows from the change are in place. */
async function change(work: () => Promise<unknown>): Promise<object> {
  await inTurn(work).finally(reconcile);
  return {};
}

/** A save never fails unseen, whoever asked for it. Its success is told when the file is whole. */
async function saving(work: () => Promise<Saved>): Promise<Saved> {
  try {
    return await inTurn(work);
  } catch (error) {
    await notifyProblem(t('noticeSaveFailed'), messageOf(error));
    throw error;
  } finally {
    void reconcile();
  }
}

async function startRecording(source: Source, tabId: number | undefined): Promise<void> {
  const { outcome } = await inTurn(() => start(source, tabId));
  const state = await outcome;
  if (state.phase === 'running') return;
  if (state.phase !== 'ended') throw new Error(t('errorStartCancelled'));
  if (state.end === 'cancelled') throw new Error(t('errorPickerCancelled'));
  const refusal = t('errorCaptureRefused', state.detail ?? state.end);
  // The picker has taken the focus, which closed the popup that asked.
  await notifyProblem(t('noticeStartFailed'), refusal);
  throw new Error(refusal);
}

async function stopRecording(): Promise<void> {
  const live = await readLive();
  if (live) await stop(live);
}

async function removeReports(reportIds: string[]): Promise<void> {
  await deleteReports(reportIds);
  await Promise.all(reportIds.map(dismissWaiting));
}

async function discardRecording(): Promise<void> {
  if ((await readLive())?.phase === 'recording') throw new Error(t('errorDiscardWhileRecording'));
  await stopRecording();
  const { subject, waitingReports } = await readStatus();
  await removeReports(waitingReports.map(({ id }) => id).filter((id) => id === subject?.reportId));
  await deleteRecording();
}

function parse(message: unknown): v.InferOutput<typeof RequestSchema> {
  const { success, output, issues } = v.safeParse(RequestSchema, message);
  if (success) return output;
  const [issue] = issues;
  const field = v.getDotPath(issue);
  if (field === 'type' && typeof issue.input === 'string')
    throw new Error(t('errorUnknownType', issue.received));
  throw new Error(t('errorMalformed', field ? `${field}: ${issue.message}` : issue.message));
}

/** Does what a page, a shortcut or a notification asks, or throws the reason why not. */
export async function handleRequest(message: unknown): Promise<Results[Request['type']]> {
  const request = parse(message);
  switch (request.type) {
    case 'START_RECORDING':
      await startRecording(request.source, request.tabId).finally(reconcile);
      return {};
    case 'STOP_RECORDING':
      return change(stopRecording);
    case 'SAVE_ARCHIVE':
      return saving(save);
    case 'GET_STATUS':
      return inTurn(readStatus);
    case 'DISCARD_RECORDING':
      return change(discardRecording);
    case 'BUILD_REPORT':
      return change(() => askBuilder('buildArchive', request.reportId));
    case 'DOWNLOAD_REPORT':
      return saving(async () => deliver(await findReport(request.reportId)));
    case 'DELETE_REPORTS':
      return change(() => removeReports(request.reportIds));
  }
}
