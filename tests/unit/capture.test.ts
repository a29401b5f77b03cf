import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { Capture } from '../../extension/offscreen/capture.ts';
import { demux } from '../../persistence/archive/demux.ts';
import { SEGMENT_MS } from '../../persistence/ring/schema.ts';
import { fakeDecode, fakeMedia } from '../support/fake-media.ts';
import { aRecording, emptyDatabase, footageOf, START_MS } from '../support/ring.ts';

const recording = aRecording('recording', 600_000);
const pass = (ms) => vi.advanceTimersByTimeAsync(ms);

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

async function startCapture(encodeMs = () => 10, pictureOnAsking = undefined) {
  vi.useRealTimers();
  await emptyDatabase();
  const toFake = [
    'setTimeout',
    'clearTimeout',
    'setInterval',
    'clearInterval',
    'Date',
    'performance',
  ];
  vi.useFakeTimers({ now: START_MS, toFake });
  const { stream, ...media } = fakeMedia(encodeMs, pictureOnAsking);
  const events = { onFirstStored() {}, onEnd: vi.fn() };
  const capture = new Capture(stream, recording, 0, { isConcealed: false }, events);
  if (!pictureOnAsking) media.show('first');
  await pass(700);
  return { ...media, capture, onEnd: events.onEnd };
}

async function finish(work) {
  let isDone = false;
  work.then(() => {
    isDone = true;
  });
  while (!isDone) await pass(20);
}

/** Throws for a segment that does not begin with a keyframe. */
async function storedSegments() {
  const segments = await Promise.all((await footageOf(recording.id)).map(demux));
  return segments.map(({ startMs, endMs, video }) => ({
    startMs,
    endMs,
    pictures: fakeDecode(
      video.packets.filter(({ timestamp }) => startMs + timestamp * 1000 < endMs),
    ),
  }));
}

const storedPictures = async () => (await storedSegments()).flatMap(({ pictures }) => pictures);

test('however slow the encoder, a save holds the newest frame and the segments leave no gap', async () => {
  const step = fc.record({ afterMs: fc.nat(1500), isSaved: fc.boolean() });
  const property = fc.property(
    fc.array(step, { minLength: 5, maxLength: 25 }),
    fc.iterator(fc.nat(300), { minLength: Infinity }),
    async (steps, delaysMs) => {
      const { capture, show } = await startCapture(() => delaysMs.next().value);
      for (const [number, { afterMs, isSaved }] of steps.entries()) {
        await pass(afterMs);
        show(`frame ${number}`);
        if (!isSaved) continue;
        await finish(capture.flush());
        expect((await storedPictures()).at(-1)).toBe(`frame ${number}`);
      }
      await finish(capture.end('stopped'));
      const segments = await storedSegments();
      for (const [index, { startMs }] of segments.slice(1).entries())
        expect(segments[index].endMs).toBeGreaterThanOrEqual(startMs);
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 30 });
});

test('a first frame that does not come is asked for', async () => {
  const { capture } = await startCapture(undefined, 'asked for');
  await finish(capture.end('source-ended'));
  expect(await storedPictures()).toEqual(['asked for']);
});

test('a page that stands still needs no encoder, and its next change is stored', async () => {
  const { capture, show, openEncoders } = await startCapture();
  for (let repeat = 0; repeat < 30; repeat++) await pass(2000).then(() => show('first'));
  for (let repaint = 0; repaint < 5; repaint++) await pass(100).then(() => show('first'));
  await pass(100);
  expect(openEncoders.size).toBe(0);
  show('second');
  await finish(capture.end('stopped'));
  const pictures = await storedPictures();
  expect(pictures.pop()).toBe('second');
  expect(pictures).toEqual(Array(1 + 30 + 6 + 5).fill('first'));
});

