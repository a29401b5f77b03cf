import { WELCOME } from '../../extension/background/welcome.ts';
import type { ExtensionClient } from './client.ts';

/** Closes the welcome if it has opened, and else keeps it from opening over a script's tab. */
export function dismissWelcome(client: Pick<ExtensionClient, 'evaluate'>): Promise<void> {
  return client.evaluate(async (key) => {
    await navigator.locks.request(key, async () => {
      await chrome.storage.local.set({ [key]: true });
      const tabId = (await chrome.storage.session.get(key))[key];
      // Someone may have closed it already.
      if (typeof tabId === 'number') await chrome.tabs.remove(tabId).catch(() => {});
    });
  }, WELCOME);
}
