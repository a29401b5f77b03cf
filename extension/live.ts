import type { Recording } from '../persistence/ring/schema.ts';

/**
 * The recording that should be running. It lives in session storage, which outlasts the worker but
 * not the extension: a recording on disk that has no ending and is not live was interrupted.
 *
 *     (none) ──► starting ──► recording ◄──► paused
 *        ▲───────────┴────────────┴────────────┘
 *
 * Only `background/lifecycle.ts` changes it, one step at a time.
 */
export interface Live {
  phase: 'starting' | 'recording' | 'paused';
  /** As it was at the start. */
  recording: Recording;
  /** The recorded tab. With the screen as source there is none. */
  tabId?: number;
  /** The latest respawn, and how many in a row have come to nothing. */
  respawn?: { atMs: number; streak: number };
}

export async function readLive(): Promise<Live | undefined> {
  return (await chrome.storage.session.get<{ live?: Live }>('live')).live;
}

export function writeLive(live: Live | undefined): Promise<void> {
  return live ? chrome.storage.session.set({ live }) : chrome.storage.session.remove('live');
}
