import { Allowance, nowMs } from '../allowance.ts';
import { every, send } from '../bridge.ts';
import { countChanges, countNodes } from './count-nodes.ts';
import { Run } from './run.ts';

const TICK_MS = 500;
/** Milliseconds of the main thread: at once, and each second. */
const CHANGE_TIME: [number, number] = [150, 30];
const SNAPSHOT_TIME: [number, number] = [50, 15];
/** A snapshot cannot be taken in pieces, so this bounds how long it holds the page. */
const MAX_NODES = 40_000;
const RECOUNT_MS = 5000;
/** A page is calm if it changed no more nodes than this in a tick. */
const CALM_NODES = 200;
/** A page that never calms still gets a try this often. */
const MAX_PAUSE_MS = 30_000;
/** The ring drops a snapshot and its changes together, so a run must not grow long or old. */
const MAX_RUN_SIZE = 1_000_000;
const MAX_RUN_MS = 120_000;

/**
 * Keeps a DOM recording going for as long as the page can afford it.
 *
 *     running ── too costly ──► paused ── calm, and the time earned back ──► running
 *        └── long or old ──► running, from a new snapshot
 */
export function superviseReplay(maskSelector: string, signal: AbortSignal): void {
  const changeTime = new Allowance(...CHANGE_TIME);
  const snapshotTime = new Allowance(...SNAPSHOT_TIME);
  let run: Run | undefined;
  let isFirstRun = true;
  let pausedAtMs = 0;
  let notBeforeMs = 0;
  let changedNodes = 0;

  // It lets go once it has its answer for this tick, so a busy page pays next to nothing for it.
  const calmWatch = new MutationObserver((records) => {
    changedNodes += countChanges(records, CALM_NODES);
    if (changedNodes > CALM_NODES) calmWatch.disconnect();
  });

  function watchForCalm(): void {
    changedNodes = 0;
    calmWatch.observe(document, {
      subtree: true,
      childList: true,
      attributes: true,
      characterData: true,
    });
  }

  function pause(note: 'replayBusy' | 'replayTooLarge'): void {
    run = undefined;
    pausedAtMs = nowMs();
    notBeforeMs = pausedAtMs + (note === 'replayTooLarge' ? RECOUNT_MS : 0);
    changedNodes = Number.POSITIVE_INFINITY;
    send('notes', note);
  }

  function takeSnapshot(): void {
    const startMs = nowMs();
    calmWatch.disconnect();
    run?.stop();
    if (countNodes(document, MAX_NODES) > MAX_NODES) pause('replayTooLarge');
    else {
      run = new Run(maskSelector, changeTime, () => pause('replayBusy'));
      run.start(isFirstRun || document.hasFocus());
      isFirstRun = false;
    }
    snapshotTime.charge(nowMs() - startMs);
  }

  function wantsSnapshot(): boolean {
    if (run) {
      const isOld = run.changeSize > 0 && nowMs() - run.startedAtMs > MAX_RUN_MS;
      return isOld || run.changeSize > MAX_RUN_SIZE;
    }
    const isCalm = changedNodes <= CALM_NODES || nowMs() - pausedAtMs > MAX_PAUSE_MS;
    return isCalm && nowMs() >= notBeforeMs && changeTime.balance >= changeTime.capacity / 3;
  }

  function tick(): void {
    if (wantsSnapshot() && snapshotTime.balance > 0) takeSnapshot();
    else if (!run) watchForCalm();
  }

  signal.addEventListener('abort', () => {
    calmWatch.disconnect();
    run?.stop();
  });
  every(TICK_MS, tick, signal);
  takeSnapshot();
}
