import type { StoredEvent } from '../../../persistence/archive/events.ts';
import { MAX_URL_LENGTH } from '../../page-protocol.ts';
import { type Switch, switchable, together } from '../listeners.ts';
import { needsPageScripts, startRelays } from './injection.ts';
import { inScope, type Scope } from './scope.ts';
import { writerFor } from './writer.ts';

type Navigation = chrome.webNavigation.WebNavigationTransitionCallbackDetails;

const OPEN_TO_EXTENSIONS = /^(?:https?|file|blob|about):|^$/;

let lastStep: { tabId: number; url: string } | undefined;

/** Says so where a tab shows a page that leaves no history. */
export function noteUnobserved(url: string, scope: Scope): void {
  if (scope.isBlocked(url)) writerFor(scope).note('blockedSite');
  else if (!OPEN_TO_EXTENSIONS.test(url)) writerFor(scope).note('closedPage');
}

export function addArrival(verb: string, tabId: number, timeMs: number, scope: Scope): void {
  const rawUrl = scope.tabUrls.get(tabId) ?? '';
  lastStep = { tabId, url: rawUrl };
  noteUnobserved(rawUrl, scope);
  if (!scope.settings.keepSteps || scope.isBlocked(rawUrl) || !rawUrl) return;
  const url = scope.redactor.url(rawUrl).slice(0, MAX_URL_LENGTH);
  const step: StoredEvent = {
    kind: 'step',
    action: 'navigate',
    timeMs,
    url,
    text: `${verb} ${url}`,
  };
  writerFor(scope).add('navigations', step);
}

function verbOf({ transitionType, transitionQualifiers }: Navigation, isNewPage: boolean): string {
  if (transitionQualifiers.includes('forward_back')) return 'Go back or forward to';
  return isNewPage && transitionType === 'reload' ? 'Reload' : 'Go to';
}

function onNavigation(navigation: Navigation, scope: Scope, isNewPage: boolean): void {
  const { tabId, frameId, url, timeStamp } = navigation;
  // Routers call `replaceState` with the URL that is there already.
  const isRepeat = !isNewPage && lastStep?.tabId === tabId && lastStep.url === url;
  if (frameId !== 0 || isRepeat) return;
  scope.tabUrls.set(tabId, url);
  addArrival(verbOf(navigation, isNewPage), tabId, timeStamp, scope);
  // A page from the back/forward cache, or a prerendered one, runs no registered script now.
  if (isNewPage && needsPageScripts(scope.settings) && !scope.isBlocked(url))
    void startRelays(tabId);
}

export function navigationSwitch(): Switch {
  const { onCommitted, onHistoryStateUpdated, onReferenceFragmentUpdated } = chrome.webNavigation;
  const listener = (isNewPage: boolean): ((navigation: Navigation) => void) =>
    inScope((navigation: Navigation, scope) => onNavigation(navigation, scope, isNewPage));
  return together(
    switchable(onCommitted, listener(true)),
    switchable(onHistoryStateUpdated, listener(false)),
    switchable(onReferenceFragmentUpdated, listener(false)),
  );
}
