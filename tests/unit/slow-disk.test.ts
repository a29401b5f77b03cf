import { afterEach, expect, test, vi } from 'vitest';
import { Watchdog } from '../../extension/offscreen/watchdog.ts';
import { FootageWriter } from '../../extension/offscreen/writer.ts';
import { aRecording, contentsOf, footageOf, START_MS } from '../support/ring.ts';

afterEach(() => vi.useRealTimers());

test('slices that arrive faster than they are stored go in one write', async () => {
  const onStored = vi.fn();
  const writer = new FootageWriter(aRecording(), onStored);
  const segment = { parts: [], span: { segmentNumber: 0, startMs: START_MS, endMs: START_MS + 1 } };
  for (const text of 'abcde') {
    segment.parts.push({ blob: new Blob([text]) });
    writer.append(segment);
  }
  await writer.drained;
  expect(onStored).toHaveBeenCalledOnce();
  expect(await contentsOf(await footageOf('recording'))).toEqual([[0, 'abcde']]);
});

test.each([
  ['fail', true, 3000],
  ['hang', false, 15_000],
])('writes that %s end the capture, and so bound its memory', (_, isFailing, patienceMs) => {
  vi.useFakeTimers();
  const onNothingStored = vi.fn();
  const alarms = { areWritesFailing: () => isFailing, onNothingStored };
  const watchdog = new Watchdog(alarms, new AbortController().signal);
  watchdog.noteVideo();
  setInterval(() => watchdog.noteVideo(), 200);
  vi.advanceTimersByTime(patienceMs);
  expect(onNothingStored).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1000);
  expect(onNothingStored).toHaveBeenCalled();
});
