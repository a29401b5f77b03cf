import 'fake-indexeddb/auto';
import * as fc from 'fast-check';
import { har as validateHar } from 'har-validator';
import { expect, test } from 'vitest';
import { toHar, toHarEntries } from '../../persistence/archive/har.ts';
import { assembleHistory } from '../../persistence/archive/history.ts';
import { NOTES } from '../../persistence/archive/notes.ts';
import { IN_VIEW_TAG } from '../../persistence/archive/replay.ts';
import { read } from '../../persistence/ring/database.ts';
import { appendHistory, readHistory, trimHistory } from '../../persistence/ring/history.ts';
import {
  HISTORY_CAPS,
  HISTORY_MS,
  planTrim,
  RECENT_REPLAY_CAP,
} from '../../persistence/ring/history-trim.ts';

const HOUR_MS = 3_600_000;

const batch = (kind, endMs, items, more = {}) => ({
  recordingId: 'r',
  kind,
  endMs,
  json: JSON.stringify(items),
  ...more,
});
const line = (timeMs, text, kind = 'console') =>
  batch(kind, timeMs, [{ kind: 'console', level: 'log', url: '', timeMs, text }]);
const replay = (timestamp, types, tabId = 1, data = {}) =>
  batch(
    'replay',
    timestamp,
    types.map((type) => ({ type, timestamp, data })),
    {
      tabId,
      startsWithSnapshot: types[0] === 4,
    },
  );
const snapshot = (timeMs, tabId = 1) => replay(timeMs, [4, 2], tabId);
const change = (timeMs, tabId = 1) => replay(timeMs, [3], tabId);

async function throughRing(batches) {
  const recordingId = crypto.randomUUID();
  for (const one of batches) await appendHistory(recordingId, [{ ...one, recordingId }]);
  const overflowed = await trimHistory(recordingId);
  const kept = await read(['history'], (transaction) => readHistory(transaction, recordingId));
  return { kept, overflowed };
}

test('the ring keeps five minutes, counted back from what it stored last', async () => {
  const { kept, overflowed } = await throughRing([
    line(0, 'old'),
    line(2000, 'kept'),
    line(HISTORY_MS + 1000, 'new'),
  ]);
  expect(kept.map(({ endMs }) => endMs)).toEqual([2000, HISTORY_MS + 1000]);
  expect(overflowed).toEqual([]);
});

test('noise pushes out only older noise', async () => {
  const noise = Array.from({ length: 30 }, (_, index) => line(index + 1, 'x'.repeat(100_000)));
  const { kept, overflowed } = await throughRing([line(0, 'error', 'consoleErrors'), ...noise]);
  expect(kept.map(({ endMs }) => endMs)).toEqual([0, 27, 28, 29, 30]);
  expect(overflowed).toEqual(['console']);
});

test('a page idle for an hour keeps its snapshot, and its replay does not play that hour', async () => {
  const { kept } = await throughRing([snapshot(0), snapshot(10), change(20), line(HOUR_MS, 'now')]);
  const { replays } = await assembleHistory(kept, HOUR_MS);
  expect(kept).toHaveLength(3);
  expect(replays[0].map(({ type, timestamp }) => [type, timestamp])).toEqual(
    [4, 2, 3].map((type) => [type, HOUR_MS - HISTORY_MS]),
  );
});

