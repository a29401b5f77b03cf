import type { Source } from '../../persistence/archive/meta.ts';
import { messageOf } from '../../persistence/errors.ts';
import { measureRing } from '../../persistence/ring/footage.ts';
import { recoverRecording } from '../../persistence/ring/pin.ts';
import { deleteStrayHistory, updateRecording } from '../../persistence/ring/recordings.ts';
import type { Interruption } from '../../persistence/ring/schema.ts';
import { type Live, readLive, writeLive } from '../live.ts';
import type { RecorderState } from '../recorder-protocol.ts';
import { findTab, tabInFront } from '../tabs.ts';
import { clearTabBadge } from './badge.ts';
import { prepareCapture } from './capture-options.ts';
import { sleep, within } from './deadline.ts';
import { storePage } from './follow.ts';
import { flushHistory } from './history/index.ts';
import { newRecording } from './new-recording.ts';
import { explainInterruption, notifyProblem } from './notices.ts';
import { askRecorder, openRecorder, readRecorderState, stopRecorder } from './recorder.ts';
import { t } from './text.ts';
import { measureViewport } from './view.ts';

/**
 * Every change of the live recording (see `live.ts`). Callers take turns, and any step may be the
 * worker's last: each writes first what lets `supervise` finish the job.
 */

/** The wait before each respawn in a row that came to nothing. After the last we give up. */
const RESPAWN_DELAYS_MS = [0, 0, 500, 2000];
/** A respawn that stored this much did not come to nothing. */
const HEALTHY_MS = 2000;
const RESTART_MS = 5000;
const HISTORY_FLUSH_MS = 500;

async function findTabToRecord(tabId: number | undefined): Promise<chrome.tabs.Tab> {
  const tab = await tabInFront(tabId);
  if (!tab)
    throw new Error(tabId === undefined ? t('errorNoActiveTab') : t('errorNoSuchTab', tabId));
  return tab;
}

/** The outcome is wrapped so that it can be awaited out of turn, while the picker is open. */
export async function start(
  source: Source,
  tabId?: number,
): Promise<{ outcome: Promise<RecorderState> }> {
  const live = await readLive();
  if (live?.phase === 'recording') throw new Error(t('errorAlreadyRecording'));
  if (live?.phase === 'starting') throw new Error(t('errorAlreadyStarting'));
  if (live) await interrupt('user-away');
  await recoverRecording('extension-ended', Date.now()).catch((error: unknown) => {
    throw new Error(t('errorUnrecovered', messageOf(error)));
  });

  const tab = source === 'tab' ? await findTabToRecord(tabId) : undefined;
  const recording = await newRecording(source, tab?.id);
  const options = await prepareCapture(tab, recording.page.viewport);
  await openRecorder();
  await writeLive({ phase: 'starting', recording, tabId: tab?.id });
  const outcome = askRecorder('start', recording, options).catch(
    (): RecorderState => ({ phase: 'none' }),
  );
  return { outcome };
}

async function release(): Promise<void> {
  await Promise.all([stopRecorder(), flushHistory(AbortSignal.timeout(HISTORY_FLUSH_MS))]);
}

export async function stop(live: Live): Promise<void> {
  await release();
  const ending = { kind: 'stopped', atMs: Date.now() } as const;
  // On a full disk the recording stays without an ending, and is offered as an interrupted one.
  await Promise.allSettled([storePage(live), updateRecording(live.recording.id, { ending })]);
  await writeLive(undefined);
  await deleteStrayHistory();
}

/** The report that this leaves is announced by the reconcile that follows every turn. */
async function interrupt(cause: Interruption): Promise<void> {
  await release();
  const report = await recoverRecording(cause, Date.now()).catch(console.warn);
  await writeLive(undefined);
  if (!report) await notifyProblem(t('noticeInterrupted'), explainInterruption(cause));
}

/** Captures the tab again, into the same recording. Chrome allows it while the tab's grant holds. */
async function restartCapture(live: Live): Promise<boolean> {
  const tab = live.tabId === undefined ? undefined : await findTab(live.tabId);
  if (!tab) return false;
  const restart = async (): Promise<boolean> => {
    const [options] = await Promise.all([
      measureViewport(tab, live.recording.page.viewport).then((now) => prepareCapture(tab, now)),
      openRecorder(),
    ]);
    return (await askRecorder('start', live.recording, options)).phase === 'running';
  };
  return within(RESTART_MS, restart()).catch(() => false);
}

async function respawn(live: Live, cause: Interruption): Promise<void> {
  await clearTabBadge();
  const { lastFrameAtMs } = await measureRing(live.recording).catch(() => ({ lastFrameAtMs: 0 }));
  const cameToNothing = live.respawn && lastFrameAtMs - live.respawn.atMs < HEALTHY_MS;
  const streak = cameToNothing ? (live.respawn?.streak ?? 0) + 1 : 0;
  const delayMs = RESPAWN_DELAYS_MS[streak];
  if (delayMs === undefined) return interrupt('recorder-keeps-failing');

  await sleep(delayMs);
  await writeLive({ ...live, respawn: { atMs: Date.now(), streak } });
  if (await restartCapture(live)) return;
  const tabIsGone = live.tabId !== undefined && !(await findTab(live.tabId));
  return tabIsGone ? stop(live) : interrupt(cause);
}

/** Compares the live recording with what the recorder is really doing, and mends the difference. */
export async function supervise(): Promise<void> {
  const live = await readLive();
  if (!live) {
    await recoverRecording('extension-ended', Date.now());
    return;
  }
  if (live.phase === 'paused') return release();

  const recorder = await readRecorderState();
  if (recorder.phase === 'opening') return;
  if (recorder.phase === 'running') {
    if (live.phase === 'starting') await writeLive({ ...live, phase: 'recording' });
    return;
  }
  if (live.phase === 'starting') return writeLive(undefined);

  const { end, detail } = recorder.phase === 'ended' ? recorder : {};
  if (detail) console.warn(`The recorder ended: ${detail}`);
  switch (end) {
    case 'stopped':
      return stop(live);
    case 'storage-failed':
      return interrupt('storage-failed');
    case 'source-ended':
      // A tab's stream ends when the tab closes or crashes, and `respawn` tells which.
      return live.tabId === undefined ? stop(live) : respawn(live, 'tab-crashed');
    default:
      return respawn(live, 'recorder-ended');
  }
}

/** Capture keeps the display awake, so it is let go while the user is away. */
export async function notePresence(isAway: boolean): Promise<void> {
  const live = await readLive();
  if (isAway && live?.phase === 'recording') {
    await writeLive({ ...live, phase: 'paused' });
  } else if (!isAway && live?.phase === 'paused') {
    if (await restartCapture(live)) await writeLive({ ...live, phase: 'recording' });
    else await interrupt('user-away');
  }
}
