import { createQueue } from '../../persistence/queue.ts';
import { readRecording, updateRecording } from '../../persistence/ring/recordings.ts';
import { type Live, readLive } from '../live.ts';
import { loadSettings } from '../load-settings.ts';
import { isBlockedUrl } from '../privacy/blocked-sites.ts';
import { showsBlockedSite, tabInFront, tabsInView } from '../tabs.ts';
import { clearTabBadge, showRecordingBadge } from './badge.ts';
import { type Switch, switchable, together } from './listeners.ts';
import { askRecorder } from './recorder.ts';
import { namePage } from './view.ts';

/** Keeps the blackout, the badge and the stored page in step with what is in view. */

/** How far a blackout reaches back, to cover the time that its event took to get here. */
const CONCEAL_LEAD_MS = 500;

/** Keeps the stored page current, for a recovery to name. */
export async function storePage(live: Live): Promise<void> {
  const [tab, stored, settings] = await Promise.all([
    tabInFront(live.tabId),
    readRecording(),
    loadSettings(),
  ]);
  if (!tab || stored?.id !== live.recording.id) return;
  const name = namePage(tab, settings);
  if (name.url === stored.page.url && name.title === stored.page.title) return;
  await updateRecording(stored.id, { page: { ...stored.page, ...name } });
}

export async function syncConcealment(live: Live, changedAtMs = Date.now()): Promise<boolean> {
  const { blockedSites } = await loadSettings();
  const isBlocked = await showsBlockedSite(live.tabId, blockedSites);
  await (isBlocked ? askRecorder('conceal', changedAtMs - CONCEAL_LEAD_MS) : askRecorder('reveal'));
  return isBlocked;
}

const enqueue = createQueue();

/** One at a time, so that an older look at the tabs never overrules a newer one. */
function follow(work: (live: Live) => Promise<void>): Promise<void> {
  return enqueue(async () => {
    const live = await readLive();
    await (live?.phase === 'recording' ? work(live) : clearTabBadge());
  }).catch(console.warn);
}

async function catchUp(live: Live, changedAtMs: number): Promise<void> {
  await showRecordingBadge(live.tabId, await syncConcealment(live, changedAtMs));
  await storePage(live);
}

export function followView(): Promise<void> {
  const nowMs = Date.now();
  return follow((live) => catchUp(live, nowMs));
}

const concerns = (live: Live, tabId: number): boolean => (live.tabId ?? tabId) === tabId;

/** Goes by the event's own address and time: the page may be gone by the time we look. */
function onNavigation({
  tabId,
  url,
  timeStamp,
}: {
  tabId: number;
  url: string;
  timeStamp: number;
}): void {
  void follow(async (live) => {
    const { blockedSites } = await loadSettings();
    if (blockedSites.length === 0 || !concerns(live, tabId)) return;
    const isInView = (await tabsInView(live.tabId)).some((tab) => tab.id === tabId);
    if (isInView && isBlockedUrl(url, blockedSites)) {
      await askRecorder('conceal', Math.floor(timeStamp) - CONCEAL_LEAD_MS);
    }
    await catchUp(live, Math.floor(timeStamp));
  });
}

function onTabUpdated(tabId: number): void {
  const nowMs = Date.now();
  void follow(async (live) => (concerns(live, tabId) ? catchUp(live, nowMs) : undefined));
}

/** Goes by the event's own tab, which may have left the view by the time we look. */
function onTabActivated({ tabId }: { tabId: number }): void {
  const nowMs = Date.now();
  void follow(async (live) => {
    if (live.tabId !== undefined) return;
    const { blockedSites } = await loadSettings();
    if (await showsBlockedSite(tabId, blockedSites))
      await askRecorder('conceal', nowMs - CONCEAL_LEAD_MS);
    await catchUp(live, nowMs);
  });
}

export const viewSwitch = (): Switch =>
  together(
    switchable(chrome.webNavigation.onBeforeNavigate, onNavigation),
    switchable(chrome.webNavigation.onCommitted, onNavigation),
    switchable(chrome.tabs.onUpdated, onTabUpdated),
    switchable(chrome.tabs.onActivated, onTabActivated),
    switchable(chrome.windows.onFocusChanged, () => void followView()),
  );
