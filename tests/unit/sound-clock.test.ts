import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createSoundClock } from '../../extension/offscreen/sound.ts';

const PACKET_MS = 20;
const endsMs = Array.from({ length: 500 }, (_, index) => (index + 1) * PACKET_MS);

function time(arrivalOf) {
  const timePacket = createSoundClock();
  return endsMs.map((endMs) => timePacket(arrivalOf(endMs), PACKET_MS));
}

test('sound that waited for a busy thread keeps its own time', async () => {
  const property = fc.property(
    fc.integer({ min: 100, max: 8000 }),
    fc.nat(1000),
    (fromMs, forMs) => {
      const timesMs = time((endMs) => (endMs > fromMs ? Math.max(endMs, fromMs + forMs) : endMs));
      expect(timesMs).toEqual(endsMs.map((endMs) => endMs - PACKET_MS));
    },
  );
  await fc.assert(property, { seed: 5 });
});

test('after sound was lost, what follows comes back in step', () => {
  const timesMs = time((endMs) => (endMs > 2000 ? endMs + 5000 : endMs));
  expect(timesMs.slice(200)).toEqual(endsMs.slice(200).map((endMs) => endMs + 5000 - PACKET_MS));
});
