import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession } from 'puppeteer-core';
import { SEGMENT_MS } from '../../persistence/ring/schema.ts';
import type { Rig } from '../rig/rig.ts';
import { measureUsage, median } from '../rig/usage.ts';
import { BASELINE_DIR, CONTENDERS, type Contender, type ContenderName } from './contenders.ts';
import type { Figures } from './figures.ts';
import { measureScenes, whileActing } from './playing.ts';
import { SAVED_SCENES } from './saving.ts';
import type { SceneName } from './scenes.ts';

/** One segment, so that each measurement holds one keyframe and one seal. */
const MEASURE_MS = SEGMENT_MS;
const SETTLE_MS = 2000;
/**
 * Outlasts the browser's start and the capture indicator, and with one measurement fills a window.
 * It ends within a segment, or the samples would fall on its seal, when a keyframe is made.
 */
const LONG_SETTLE_MS = 22_500;
/** A DOM recording that has backed off tries again this often, which is part of its cost. */
const REPLAY_RETRY_MS = 30_000;
const MAIN_THREAD = 'main thread, ms a second';

/** CPU time, so that waiting for a core on a saturated machine is not counted as work. */
async function mainThreadSeconds(session: CDPSession): Promise<number> {
  const { metrics } = await session.send('Performance.getMetrics');
  return metrics.find(({ name }) => name === 'ThreadTime')?.value ?? Number.NaN;
}

async function measureLoad(rig: Rig, lengthMs: number): Promise<Record<'load' | 'disk', Figures>> {
  const session = await rig.page.createCDPSession();
  await session.send('Performance.enable');
  const sample = async () => ({
    ...(await measureUsage(rig.browser)),
    threadSeconds: await mainThreadSeconds(session),
    atSeconds: performance.now() / 1000,
  });
  const first = await sample();
  const middle = await sleep(lengthMs / 2).then(sample);
  const last = await sleep(lengthMs / 2).then(sample);
  await session.detach();
  const rate = (key: Exclude<keyof typeof first, 'pssMbByProcess'>): number =>
    (last[key] - first[key]) / (last.atSeconds - first.atSeconds);
  const load = {
    'CPU, % of a core': rate('cpuSeconds') * 100,
    'memory, MB': median([first.pssMb, middle.pssMb, last.pssMb]),
    [MAIN_THREAD]: rate('threadSeconds') * 1000,
  };
  const disk = {
    'disk writes, MB an hour': rate('writtenMb') * 3600,
    'disk writes not cancelled, MB an hour': (rate('writtenMb') - rate('cancelledMb')) * 3600,
  };
  return { load, disk };
}

/** It runs in a browser of its own, and gives one figure, so that it adds nothing to the others. */
async function measureStockRrweb(rig: Rig, _: SceneName, isFirst: boolean): Promise<Figures> {
  await rig.page.evaluate(readFileSync(join(BASELINE_DIR, 'stock-rrweb.js'), 'utf8'));
  await sleep(isFirst ? LONG_SETTLE_MS : SETTLE_MS);
  return { [MAIN_THREAD]: (await measureLoad(rig, MEASURE_MS)).load[MAIN_THREAD] ?? Number.NaN };
}

/** What it costs to leave a recorder on. Nothing is saved, as a save leaves memory behind. */
export async function measureRecording(name: ContenderName, wanted: SceneName[]): Promise<Figures> {
  const { scenes: played = wanted }: Contender = CONTENDERS[name];
  const scenes = wanted.filter((scene) => played.includes(scene));
  const loads = await measureScenes(name, scenes, async (rig, scene, isFirst) => {
    const isBackingOff = name.startsWith('afterimage') && scene === 'churn';
    // Only a recorder that keeps footage has a window to fill.
    const isLong = isFirst || (scene === 'scrolling' && name in SAVED_SCENES);
    const measuring = sleep(isLong ? LONG_SETTLE_MS : SETTLE_MS).then(() =>
      measureLoad(rig, isBackingOff ? REPLAY_RETRY_MS : MEASURE_MS),
    );
    const { load, disk } = await whileActing(rig, scene, measuring);
    // In the others, the seal is of a segment from the scene before.
    return isFirst || scene === 'scrolling' ? { ...load, ...disk } : load;
  });
  if (name !== 'usual') return loads;
  const churning = scenes.filter((scene) => scene.endsWith('churn'));
  return { ...loads, ...(await measureScenes(name, churning, measureStockRrweb)) };
}