test('whatever is stored, trimming leaves each tab an unbroken end that begins with a snapshot', async () => {
  const part = fc.record({
    tabId: fc.integer({ min: 1, max: 3 }),
    isSnapshot: fc.boolean(),
    size: fc.integer({ min: 1, max: HISTORY_CAPS.replay / 2 }),
    afterMs: fc.nat(HISTORY_MS),
  });
  await fc.assert(
    fc.property(fc.array(part, { maxLength: 40, size: 'max' }), (parts) => {
      let endMs = 0;
      const labels = parts.map(({ tabId, isSnapshot, size, afterMs }, index) => {
        endMs += afterMs;
        const isFirst = parts.findIndex((other) => other.tabId === tabId) === index;
        return { kind: 'replay', tabId, size, endMs, startsWithSnapshot: isSnapshot || isFirst };
      });
      const gone = Object.values(planTrim(labels)).flat();
      const kept = labels.filter((label) => !gone.includes(label));
      expect(kept.reduce((sum, { size }) => sum + size, 0)).toBeLessThanOrEqual(RECENT_REPLAY_CAP);
      for (const tabId of [1, 2, 3]) {
        const ofTab = (all) => all.filter((label) => label.tabId === tabId);
        const left = ofTab(kept);
        if (left.length === 0) continue;
        expect(left[0].startsWithSnapshot).toBe(true);
        expect(left).toEqual(ofTab(labels).slice(-left.length));
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a large page keeps the replay of its last minute, though that is over the cap', () => {
  const size = HISTORY_CAPS.replay;
  const labels = [0, 100_000, 200_000].map((endMs) => ({
    kind: 'replay',
    size,
    endMs,
    startsWithSnapshot: true,
  }));
  expect(planTrim(labels)).toEqual({ expired: [], overflowing: [labels[0]] });
});

test('a bad batch costs that batch, and a replay the changes up to its next snapshot', async () => {
  const broken = (good) => ({ ...good, json: good.json.slice(0, -5) });
  const { events, replays, warnings } = await assembleHistory(
    [line(1, 'a'), broken(line(2, 'b')), snapshot(3), broken(change(4)), change(5), snapshot(6)],
    10,
  );
  expect(events.map(({ text }) => text)).toEqual(['a']);
  expect(replays[0].map(({ timestamp }) => timestamp)).toEqual([3, 3, 6, 6]);
  expect(warnings).toEqual(['2 of 6 batches of history could not be read.']);
});

test('events are in order within a millisecond, and one delivered twice is there once', async () => {
  const twice = { ...line(5.002, 'second'), deliveryId: 'a' };
  const { events } = await assembleHistory([twice, twice, line(5.001, 'first', 'console')], 10);
  expect(events.map(({ time, text }) => `${time} ${text}`)).toEqual([
    '1970-01-01T00:00:00.005Z first',
    '1970-01-01T00:00:00.005Z second',
  ]);
});

test('the tab last in view has the first replay, though another changed later', async () => {
  const inView = (timeMs, tabId) => replay(timeMs, [5], tabId, { tag: IN_VIEW_TAG });
  const { replays } = await assembleHistory(
    [snapshot(1, 1), inView(1, 1), snapshot(2, 2), inView(2, 2), change(3, 1)],
    10,
  );
  expect(replays.map(([first]) => first.timestamp)).toEqual([2, 1]);
});

test('a note is a warning for five minutes, and a lasting one for good', async () => {
  const note = (kind, key, timeMs) => batch(kind, timeMs, [{ key, timeMs }]);
  const { kept } = await throughRing([
    note('lastingNotes', 'replayOff', 0),
    note('notes', 'consoleDropped', 0),
    note('notes', 'blockedSite', HOUR_MS),
  ]);
  expect((await assembleHistory(kept, HOUR_MS)).warnings).toEqual([
    NOTES.replayOff,
    NOTES.blockedSite,
  ]);
});

const request = (more) => ({
  id: '1',
  method: 'GET',
  type: 'other',
  url: 'https://a.test/',
  ...more,
});

test('a request that two workers each saw a part of is one entry, and each redirect another', () => {
  const entries = toHarEntries(
    [
      request({ timeMs: 10, startMs: 10 }),
      request({
        timeMs: 30,
        responseMs: 30,
        endMs: 30,
        status: 302,
        redirectUrl: 'https://a.test/',
      }),
      request({ timeMs: 31, startMs: 31 }),
    ],
    100,
  );
  expect(entries).toMatchObject([
    { time: 20, response: { status: 302 } },
    { time: 69, response: { status: 0 }, _pending: true },
  ]);
});

test('the HAR is valid whatever a URL holds', async () => {
  const tails = await fc.sample(fc.string({ unit: 'binary-ascii', maxLength: 30 }), {
    seed: 1,
    numRuns: 300,
  });
  const records = tails.map((tail, id) =>
    request({ id: `${id}`, timeMs: 1, url: new URL(`http://[::1]:80/${tail}`).href }),
  );
  const har = toHar(toHarEntries(records, 2), { extensionVersion: '1' });
  expect((await validateHar(har)).log.entries).toHaveLength(300);
});
