import { isFailure } from '../../../persistence/archive/contents.ts';
import type { RequestRecord } from '../../../persistence/archive/har.ts';
import { safeHeaders } from '../../privacy/headers.ts';
import { REDACTED } from '../../privacy/secret-shapes.ts';
import { type Switch, switchable, together } from '../listeners.ts';
import { currentScope, type Scope } from './scope.ts';
import { writerFor } from './writer.ts';

type Details = chrome.webRequest.OnBeforeRequestDetails;
type Response = chrome.webRequest.OnResponseStartedDetails;

const MAX_URL_LENGTH = 2000;
const MAX_OPEN_REQUESTS = 2000;
const FILTER = { urls: ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*'] };

/** Only saves writes: what a later worker stores of the same request is joined at the save. */
const openRequests = new Map<string, RequestRecord>();

const cleanUrl = (url: string, scope: Scope): string =>
  scope.isBlocked(url) ? REDACTED : scope.redactor.url(url).slice(0, MAX_URL_LENGTH);

function isObserved({ tabId, frameId, type, url, initiator }: Details, scope: Scope): boolean {
  if (!scope.tabUrls.has(tabId) || scope.isBlocked(url)) return false;
  if (type === 'main_frame') return true;
  // The top frame is its own requests' initiator, which is known sooner than the tab's new URL.
  const pageUrl = frameId === 0 && initiator !== 'null' ? initiator : undefined;
  return !scope.isBlocked(initiator) && !scope.isBlocked(pageUrl ?? scope.tabUrls.get(tabId));
}

function update(details: Details, news: Partial<RequestRecord>, scope: Scope): void {
  const { requestId: id, method, type, timeStamp: timeMs } = details;
  const record = openRequests.get(id) ?? {
    id,
    method,
    type,
    timeMs,
    url: cleanUrl(details.url, scope),
  };
  Object.assign(record, news, { timeMs });
  if (record.endMs === undefined) openRequests.set(id, record);
  else openRequests.delete(id);
  const [oldest] = openRequests.keys();
  if (oldest && openRequests.size > MAX_OPEN_REQUESTS) openRequests.delete(oldest);
  const isFailed = isFailure(record.error, record.status);
  writerFor(scope).add(isFailed ? 'failedRequests' : 'requests', record);
}

/** A request that began in view is followed to its end, or it would seem to hang. */
const listener =
  <Stage extends Details>(newsOf: (details: Stage, scope: Scope) => Partial<RequestRecord>) =>
  (details: Stage): undefined => {
    void currentScope().then((scope) => {
      if (!scope?.settings.keepRequests) return;
      if (openRequests.has(details.requestId) || isObserved(details, scope)) {
        update(details, newsOf(details, scope), scope);
      }
    });
  };

const responseOf = (details: Response, { redactor }: Scope): Partial<RequestRecord> => ({
  responseMs: details.timeStamp,
  status: details.statusCode,
  statusLine: redactor.text(details.statusLine).slice(0, 200),
  responseHeaders: safeHeaders(details.responseHeaders, redactor),
});

export function requestSwitch(): Switch {
  const events = chrome.webRequest;
  const onStart = listener(({ timeStamp }) => ({ startMs: timeStamp }));
  const onSend = listener<chrome.webRequest.OnSendHeadersDetails>((details, scope) => ({
    requestHeaders: safeHeaders(details.requestHeaders, scope.redactor),
  }));
  const onRedirect = listener<chrome.webRequest.OnBeforeRedirectDetails>((details, scope) => ({
    ...responseOf(details, scope),
    redirectUrl: cleanUrl(details.redirectUrl, scope),
    endMs: details.timeStamp,
  }));
  const onEnd = listener<Response>(({ timeStamp, statusCode }) => ({
    endMs: timeStamp,
    status: statusCode,
  }));
  const onError = listener<chrome.webRequest.OnErrorOccurredDetails>(({ timeStamp, error }) => ({
    endMs: timeStamp,
    error,
  }));
  return together(
    switchable(events.onBeforeRequest, onStart, FILTER),
    switchable(events.onSendHeaders, onSend, FILTER, ['requestHeaders']),
    switchable(events.onBeforeRedirect, onRedirect, FILTER, ['responseHeaders']),
    switchable(events.onResponseStarted, listener(responseOf), FILTER, ['responseHeaders']),
    switchable(events.onCompleted, onEnd, FILTER),
    switchable(events.onErrorOccurred, onError, FILTER),
    (isOn) => isOn || openRequests.clear(),
  );
}
