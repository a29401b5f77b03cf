import type { Har, Header } from 'har-format';
import type { HarEntry } from './contents.ts';
import type { Meta } from './meta.ts';

/**
 * What was known of a request when it was stored. One that takes long is stored again as it goes
 * on, and a worker that started in between knows only the later part.
 */
export interface RequestRecord {
  /** Chrome's, which every hop of a redirect shares. */
  id: string;
  method: string;
  url: string;
  type: string;
  /** When it was last heard of. */
  timeMs: number;
  startMs?: number;
  responseMs?: number;
  endMs?: number;
  requestHeaders?: Header[];
  responseHeaders?: Header[];
  /** Such as `HTTP/1.1 404 Not Found`. */
  statusLine?: string;
  status?: number;
  redirectUrl?: string;
  error?: string;
}

/** Chrome leaves characters in a URL that RFC 3986, and so the HAR schema, does not allow. */
function toStrictUri(url: string): string {
  const [, origin = '', rest = ''] = /^([^/]*\/\/[^/]*)?(.*)$/s.exec(url) ?? [];
  const unsafe = /[^\w.~:/?@!$&'()*+,;=%-]+|%(?![\da-f]{2})/gi;
  const [resource = ''] = rest.toWellFormed().split('#');
  return origin + resource.replace(unsafe, encodeURIComponent);
}

const headerValue = (headers: Header[], wanted: string): string | undefined =>
  headers.find(({ name }) => name.toLowerCase() === wanted)?.value;

const roundMs = (ms: number): number => Math.max(0, Math.round(ms * 10) / 10);

function toEntry(record: RequestRecord, untilMs: number): HarEntry {
  const { requestHeaders = [], responseHeaders = [], statusLine = '' } = record;
  const startMs = record.startMs ?? record.responseMs ?? record.timeMs;
  const endMs = record.endMs ?? Math.max(untilMs, record.timeMs);
  const wait = roundMs((record.responseMs ?? endMs) - startMs);
  const receive = roundMs(endMs - (record.responseMs ?? endMs));
  const [httpVersion = '', , ...reason] = statusLine.split(' ');
  const url = toStrictUri(record.url);
  const query = new URLSearchParams(/\?.*/.exec(url)?.[0]);
  const size = Number.parseInt(headerValue(responseHeaders, 'content-length') ?? '', 10);
  const unknown = { httpVersion, cookies: [], headersSize: -1, bodySize: -1 };
  return {
    startedDateTime: new Date(startMs).toISOString(),
    time: roundMs(wait + receive),
    request: {
      method: record.method,
      url,
      headers: requestHeaders,
      queryString: [...query].map(([name, value]) => ({ name, value })),
      ...unknown,
    },
    response: {
      status: record.status ?? 0,
      statusText: reason.join(' '),
      headers: responseHeaders,
      content: { size: size || 0, mimeType: headerValue(responseHeaders, 'content-type') ?? '' },
      redirectURL: record.redirectUrl ?? '',
      ...unknown,
    },
    cache: {},
    timings: { send: 0, wait, receive },
    _resourceType: record.type as HarEntry['_resourceType'],
    ...(record.error !== undefined && { _error: record.error }),
    ...(record.endMs === undefined && { _pending: true }),
  };
}

/** One entry for each hop of each request, in order of starting. */
export function toHarEntries(records: RequestRecord[], untilMs: number): HarEntry[] {
  const hops = new Map<string, RequestRecord>();
  const latestStartsMs = new Map<string, number | undefined>();
  for (const record of records.toSorted((a, b) => a.timeMs - b.timeMs)) {
    const startMs = record.startMs ?? latestStartsMs.get(record.id);
    latestStartsMs.set(record.id, startMs);
    const key = `${record.id} ${startMs}`;
    hops.set(key, { ...hops.get(key), ...record });
  }
  return [...hops.values()]
    .sort((a, b) => (a.startMs ?? a.timeMs) - (b.startMs ?? b.timeMs))
    .map((hop) => toEntry(hop, untilMs));
}

export const toHar = (requests: HarEntry[], meta: Meta): Har => ({
  log: {
    version: '1.2',
    creator: { name: 'Afterimage', version: meta.extensionVersion },
    entries: requests,
    comment: 'Bodies and cookies are never recorded. Headers are kept by allowlist.',
  },
});
