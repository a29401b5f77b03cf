import { readLive } from '../live.ts';

/** Longer than a save and a respawn together. */
const WATCH_MS = 10_000;

/** Runs in the recorded tab. A port's closing tells of the worker's death, and a new one wakes it. */
function watchWorker(lengthMs: number): void {
  const port = chrome.runtime.connect();
  port.onDisconnect.addListener(() => {
    void chrome.runtime?.lastError;
    if (chrome.runtime?.id) chrome.runtime.connect().disconnect();
  });
  setTimeout(() => port.disconnect(), lengthMs);
}

/**
 * Chrome tells of a recorder's death once. Should this worker die too before it has respawned the
 * recorder, the tab is the only context left that can wake the next.
 */
export function leaveWakeUpCall(tabId: number): void {
  chrome.scripting
    .executeScript({
      target: { tabId },
      injectImmediately: true,
      func: watchWorker,
      args: [WATCH_MS],
    })
    // The tab may have gone as well.
    .catch(() => undefined);
}

export async function onCaptureChange({
  tabId,
  status,
}: chrome.tabCapture.CaptureInfo): Promise<void> {
  if (status !== 'stopped') return;
  const [live, hasRecorder] = await Promise.all([readLive(), chrome.offscreen.hasDocument()]);
  if (live?.phase === 'recording' && !hasRecorder) leaveWakeUpCall(tabId);
}