test('whenever the encoder rests and wakes, the footage decodes to the pictures that were shown', async () => {
  const spell = fc.record({
    repeatCount: fc.nat(20),
    everyMs: fc.constantFrom(700, 1900, 2000, 2100),
    isSaved: fc.boolean(),
  });
  const property = fc.property(fc.array(spell, { maxLength: 6 }), async (spells) => {
    const { capture, show, openEncoders } = await startCapture();
    const shown = ['first'];
    for (const [number, { repeatCount, everyMs, isSaved }] of spells.entries()) {
      shown.push(`picture ${number % 2}`);
      for (let repeat = 0; repeat <= repeatCount; repeat++) {
        show(shown.at(-1));
        await pass(everyMs);
      }
      if (isSaved) await finish(capture.flush());
    }
    await finish(capture.end('stopped'));
    await pass(1000);
    const pictures = await storedPictures();
    expect(pictures.filter((picture, index) => picture !== pictures[index - 1])).toEqual(shown);
    expect(openEncoders.size).toBe(0);
  });
  await fc.assert(property, { seed: 8, numRuns: 40 });
});

test.each([
  ['skips frames to keep up', 2000, 2],
  ['skips none just after a keyframe', SEGMENT_MS + 20, 5],
])('an encoder that stalls %s', async (_, atMs, storedCount) => {
  let encodeMs = 10;
  const stallAtMs = START_MS + atMs;
  const { capture, show } = await startCapture(() => encodeMs);
  while (Date.now() < stallAtMs) {
    show('first');
    await pass(Math.min(1000, stallAtMs - Date.now()));
  }
  for (let number = 0; number < 5; number++) {
    encodeMs = number === 0 ? 500 : 10;
    show(`frame ${number}`);
    await pass(67);
  }
  await finish(capture.end('source-ended'));
  expect((await storedPictures()).filter((picture) => picture !== 'first')).toHaveLength(
    storedCount,
  );
});

test('a save does not wait for the frames that a slow encoder is behind by', async () => {
  const { capture, show } = await startCapture(() => 300);
  const motion = setInterval(() => show(`at ${Date.now() % 1e6}`), 67);
  for (let waitMs = 2000; waitMs < 2300; waitMs += 50) {
    await pass(waitMs);
    const askedAtMs = Date.now();
    await finish(capture.flush());
    expect(Date.now() - askedAtMs).toBeLessThan(1000);
  }
  clearInterval(motion);
});

test('no frame of a blocked site stays in the footage, however late the word of it comes', async () => {
  const property = fc.property(
    fc.array(fc.record({ afterMs: fc.nat(300), isSaved: fc.boolean() }), {
      minLength: 1,
      maxLength: 6,
    }),
    fc.nat(6),
    fc.iterator(fc.nat(300), { minLength: Infinity }),
    async (steps, toldAfter, delaysMs) => {
      const { capture, show } = await startCapture(() => delaysMs.next().value);
      await finish(capture.flush());
      await pass(500);
      const blockedAtMs = Date.now();
      for (const [number, { afterMs, isSaved }] of steps.entries()) {
        show('blocked');
        await pass(afterMs);
        if (number === toldAfter % steps.length) capture.conceal(blockedAtMs);
        if (isSaved) void capture.flush();
      }
      await finish(capture.end('stopped'));
      expect([...new Set(await storedPictures())]).toEqual(['first', 'black']);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 60 });
});

test('a frame from before a sleep is not stored as one from after it', async () => {
  const { capture } = await startCapture();
  vi.setSystemTime(START_MS + 8 * 3_600_000);
  await pass(1000);
  await finish(capture.end('source-ended'));
  expect(await storedSegments()).toMatchObject([{ startMs: START_MS, pictures: ['first'] }]);
});

test('saves that repeat the last frame do not hide a source that has stalled', async () => {
  const { capture, onEnd } = await startCapture();
  for (let second = 0; second < 7; second++) await finish(capture.flush()).then(() => pass(1000));
  expect(onEnd).toHaveBeenCalledWith('failed', 'No video arrived for 5 s.');
});
