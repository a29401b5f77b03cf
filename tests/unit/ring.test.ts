import * as fc from 'fast-check';
import { beforeEach, expect, test } from 'vitest';
import {
  appendSlice,
  cutFootage,
  measureRing,
  sealSegment,
} from '../../persistence/ring/footage.ts';
import { pinReport, recoverRecording } from '../../persistence/ring/pin.ts';
import { readRecording, updateRecording } from '../../persistence/ring/recordings.ts';
import { deleteReports, listReports, readReport } from '../../persistence/ring/reports.ts';
import { applyRetention, pickExpired } from '../../persistence/ring/retention.ts';
import { aRecording, contentsOf, emptyDatabase, footageOf, START_MS } from '../support/ring.ts';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const recording = aRecording();

beforeEach(emptyDatabase);

const span = (segmentNumber, startMs, lengthMs = 10_000) => ({
  segmentNumber,
  startMs: START_MS + startMs,
  endMs: START_MS + startMs + lengthMs,
  blob: new Blob([`segment ${segmentNumber}`]),
});

async function sealAt(...startsMs) {
  for (const [number, startMs] of startsMs.entries())
    await sealSegment(recording, span(number, startMs));
}

const heldNumbers = async () =>
  (await footageOf(recording.id)).map(({ segmentNumber }) => segmentNumber);
const save = () => pinReport({ savedAtMs: START_MS, warnings: [] });

test('after any order of slices, seals and saves, the ring covers the window with no segment to spare', async () => {
  const step = fc.oneof(
    { arbitrary: fc.integer({ min: 1, max: 6000 }), weight: 5 },
    fc.constant('seal'),
    fc.constant('save'),
  );
  const property = fc.property(
    fc.constantFrom(10_000, 30_000, 45_000),
    fc.array(step, { minLength: 20, maxLength: 70 }),
    async (windowMs, steps) => {
      await emptyDatabase();
      const subject = aRecording('any', windowMs);
      const pinned = [];
      let open = { segmentNumber: 0, startMs: 0, endMs: 0, slices: [] };

      async function seal() {
        const { slices, ...whole } = open;
        if (slices.length === 0) return;
        await sealSegment(subject, { ...whole, blob: new Blob(slices) });
        open = {
          segmentNumber: open.segmentNumber + 1,
          startMs: open.endMs,
          endMs: open.endMs,
          slices: [],
        };
      }

      for (const next of steps) {
        if (typeof next === 'number') {
          open.endMs = Math.min(open.endMs + next, open.startMs + 10_000);
          const { slices, ...soFar } = open;
          slices.push(`to ${open.endMs};`);
          await appendSlice(subject, {
            ...soFar,
            sliceNumber: slices.length,
            blob: new Blob([slices.at(-1)]),
          });
        }
        if (typeof next !== 'number' || open.endMs - open.startMs === 10_000) await seal();
        if (open.endMs === 0) continue;

        const held = await footageOf(subject.id);
        if (next === 'save') pinned.push([(await save()).id, await contentsOf(held)]);
        const sealed = held.filter(({ segmentNumber }) => segmentNumber < open.segmentNumber);
        expect(held.slice(1).map(({ startMs }) => startMs)).toEqual(
          held.slice(0, -1).map(({ endMs }) => endMs),
        );
        expect(held.at(-1).endMs).toBe(open.endMs);
        expect(held[0].startMs).toBeLessThanOrEqual(Math.max(0, open.startMs - windowMs));
        if (sealed.length > 1) expect(open.startMs - sealed[1].startMs).toBeLessThan(windowMs);
      }
      for (const [reportId, contents] of pinned) {
        expect(await contentsOf((await readReport(reportId)).source.segments)).toEqual(contents);
      }
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 60 });
});

test('whole segments are trimmed to the last three', async () => {
  await sealAt(0, 10_000, 20_000, 30_000, 40_000);
  expect(await heldNumbers()).toEqual([2, 3, 4]);
});

