import type { ArchiveContents } from '../../persistence/archive/contents.ts';
import { toHarEntries } from '../../persistence/archive/har.ts';

/** The wall-clock time of the sample video's first frame. Other times here count from it. */
export const START_MS = Date.parse('2026-03-04T10:00:00.000Z');
export const PAGE_URL = 'https://shop.test/cart';

const at = (ms) => new Date(START_MS + ms).toISOString();
const event = (kind, ms, text, more) => ({ kind, time: at(ms), text, url: PAGE_URL, ...more });

export const step = (ms, text, more = {}) =>
  event('step', ms, text, { action: 'click', selector: '#pay', ...more });
export const visit = (ms, url) => event('step', ms, `Go to ${url}`, { action: 'navigate', url });
export const line = (ms, text, more = {}) => event('console', ms, text, { level: 'log', ...more });
export const error = (ms, text, more = {}) =>
  event('error', ms, text, { source: 'uncaught', ...more });

export function request(ms, url, more = {}) {
  const [startMs, endMs] = [START_MS + ms, START_MS + ms + 84];
  const record = { id: '1', method: 'GET', url, type: 'xmlhttprequest', status: 200, ...more };
  return toHarEntries([{ ...record, startMs, endMs, timeMs: endMs }], endMs)[0];
}

/** An rrweb stream whose heading reads "Cart" from -20 s, "Paying" from 3 s and "Sorry" from 5 s. */
export function replay(moreElements = []) {
  let id = 10;
  const node = ([tagName, attributes = {}, ...children]) => ({
    type: 2,
    id: id++,
    tagName,
    attributes,
    childNodes: children.map((child) =>
      typeof child === 'string' ? { type: 3, id: id++, textContent: child } : node(child),
    ),
  });
  const heading = { ...node(['h1']), childNodes: [{ type: 3, id: 2, textContent: 'Cart' }] };
  const body = node(['body', {}, ...moreElements]);
  body.childNodes.unshift(heading);
  const html = { ...node(['html']), childNodes: [node(['head']), body] };
  const retitle = (ms, value) => ({
    type: 3,
    timestamp: START_MS + ms,
    data: { source: 0, texts: [{ id: 2, value }], attributes: [], removes: [], adds: [] },
  });
  return [
    { type: 4, timestamp: START_MS - 20_000, data: { href: PAGE_URL, width: 640, height: 360 } },
    {
      type: 2,
      timestamp: START_MS - 19_990,
      data: { node: { type: 0, id: 1, childNodes: [html] }, initialOffset: { left: 0, top: 0 } },
    },
    retitle(3000, 'Paying'),
    retitle(5000, 'Sorry'),
  ];
}

/** A failed checkout. Its video and screenshot are stand-ins, unless real ones are given. */
export function sampleReport(changes = {}, metaChanges = {}): ArchiveContents {
  return {
    meta: {
      formatVersion: 1,
      savedAt: at(8200),
      reason: 'saved',
      source: 'tab',
      page: { url: PAGE_URL, title: 'Your cart' },
      viewport: { width: 640, height: 360, devicePixelRatio: 1 },
      browser: 'Chromium 140',
      os: 'Linux',
      locale: 'en-GB',
      extensionVersion: '0.1.0',
      warnings: [],
      video: {
        path: 'video/last_30sec.webm',
        startedAt: at(0),
        durationMs: 8000,
        width: 640,
        height: 360,
        codec: 'vp8',
        hasAudio: true,
        gaps: [{ startMs: 2000, durationMs: 1000 }],
      },
      ...metaChanges,
    },
    events: [
      step(-12_000, 'Click link "Cart"'),
      line(500, 'cart loaded'),
      step(3200, 'Click button "Pay now"'),
      line(3600, 'card is about to expire', { level: 'warn' }),
      error(5200, 'Uncaught TypeError: order is undefined', {
        stack: 'TypeError: order is undefined\n    at showReceipt (https://shop.test/app.js:41:9)',
      }),
      step(7500, 'Click link "Help"'),
    ],
    requests: [
      request(1000, 'https://shop.test/api/cart?page=2'),
      request(4000, 'https://shop.test/api/orders', {
        method: 'POST',
        status: 500,
        statusLine: 'HTTP/1.1 500 Internal Server Error',
        requestHeaders: [{ name: 'Content-Type', value: 'application/json' }],
        responseHeaders: [{ name: 'X-Request-Id', value: 'req-7731' }],
      }),
    ],
    replays: [replay()],
    video: new Blob(['the bytes of a video']),
    screenshot: new Blob(['the bytes of a screenshot']),
    ...changes,
  };
}

/** A log of `count` rows over the eight seconds of the video: a third of them requests. */
export function longLog(count) {
  const times = Array.from({ length: count }, (_, index) => [index, (index * 8000) / count]);
  return {
    events: times.filter(([i]) => i % 3).map(([i, ms]) => line(ms, `line ${i} of a long log`)),
    requests: times
      .filter(([i]) => i % 3 === 0)
      .map(([i, ms]) => request(ms, `https://shop.test/api/items/${i}`)),
  };
}
