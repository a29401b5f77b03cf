import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { frameSizeFor } from '../../extension/background/frame-size.ts';

const FULL_HD = { width: 1920, height: 1080 };

test.each([
  [1280, 720, 1280, 720],
  [1280, 773, 1278, 772],
  [3840, 2160, 1920, 1080],
  [2880, 1600, 1920, 1066],
])(
  'a tab of %i by %i is captured at about %i by %i',
  (width, height, wantedWidth, wantedHeight) => {
    const frame = frameSizeFor({ width, height }, FULL_HD);
    expect(wantedWidth - frame.width).toBeLessThanOrEqual(2);
    expect(frame.height).toBe(wantedHeight);
  },
);

test('a frame is never scaled up, and gives up only a few pixels to fit', async () => {
  const side = fc.integer({ min: 300, max: 5120 });
  const property = fc.property(side, side, (width, height) => {
    const scale = Math.min(1, FULL_HD.width / width, FULL_HD.height / height);
    const share = frameSizeFor({ width, height }, FULL_HD).width / Math.round(width * scale);
    expect(share).toBeLessThanOrEqual(1);
    expect(share).toBeGreaterThan(0.95);
  });
  await fc.assert(property, { seed: 5, numRuns: 2000 });
});
