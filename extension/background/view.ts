import type { PageInfo } from '../../persistence/ring/schema.ts';
import { loadSettings } from '../load-settings.ts';
import { isBlockedUrl } from '../privacy/blocked-sites.ts';
import { createRedactor } from '../privacy/redact.ts';
import type { Settings } from '../settings.ts';
import { tabInFront } from '../tabs.ts';
import { within } from './deadline.ts';
import { t } from './text.ts';

/** What is stored of the page in view. */

const PAGE_ANSWER_MS = 150;
/** With no earlier answer to go by, a busy page is worth a longer wait. */
const FIRST_ANSWER_MS = 1000;
const TITLE_MAX_CHARS = 300;

/** Asks the page for its pixel ratio, which follows both the monitor and the zoom. */
export async function measureViewport(
  tab: chrome.tabs.Tab,
  earlier?: PageInfo['viewport'],
): Promise<NonNullable<PageInfo['viewport']>> {
  const probe = chrome.scripting.executeScript({
    target: { tabId: tab.id ?? -1 },
    injectImmediately: true,
    func: () => ({ width: innerWidth, height: innerHeight, devicePixelRatio }),
  });
  const [answer] = await within(earlier ? PAGE_ANSWER_MS : FIRST_ANSWER_MS, probe).catch(() => []);
  return (
    answer?.result ??
    earlier ?? { width: tab.width ?? 0, height: tab.height ?? 0, devicePixelRatio: 1 }
  );
}

/** The address and title of the page in view, fit to store. */
export function namePage(
  { url: committedUrl, pendingUrl = '', title = '' }: chrome.tabs.Tab,
  { blockedSites, redactNames }: Settings,
): Omit<PageInfo, 'viewport'> {
  const url = committedUrl || pendingUrl;
  if (isBlockedUrl(url, blockedSites)) return { url: '', title: t('blockedPageTitle') };
  const redactor = createRedactor(redactNames);
  return { url: redactor.url(url), title: redactor.text(title).slice(0, TITLE_MAX_CHARS) };
}

export async function describePage(
  tabId: number | undefined,
  earlier?: PageInfo['viewport'],
): Promise<PageInfo | undefined> {
  const [tab, settings] = await Promise.all([tabInFront(tabId), loadSettings()]);
  return tab && { ...namePage(tab, settings), viewport: await measureViewport(tab, earlier) };
}
