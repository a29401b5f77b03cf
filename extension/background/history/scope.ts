import { readLive } from '../../live.ts';
import { loadSettings } from '../../load-settings.ts';
import { isBlockedUrl } from '../../privacy/blocked-sites.ts';
import { createRedactor, type Redactor } from '../../privacy/redact.ts';
import type { Settings } from '../../settings.ts';
import { tabsInView } from '../../tabs.ts';

/** What may be observed now, and on what terms. */
export interface Scope {
  recordingId: string;
  /** With the screen as source, which tabs count changes as the user moves between them. */
  followsView: boolean;
  /** The URL that each observed tab shows. */
  tabUrls: Map<number, string>;
  settings: Settings;
  redactor: Redactor;
  isBlocked(url: string | undefined): boolean;
}

async function observedTabs(tabId: number | undefined): Promise<chrome.tabs.Tab[]> {
  const tabs = await tabsInView(tabId);
  if (tabId !== undefined) return tabs;
  const shown = (await chrome.windows.getAll()).filter(({ state }) => state !== 'minimized');
  return tabs.filter(({ windowId }) => shown.some(({ id }) => id === windowId));
}

async function readScope(): Promise<Scope | undefined> {
  const live = await readLive();
  if (live?.phase !== 'recording') return undefined;
  const [settings, tabs] = await Promise.all([loadSettings(), observedTabs(live.tabId)]);
  return {
    recordingId: live.recording.id,
    followsView: live.tabId === undefined,
    tabUrls: new Map(tabs.flatMap(({ id, url = '' }) => (id === undefined ? [] : [[id, url]]))),
    settings,
    redactor: createRedactor(settings.redactNames),
    isBlocked: (url) => url !== undefined && isBlockedUrl(url, settings.blockedSites),
  };
}

let current: Promise<Scope | undefined> = Promise.resolve(undefined);

/** Whatever waits for the scope gets it in the order in which it asked. */
export const currentScope = (): Promise<Scope | undefined> => current;

/** A scope that cannot be read is no scope: nothing is stored on a guess. */
export function refreshScope(): Promise<Scope | undefined> {
  const reading = current.then(readScope);
  current = reading.catch(() => undefined);
  return reading;
}

/** Makes a listener that hears only of observed tabs. */
export const inScope =
  <Details extends { tabId: number }>(handle: (details: Details, scope: Scope) => void) =>
  (details: Details): undefined => {
    void current.then((scope) => scope?.tabUrls.has(details.tabId) && handle(details, scope));
  };
