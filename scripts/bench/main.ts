import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { Evidence } from '../evidence.ts';
import { someOf, wholeNumber } from '../rig/flags.ts';
import { ensureChromium } from '../setup/chromium.ts';
import { ensurePrograms } from '../setup/programs.ts';
import { CONTENDERS, type ContenderName } from './contenders.ts';
import type { Figures } from './figures.ts';
import { measureInterfaces, SIZES } from './interfaces.ts';
import { measureRecording } from './recording.ts';
import { measureSaving, SAVED_SCENES } from './saving.ts';
import { SCENES, type SceneName } from './scenes.ts';
import { type Summary, summarize, toTable } from './table.ts';

/** Past this share of all cores, threads wait for each other and frames are dropped. */
const SATURATED_SHARE = 0.75;

const { values: flags } = parseArgs({
  options: {
    rounds: { type: 'string', default: '3' },
    parts: { type: 'string' },
    scenes: { type: 'string' },
    contenders: { type: 'string' },
  },
});
const rounds = wholeNumber('rounds', flags.rounds, 1);
const parts = someOf('parts', flags.parts, ['recording', 'saving', 'interfaces']);
const scenes = someOf('scenes', flags.scenes, Object.keys(SCENES) as SceneName[]);
const contenders = someOf(
  'contenders',
  flags.contenders,
  Object.keys(CONTENDERS) as ContenderName[],
);

await ensureChromium();
ensurePrograms(['ffmpeg']);
const evidence = new Evidence('bench');
const hardware = `${cpus().length} cores of ${cpus()[0]?.model}`;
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

type Columns = Record<string, Figures>;

async function measureEach(round: number, measure: typeof measureRecording): Promise<Columns> {
  const columns: Columns = {};
  // Each round goes the other way, so that a drift of the machine favours nobody.
  for (const name of round % 2 === 0 ? contenders : contenders.toReversed()) {
    columns[name] = await measure(name, scenes);
    evidence.log('measured', { round, name, figures: columns[name] });
  }
  return columns;
}

async function recordingRound(round: number): Promise<Columns> {
  const totals = await measureEach(round, measureRecording);
  return Object.fromEntries(
    Object.entries(totals).map(([name, figures]) => [name, added(name, figures, totals.none)]),
  );
}

async function runPart(part: string, measureRound: typeof recordingRound): Promise<Summary> {
  const results: Columns[] = [];
  for (let round = 0; round < rounds; round++) {
    console.error(`Measuring ${part}, round ${round + 1} of ${rounds}…`);
    results.push(await measureRound(round));
  }
  const summary = summarize(results);
  evidence.write(`${part}.json`, { hardware, rounds, summary });
  return summary;
}

console.log(`Medians of ${rounds}, with ranges, on ${hardware}.`);
if (parts.includes('recording')) {
  const summary = await runPart('recording', recordingRound);
  console.log('\nEach recorder shows what it adds to "none".\n');
  console.log(toTable(summary, contenders, ['afterimage', 'usual']));
  console.log(`\nCores saturated: ${[...saturated].join(', ') || 'nowhere'}.`);
}
if (parts.includes('saving')) {
  const summary = await runPart('saving', (round) => measureEach(round, measureSaving));
  const savers = contenders.filter((name) => name in SAVED_SCENES);
  console.log(`\n${toTable(summary, savers, ['afterimage', 'usual'])}`);
}
if (parts.includes('interfaces')) {
  const summary = await runPart('interfaces', measureInterfaces);
  console.log(`\n${toTable(summary, Object.keys(SIZES), ['10x', '1x'])}`);
}
console.log(`\nJSON: ${evidence.dir}`);
