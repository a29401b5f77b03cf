import { RECORDER_PORT, type RecorderSignal } from '../recorder-protocol.ts';

/** Chrome stops a worker that has heard nothing for 30 s. */
const HEARTBEAT_MS = 20_000;

let port: chrome.runtime.Port | undefined;
let heartbeat: ReturnType<typeof setInterval> | undefined;

function send(signal: RecorderSignal): void {
  if (!port) {
    port = chrome.runtime.connect({ name: RECORDER_PORT });
    port.onDisconnect.addListener(() => {
      port = undefined;
      // An error means that no worker answered. Trying again at once would spin.
      if (!chrome.runtime.lastError && heartbeat) send('heartbeat');
    });
  }
  port.postMessage(signal);
}

/** Wakes the worker, if need be, to look at the recorder's state. */
export const announceChange = (): void => send('changed');

/**
 * Chrome wakes the worker when a tab's capture dies, but not a screen's. For a screen the worker is
 * kept awake on the port instead, and sees it close.
 */
export function holdLifeline(isHeld: boolean): void {
  clearInterval(heartbeat);
  heartbeat = isHeld ? setInterval(() => send('heartbeat'), HEARTBEAT_MS) : undefined;
}
