import { isBlockedUrl } from './privacy/blocked-sites.ts';

/** Which tabs a capture shows. It is of one tab, or with no `tabId` of the screen. */

export const findTab = (tabId: number): Promise<chrome.tabs.Tab | undefined> =>
  chrome.tabs.get(tabId).catch(() => undefined);

/** That tab, or with no `tabId` the one that the user is on. */
export async function tabInFront(tabId?: number): Promise<chrome.tabs.Tab | undefined> {
  if (tabId !== undefined) return findTab(tabId);
  const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
  return tab;
}

/** The shared screen or window is not known, so every window's front tab counts as in view. */
export async function tabsInView(tabId: number | undefined): Promise<chrome.tabs.Tab[]> {
  if (tabId === undefined) return chrome.tabs.query({ active: true });
  const tab = await findTab(tabId);
  return tab ? [tab] : [];
}

export async function showsBlockedSite(
  tabId: number | undefined,
  blockedSites: string[],
): Promise<boolean> {
  if (blockedSites.length === 0) return false;
  for (const { id = -1, url, pendingUrl } of await tabsInView(tabId)) {
    const frames = (await chrome.webNavigation.getAllFrames({ tabId: id })) ?? [];
    const urls = [url, pendingUrl, ...frames.map((frame) => frame.url)];
    if (urls.some((candidate) => candidate && isBlockedUrl(candidate, blockedSites))) return true;
  }
  return false;
}