test.each([
  ['a night of sleep', 8 * HOUR_MS, 10_000],
  ['a clock that is set back', -8 * HOUR_MS, 30_000],
])('%s pushes no more out of the ring than any other segment', async (_, jumpMs, footageMs) => {
  await sealAt(0, 10_000, 20_000, 30_000 + jumpMs);
  expect(await heldNumbers()).toEqual([1, 2, 3]);
  expect(await measureRing(recording)).toMatchObject({ footageMs, nextSegmentNumber: 4 });
});

test('a cut takes back what came after it, and spares later segments', async () => {
  await sealAt(0, 10_000);
  await appendSlice(recording, { ...span(2, 20_000, 200), sliceNumber: 0 });
  await appendSlice(recording, { ...span(3, 20_300, 200), sliceNumber: 0 });
  await cutFootage(recording.id, START_MS + 19_900, 3);
  const ends = (await footageOf(recording.id)).map(({ segmentNumber, endMs }) => [
    segmentNumber,
    endMs - START_MS,
  ]);
  expect(ends).toEqual([
    [0, 10_000],
    [1, 19_900],
    [3, 20_500],
  ]);
});

test('a stopped recording stays until the next has stored its first slice, and they never mix', async () => {
  await sealAt(0);
  await updateRecording(recording.id, { ending: { kind: 'stopped', atMs: START_MS } });
  expect(await recoverRecording('extension-ended', START_MS)).toBeUndefined();
  expect(await heldNumbers()).toEqual([0]);

  await appendSlice(aRecording('next'), { ...span(7, 0), sliceNumber: 0 });
  expect(await heldNumbers()).toEqual([]);
  expect(await contentsOf((await readReport((await save()).id)).source.segments)).toEqual([
    [7, 'segment 7'],
  ]);
});

test('a crash at night is recovered in the morning, once', async () => {
  await sealAt(0, 10_000);
  const morningMs = START_MS + 9 * HOUR_MS;
  await Promise.all([1, 2].map(() => recoverRecording('extension-ended', morningMs)));
  expect(await listReports()).toMatchObject([
    { reason: 'recovered', footageMs: 20_000, lastFrameAtMs: START_MS + 20_000 },
  ]);
});

test('saves in the same second get names of their own', async () => {
  await sealAt(0);
  const names = [await save(), await save(), await save()].map(({ filename }) => filename);
  expect(names.map((name) => name.slice(-7))).toEqual(['-00.zip', '-01.zip', '-02.zip']);
});

test('a stopped recording goes after 24 hours', async () => {
  await sealAt(0);
  await updateRecording(recording.id, { ending: { kind: 'stopped', atMs: START_MS } });
  await applyRetention(START_MS + DAY_MS - 1, 7);
  expect(await heldNumbers()).toEqual([0]);
  await applyRetention(START_MS + DAY_MS + 1, 7);
  expect([await heldNumbers(), await readRecording()]).toEqual([[], undefined]);
});

test('an interrupted recording goes with its report', async () => {
  await sealAt(0);
  const { id } = await recoverRecording('extension-ended', START_MS);
  await applyRetention(START_MS + 30 * DAY_MS, 7);
  expect(await readRecording()).toBeDefined();
  await deleteReports([id]);
  await applyRetention(START_MS, 7);
  expect(await readRecording()).toBeUndefined();
});

const aReport = (id, state, sizeMb, toldAtMs) => ({
  id,
  delivery: { state },
  sizeBytes: sizeMb * 1e6,
  toldAtMs,
});
const expiredIds = (reports, nowMs) => pickExpired(reports, nowMs, 7).map(({ id }) => id);

test('a report expires 7 days after the user was told of it, and never before', () => {
  const reports = [aReport('told', 'waiting', 1, 0), aReport('untold', 'waiting', 1, undefined)];
  expect(expiredIds(reports, 7 * DAY_MS)).toEqual([]);
  expect(expiredIds(reports, 400 * DAY_MS)).toEqual(['told']);
});

test('past 500 MB the oldest downloaded reports go, and no unsaved one', () => {
  const reports = [
    aReport('newest', 'downloaded', 200, 0),
    aReport('older', 'downloaded', 150, 0),
    aReport('old', 'downloaded', 50, 0),
    aReport('oldest', 'waiting', 200, 0),
  ];
  expect(expiredIds(reports, 0)).toEqual(['old', 'older']);
});
