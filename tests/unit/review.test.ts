import { expect, test } from 'vitest';
import { applyReview, startReview, subjectOf } from '../../persistence/archive/review.ts';
import {
  error,
  line,
  PAGE_URL,
  request,
  sampleReport,
  step,
  visit,
} from '../support/sample-report.ts';

function reviewed(contents, changes) {
  const { video, screenshot } = contents;
  return applyReview(
    contents,
    { ...startReview(contents.meta), ...changes },
    { video, screenshot },
  );
}
const removing = (...records) => ({ removed: new Set(records.map(subjectOf)) });
const texts = ({ events }) => events.map(({ text }) => text);
const COVER = { x: 0, y: 0, width: 0.5, height: 0.5 };

test('a review that changes nothing keeps everything', () => {
  expect(reviewed(sampleReport(), {})).toEqual(sampleReport());
});

test('a removed row takes the rows that say the same with it, and the original stays whole', () => {
  const contents = sampleReport({
    events: [line(0, 'for Ada'), line(1, 'ok'), error(2, 'for Ada')],
  });
  const result = reviewed(contents, removing(contents.events[0]));
  expect(texts(result)).toEqual(['ok']);
  expect(result.meta.warnings).toEqual([
    "The sender removed 2 of the log's rows and left out the DOM replay.",
  ]);
  expect(contents.events).toHaveLength(3);
  expect(contents.meta.warnings).toEqual([]);
});

test('a removed address is gone from wherever else it was mentioned', () => {
  const url = 'https://shop.test/people?name[]=ada';
  const contents = sampleReport(
    {
      events: [
        visit(0, `${url}#top`),
        step(1, 'Click', { url }),
        error(2, `Could not load '${url}'.`, { stack: `at show (${url}:3:9)` }),
      ],
      requests: [
        request(0, url),
        request(1, 'https://shop.test/people', { status: 302, redirectUrl: url }),
        request(2, 'https://shop.test/logo.png', {
          requestHeaders: [{ name: 'Referer', value: url }],
        }),
      ],
    },
    { page: { url, title: 'ada' } },
  );
  const result = reviewed(contents, removing(contents.requests[0]));
  expect(JSON.stringify(result)).not.toMatch(/\bada\b/);
  expect(texts(result)).toEqual(['Click', "Could not load 'about:removed'."]);
  expect(result.events[1].stack).toBe('at show (about:removed:3:9)');
  expect(result.requests.map((entry) => entry.request.url)).toEqual([
    'https://shop.test/people',
    'https://shop.test/logo.png',
  ]);
});

test('a trim moves the clock and the gaps, and removes the rows outside it', () => {
  const trim = { startMs: 2500, endMs: 5000 };
  const result = reviewed(sampleReport(), { trim });
  expect(result.meta.video).toMatchObject({
    startedAt: '2026-03-04T10:00:02.500Z',
    durationMs: 2500,
    gaps: [{ startMs: 0, durationMs: 500 }],
  });
  expect(texts(result)).toEqual(['Click button "Pay now"', 'card is about to expire']);
  expect(reviewed(sampleReport(), { trim, keepsTrimmedRows: true }).events).toHaveLength(6);
});

test.each([
  ['av1', {}],
  ['vp8', { covers: [COVER] }],
  ['vp8', { leftOut: new Set(['sound']) }],
])('the codec of an AV1 video is given as %s after %o', (codec, changes) => {
  const contents = sampleReport({}, { video: { ...sampleReport().meta.video, codec: 'av1' } });
  expect(reviewed(contents, changes).meta.video.codec).toBe(codec);
});

test('trimming only the end keeps the rows from before the video', () => {
  const result = reviewed(sampleReport(), { trim: { startMs: 0, endMs: 600 } });
  expect(texts(result)).toEqual(['Click link "Cart"', 'cart loaded']);
});

test('a page that was opened only after the trim is not named', () => {
  const page = { url: 'https://mail.test/inbox', title: 'Inbox' };
  const contents = sampleReport({ events: [visit(7000, page.url)] }, { page });
  expect(JSON.stringify(reviewed(contents, { trim: { startMs: 0, endMs: 6000 } }))).not.toMatch(
    /inbox/i,
  );
});

test.each([
  ['a trim', { trim: { startMs: 1, endMs: 8000 } }],
  ['a cover', { covers: [COVER] }],
])('%s leaves out the replay and the earlier video', (_, changes) => {
  const earlierVideo = { ...sampleReport().meta.video, path: 'video/before_gap.webm' };
  const result = reviewed(
    sampleReport({ earlierVideo: new Blob(['x']) }, { earlierVideo }),
    changes,
  );
  expect(result).toMatchObject({
    replays: [],
    earlierVideo: undefined,
    meta: { earlierVideo: undefined },
  });
});

test('whole parts are left out', () => {
  const result = reviewed(sampleReport(), { leftOut: new Set(['console', 'request', 'page']) });
  expect(result.events.map(({ kind }) => kind)).toEqual(['step', 'step', 'error', 'step']);
  expect(result.requests).toEqual([]);
  expect(JSON.stringify(result)).not.toContain(PAGE_URL);
  expect(JSON.stringify(result)).not.toContain('Your cart');
});
