import * as fc from 'fast-check';
import { DEATHS, type Death } from '../rig/deaths.ts';

/** One recording, and what befalls it. */
export interface Trial {
  /** One death, or two that follow closely. */
  deaths: Death[];
  scene: 'moving' | 'still';
  /** `mid-trim` is the fourth seal, which drops the first segment from a full ring. */
  moment: 'any' | 'mid-seal' | 'mid-trim' | 'mid-save';
  /** From 0 to 1: how far into that moment the first death falls. */
  timing: number;
}

/** The deaths that leave something standing for a second one to strike. */
const OPENERS: Death[] = ['worker', 'offscreen'];

const weighted = <Value>(...choices: [Value, number][]): fc.Arbitrary<Value> =>
  fc.oneof(...choices.map(([value, weight]) => ({ arbitrary: fc.constant(value), weight })));

const circumstances = fc.record({
  opener: weighted<Death | undefined>(
    [undefined, 4],
    ...OPENERS.map((death): [Death, number] => [death, 1]),
  ),
  scene: weighted<Trial['scene']>(['moving', 3], ['still', 1]),
  moment: weighted<Trial['moment']>(
    ['any', 14],
    ['mid-save', 11],
    ['mid-seal', 3],
    ['mid-trim', 1],
  ),
  timing: fc.integer({ min: 0, max: 1000 }).map((thousandths) => thousandths / 1000),
});

/** The same seed gives the same trials. They come in shuffled rounds of every death. */
export async function planTrials(seed: number, deathCount: number): Promise<Trial[]> {
  const all = Object.keys(DEATHS) as Death[];
  const sampling = { seed, numRuns: deathCount, unbiased: true };
  const rounds = await fc.sample(fc.shuffledSubarray(all, { minLength: all.length }), sampling);
  const order = rounds.flat();
  const drawn = await fc.sample(circumstances, sampling);

  const trials: Trial[] = [];
  let planned = 0;
  for (const [index, { opener, ...rest }] of drawn.entries()) {
    const death = order[index];
    if (!death || planned >= deathCount) break;
    // The second of a pair is aimed before the first falls, so it cannot be at the same victim.
    const deaths = opener && !death.startsWith(opener) ? [opener, death] : [death];
    trials.push({ deaths, ...rest });
    planned += deaths.length;
  }
  return trials;
}
