import { expect, test } from 'vitest';
import { toHarEntries } from '../../persistence/archive/har.ts';
import { formatOffset, summarize } from '../../persistence/archive/summary.ts';

const at = (ms) => new Date(ms).toISOString();
const meta = {
  savedAt: at(40_000),
  reason: 'saved',
  page: { title: 'Shop', url: 'https://a.test/' },
  viewport: { width: 800, height: 600, devicePixelRatio: 2 },
  browser: 'Chromium 156',
  os: 'Linux',
  locale: 'en-US',
  warnings: ['A gap.'],
  video: { path: 'video/last_30sec.webm', startedAt: at(10_000), durationMs: 30_000 },
};
const step = (ms, text) => ({ kind: 'step', time: at(ms), text });
const error = (ms, text, stack?) => ({ kind: 'error', time: at(ms), text, stack });

test('steps, errors and failed requests have their times in the video', () => {
  const failed = { id: '1', method: 'POST', url: 'https://a.test/pay', status: 500 };
  const summary = summarize({
    meta,
    events: [
      step(8000, 'Type in "Email"'),
      step(12_340, 'Click button "Pay"'),
      error(13_000, 'Uncaught Error: no', '    at pay (app.js:1:2)'),
      error(14_000, 'Uncaught Error: no'),
    ],
    requests: toHarEntries([{ ...failed, timeMs: 12_600, startMs: 12_500, endMs: 12_600 }], 0),
  });
  expect(summary).toContain('- Environment: Chromium 156, Linux, en-US, 800×600 at 2x');
  expect(summary).toContain('1. -0:02.0 `Type in "Email"`\n2. 0:02.3 `Click button "Pay"`');
  expect(summary).toContain(
    '- 0:04.0 `Uncaught Error: no` (2 times since 0:03.0)\n  - `at pay (app.js:1:2)`',
  );
  expect(summary).toContain('- 0:02.5 `500 POST https://a.test/pay`');
  expect(summary).toContain('## Not captured\n\n- A gap.');
});

test("a page's text cannot leave its code span or reach a terminal", () => {
  const events = [error(0, 'a``\n# b \u001b[2J ![](x)')];
  const summary = summarize({ meta: { ...meta, title: '<b>[x](y)' }, events, requests: [] });
  expect(summary).toContain('``` a`` # b [2J ![](x) ```');
  expect(summary).toContain('# \\<b\\>\\[x\\](y)');
});

test('it stays short after a busy five minutes, and copes with no video', () => {
  const events = Array.from({ length: 5000 }, (_, index) =>
    (index % 2 ? step : error)(index, `${index} ${'x'.repeat(5000)}`),
  );
  const summary = summarize({ meta: { ...meta, video: null }, events, requests: [] });
  expect(summary).toContain('The last 25 of 2500:');
  expect(summary).toContain('25. 00:00:04 `4999 ');
  expect(summary.length).toBeLessThan(12_000);
});

test('an early error that comes back just before the save is not cut as an old one', () => {
  const others = Array.from({ length: 20 }, (_, index) => error(1000 + index, `other ${index}`));
  const events = [error(0, 'the bug'), ...others, error(39_000, 'the bug')];
  expect(summarize({ meta, events, requests: [] })).toContain(
    '- 0:29.0 `the bug` (2 times since -0:10.0)',
  );
});

test('a time rounds up into the next minute, and never to minus zero', () => {
  expect([59_960, -20].map(formatOffset)).toEqual(['1:00.0', '0:00.0']);
});
