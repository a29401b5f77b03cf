import { NOTES } from '../../../persistence/archive/notes.ts';
import { before, within } from '../deadline.ts';
import { switchable, together } from '../listeners.ts';
import { flushFrames, listenForFrames } from './frames.ts';
import { navigationSwitch } from './navigation.ts';
import { syncPages } from './pages.ts';
import { requestSwitch } from './requests.ts';
import { currentScope, refreshScope } from './scope.ts';
import { flushWriter } from './writer.ts';

/** How long a start or a stop waits for pages to follow. */
const SYNC_PATIENCE_MS = 1000;
/** Well within a save's deadline, so that what did come can still be written. */
const FLUSH_PATIENCE_MS = 600;

const PAGE_SILENT = 'The page did not answer, so its last moment of history may be missing.';
const DISK_SLOW = 'The last moment of history did not reach the disk in time.';

const onViewChange = (): void => void syncHistory();
const setRequests = requestSwitch();
const setNavigation = navigationSwitch();
const setView = together(
  switchable(chrome.tabs.onActivated, onViewChange),
  switchable(chrome.windows.onFocusChanged, onViewChange),
);

let lastSync: Promise<unknown> = Promise.resolve();

/**
 * Call it in the worker's first turn: the event that woke the worker goes only to listeners added
 * by then. `syncHistory` takes away those that are not needed.
 */
export function listenForHistory(): void {
  together(setRequests, setNavigation, setView)(true);
  listenForFrames();
  refreshScope().catch(() => {});
}

/** Observes what should be observed, and nothing else. Idempotent. */
export async function syncHistory(): Promise<void> {
  const sync = Promise.all([refreshScope(), lastSync]).then(([scope]) => {
    setRequests(scope?.settings.keepRequests ?? false);
    setNavigation(scope !== undefined);
    setView(scope?.followsView ?? false);
    return syncPages(scope);
  });
  lastSync = sync.catch(() => {});
  const asked = await sync;
  if (asked.length > 0) await within(SYNC_PATIENCE_MS, Promise.all(asked)).catch(() => {});
}

/** Resolves once all history so far is on disk, or at the deadline. Gives what is missing. */
export async function flushHistory(deadline: AbortSignal): Promise<string[]> {
  const warnings: string[] = [];
  await before(deadline, within(FLUSH_PATIENCE_MS, flushFrames())).catch(() =>
    warnings.push(PAGE_SILENT),
  );
  // Requests reach the writer by way of the scope, so this comes after all that were heard of.
  const writing = currentScope().then(flushWriter);
  await before(deadline, writing).then(
    (isStored) => isStored || warnings.push(NOTES.storageFailed),
    () => warnings.push(DISK_SLOW),
  );
  return warnings;
}
