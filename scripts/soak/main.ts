import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { Evidence } from '../evidence.ts';
import { startDisplay } from '../rig/display.ts';
import { wholeNumber } from '../rig/flags.ts';
import { Rig } from '../rig/rig.ts';
import { ensureChromium } from '../setup/chromium.ts';
import { ensurePrograms } from '../setup/programs.ts';
import { attempt, type Result, tabulate } from './deaths-stage.ts';
import { IDLE_MINUTES, runLongStage } from './long-stage.ts';
import { planTrials } from './plan.ts';

const { values: flags } = parseArgs({
  options: {
    seed: { type: 'string', default: String(randomInt(1e6)) },
    kills: { type: 'string', default: '100' },
    minutes: { type: 'string', default: '60' },
    'record-minutes': { type: 'string', default: String(IDLE_MINUTES) },
  },
});
const seed = wholeNumber('seed', flags.seed, 0);
const kills = wholeNumber('kills', flags.kills, 0);
const minutes = wholeNumber('minutes', flags.minutes, 1);
const recordMinutes = wholeNumber('record-minutes', flags['record-minutes'], IDLE_MINUTES);

await ensureChromium();
ensurePrograms(['ffmpeg']);
const headless = process.env.HEADLESS !== '0';
const needsDisplay = !headless && process.platform === 'linux' && !process.env.DISPLAY;
const display = needsDisplay ? await startDisplay() : undefined;
const evidence = new Evidence('soak');
const tally = { passed: 0, failed: 0, skipped: 0 };
evidence.log('start', { seed, kills, minutes, recordMinutes, headless });

async function startRig(): Promise<Rig> {
  const rig = await Rig.start({ headless, display: display?.name, watchesRequests: false });
  await evidence.describeBrowser(rig.browser);
  return rig;
}

async function longStage(): Promise<void> {
  if (process.env.SKIP_LONG_UAT === '1') {
    console.log('SKIPPED: the long recording (SKIP_LONG_UAT=1).');
    evidence.log('skipped', { stage: 'long' });
    tally.skipped++;
    return;
  }
  console.log(`Recording for ${recordMinutes} min, the last ${IDLE_MINUTES} of them idle.`);
  const rig = await startRig();
  const claims = await runLongStage(rig, recordMinutes, evidence).finally(() => rig.close());
  evidence.log('claims', claims);
  for (const [claim, held] of Object.entries(claims)) {
    const verdict = held === undefined ? 'skipped' : held ? 'passed' : 'failed';
    console.log(`  ${verdict}: ${claim}`);
    tally[verdict]++;
  }
}

async function deathsStage(): Promise<void> {
  const trials = await planTrials(seed, kills);
  if (trials.length === 0) return;
  console.log(`${kills} deaths in ${trials.length} trials, with --seed ${seed}.`);
  const deadlineMs = Date.now() + minutes * 60_000;
  const results: Result[] = [];
  let rig = await startRig();
  for (const [index, trial] of trials.entries()) {
    if (Date.now() > deadlineMs) break;
    const result = await attempt(rig, trial, index + 1, evidence);
    const verdict = result.breach
      ? `BREACH: ${result.breach}`
      : `${result.state}, lost ${result.lostMs} ms`;
    console.log(
      `  ${index + 1}. ${trial.deaths.join(' + ')} (${trial.scene}, ${trial.moment}): ${verdict}`,
    );
    results.push(result);
    tally[result.breach ? 'failed' : 'passed']++;
    // A trial that broke off may have left the browser in any state.
    if (!result.state) rig = await rig.close().then(startRig);
  }
  await rig.close();
  tally.skipped += trials.length - results.length;
  console.table(tabulate(results));
}

try {
  await longStage();
  await deathsStage();
} finally {
  display?.close();
  console.log(`Evidence: ${evidence.dir}`);
}
console.log(`${tally.passed} passed, ${tally.failed} failed, ${tally.skipped} skipped`);
process.exitCode = tally.failed > 0 ? 1 : 0;
