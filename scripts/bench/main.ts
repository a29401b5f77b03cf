import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { Evidence } from '../evidence.ts';
import { someOf, wholeNumber } from '../rig/flags.ts';
import { ensureChromium } from '../setup/chromium.ts';
import { ensurePrograms } from '../setup/programs.ts';
import { CONTENDERS, type ContenderName } from './contenders.ts';
import { type Figures, measureRecording } from './recording.ts';
import { SCENES, type SceneName } from './scenes.ts';
import { summarize, toTable } from './table.ts';

/** Past this share of all cores, a recorder would have used more if it could. */
const SATURATED_SHARE = 0.9;

const { values: flags } = parseArgs({
  options: {
    rounds: { type: 'string', default: '3' },
    scenes: { type: 'string' },
    contenders: { type: 'string' },
  },
});
const rounds = wholeNumber('rounds', flags.rounds, 1);
const scenes = someOf('scenes', flags.scenes, Object.keys(SCENES) as SceneName[]);
const contenders = someOf(
  'contenders',
  flags.contenders,
  Object.keys(CONTENDERS) as ContenderName[],
);

ensureChromium();
ensurePrograms(['ffmpeg']);
const evidence = new Evidence('bench');
const saturated = new Set<string>();

/** Turns a recorder's totals into what it adds to the bare browser of the same round. */
function added(name: string, figures: Figures, bare: Figures | undefined): Figures {
  const entries = Object.entries(figures).map(([measure, value]) => {
    const isSaturated = measure.includes('CPU') && value > cpus().length * 100 * SATURATED_SHARE;
    if (isSaturated) saturated.add(`${name} on ${measure.split(':')[0]}`);
    return [measure, name === 'none' ? value : value - (bare?.[measure] ?? 0)];
  });
  return Object.fromEntries(entries);
}

const runs: Record<string, Figures[]> = {};
for (let round = 0; round < rounds; round++) {
  const totals: Record<string, Figures> = {};
  // Each round goes the other way, so that a drift of the machine favours nobody.
  for (const name of round % 2 === 0 ? contenders : contenders.toReversed()) {
    console.error(`Round ${round + 1} of ${rounds}: ${name}`);
    totals[name] = await measureRecording(name, scenes);
    evidence.log('measured', { round, name, figures: totals[name] });
  }
  for (const [name, figures] of Object.entries(totals)) {
    runs[name] = [...(runs[name] ?? []), added(name, figures, totals.none)];
  }
}

const summary = summarize(runs);
const hardware = `${cpus().length} cores of ${cpus()[0]?.model}`;
evidence.write('bench.json', { hardware, rounds, saturated: [...saturated], summary });
console.log(
  `Medians of ${rounds}, with ranges, on ${hardware}. Recorders show what they add to "none".\n`,
);
console.log(toTable(summary, contenders, ['afterimage', 'usual']));
console.log(`\nSaturated: ${[...saturated].join(', ') || 'nowhere'}.\nJSON: ${evidence.dir}`);
