/**
 * Whoever opens or dismisses the welcome holds the Web Lock of this name. Under the same key, local
 * storage says that it is done with, and session storage holds the id of its tab.
 */
export const WELCOME = 'welcome';

async function welcomeOnce(): Promise<void> {
  // An extension given on the command line counts as newly installed at every start.
  if ((await chrome.storage.local.get(WELCOME))[WELCOME]) return;
  await chrome.storage.local.set({ [WELCOME]: true });
  const { installType } = await chrome.management.getSelf();
  // A policy installs at a moment of its own choosing, perhaps in the middle of someone's typing.
  const tab = await chrome.tabs.create({ url: 'welcome.html', active: installType !== 'admin' });
  await chrome.storage.session.set({ [WELCOME]: tab.id });
}

export function listenForInstall(): void {
  chrome.runtime.onInstalled.addListener(({ reason }) => {
    if (reason === 'install') void navigator.locks.request(WELCOME, welcomeOnce);
  });
}
