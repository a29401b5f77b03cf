import { createQueue, type Enqueue } from '../../persistence/queue.ts';
import { readRecording } from '../../persistence/ring/recordings.ts';
import { applyRetention } from '../../persistence/ring/retention.ts';
import { readLive } from '../live.ts';
import { loadSettings } from '../load-settings.ts';
import { readStatus } from '../status.ts';
import { showRestingBadge } from './badge.ts';
import { announceWaiting, settleDownloads } from './delivery.ts';
import { followView, viewSwitch } from './follow.ts';
import { syncHistory } from './history/index.ts';
import { notePresence, supervise } from './lifecycle.ts';
import { type Switch, switchable, together } from './listeners.ts';
import { isUserAway } from './presence.ts';
import { closeRecorder } from './recorder.ts';
import { pinBrokenSave } from './save.ts';

/** A recorder that hangs sends no event, so a live one is also looked at by the clock. */
const LIVE_ALARM_MINUTES = 1;
const RETENTION_ALARM_MINUTES = 60;

let pendingReconcile: Promise<void> | undefined;

/** Keeps any two changes of state from interleaving. */
export const inTurn: Enqueue = createQueue();

async function setAlarm(periodInMinutes: number): Promise<void> {
  const alarm = await chrome.alarms.get('reconcile');
  if (alarm?.periodInMinutes !== periodInMinutes)
    await chrome.alarms.create('reconcile', { periodInMinutes });
}

/** These wake the worker, so they are there only while something is recorded. */
export const listenWhileLive: Switch = together(
  viewSwitch(),
  switchable(chrome.idle.onStateChanged, () => void reconcile()),
);

async function keepCapturing(): Promise<void> {
  if (await readLive()) await notePresence(await isUserAway());
  await supervise();
}

async function watchLive(): Promise<void> {
  const isLive = (await readLive()) !== undefined;
  listenWhileLive(isLive);
  await setAlarm(isLive ? LIVE_ALARM_MINUTES : RETENTION_ALARM_MINUTES);
}

/** An open document costs memory and holds back updates, so it is there only while needed. */
async function finishDownloads(): Promise<void> {
  const isDownloading = await settleDownloads();
  const phase = (await readLive())?.phase;
  if (!isDownloading && (phase === undefined || phase === 'paused')) await closeRecorder();
}

async function tellUser(): Promise<void> {
  const { state, subject, waitingReports } = await readStatus();
  await announceWaiting(waitingReports, (await readRecording())?.ending);
  const alert = state === 'interrupted' ? state : waitingReports.length > 0 ? 'waiting' : undefined;
  const coversAllTabs = state === 'recording' && subject?.source === 'screen';
  if (!coversAllTabs) await showRestingBadge(alert);
}

const expire = async (): Promise<void> =>
  applyRetention(Date.now(), (await loadSettings()).retentionDays);

const STEPS = [
  keepCapturing,
  watchLive,
  followView,
  syncHistory,
  pinBrokenSave,
  finishDownloads,
  expire,
  tellUser,
];

/**
 * Makes what is match what should be, from storage alone. It runs at each start of the worker and
 * after every event, and is safe to repeat. A step that fails, as on a full disk, stops no other.
 */
export function reconcile(): Promise<void> {
  pendingReconcile ??= inTurn(async () => {
    pendingReconcile = undefined;
    for (const step of STEPS) await step().catch(console.error);
  });
  return pendingReconcile;
}
