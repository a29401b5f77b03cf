import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { eventWithTime } from '@rrweb/types';
import type { CDPSession } from 'puppeteer-core';
import { PATHS } from '../../persistence/archive/contents.ts';
import { REPLAY_EVENT } from '../../persistence/archive/replay.ts';
import { extract, longestStep } from '../rig/archive.ts';
import { decode } from '../rig/ffmpeg.ts';
import type { Rig } from '../rig/rig.ts';
import { measureUsage, median } from '../rig/usage.ts';
import {
  BASELINE_DIR,
  CONTENDERS,
  type Contender,
  type ContenderName,
  enter,
} from './contenders.ts';
import type { Figures } from './figures.ts';
import { mainVideoOf, measureQuality } from './quality.ts';
import { type Churn, SCENES, type Scene, type SceneName, STRIP_SHARE } from './scenes.ts';

/** One segment, so that each measurement holds one keyframe and one seal. */
const MEASURE_MS = 10_000;
const SETTLE_MS = 2000;
/**
 * Outlasts the browser's start and the capture indicator, and with one measurement fills a window.
 * It ends within a segment, or the samples would fall on its seal, when a keyframe is made.
 */
const LONG_SETTLE_MS = 22_500;
/** A DOM recording that has backed off tries again this often, which is part of its cost. */
const REPLAY_RETRY_MS = 30_000;
/** After these every recorder's save is timed, so they play until the window is full of them. */
const SAVED_SCENES: SceneName[] = ['still', 'scrolling'];
const SAVERS: ContenderName[] = ['usual', 'afterimage', 'afterimage-30fps'];

async function play(rig: Rig, { act, actEveryMs = 0 }: Scene, signal: AbortSignal): Promise<void> {
  for (let turn = 0; act && !signal.aborted; turn++)
    await Promise.all([act(rig.page, turn), sleep(actEveryMs)]);
}

/** CPU time, so that waiting for a core on a saturated machine is not counted as work. */
async function mainThreadSeconds(session: CDPSession): Promise<number> {
  const { metrics } = await session.send('Performance.getMetrics');
  return metrics.find(({ name }) => name === 'ThreadTime')?.value ?? Number.NaN;
}

async function measureLoad(rig: Rig, lengthMs: number): Promise<Figures> {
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
  const rate = (key: keyof typeof first): number =>
    (last[key] - first[key]) / (last.atSeconds - first.atSeconds);
  return {
    'CPU, % of a core': rate('cpuSeconds') * 100,
    'memory, MB': median([first.pssMb, middle.pssMb, last.pssMb]),
    'main thread, ms a second': rate('threadSeconds') * 1000,
    'disk writes, MB an hour': rate('writtenMb') * 3600,
  };
}

/** How many of the table's rebuilds so far the replay holds. Backing off costs the rest. */
async function measureKeptChanges(zipPath: string, { rebuilds, sinceMs }: Churn): Promise<Figures> {
  const { dir } = await extract(zipPath);
  const events: eventWithTime[] = JSON.parse(readFileSync(join(dir, PATHS.replay(0)), 'utf8'));
  const kept = events.filter(
    ({ type, timestamp }) => type === REPLAY_EVENT.change && timestamp > sinceMs,
  );
  return { 'rebuilds in the replay, %': Math.min(100, (kept.length / rebuilds) * 100) };
}

async function measureSave(rig: Rig, name: ContenderName, scene: SceneName): Promise<Figures> {
  const churn = (await rig.page.evaluate('globalThis.churn')) as Churn | undefined;
  const askedAtMs = Date.now();
  const zip = await rig.client.save();
  const savedAtMs = Date.now();
  const figures = { 'save, ms': savedAtMs - askedAtMs, 'archive, MB': statSync(zip).size / 1e6 };
  if (churn) return { ...figures, ...(await measureKeptChanges(zip, churn)) };
  if (scene !== 'scrolling') return figures;

  // The next archive shows what the recording did during that save.
  const nextZip = name === 'usual' ? undefined : await sleep(500).then(() => rig.client.save());
  await rig.page.evaluate('globalThis.isHeld = true');
  const videoPath = await mainVideoOf(zip);
  const quality = await measureQuality(rig.page, videoPath);
  if (!nextZip) return { ...figures, ...quality };

  const { frames } = await decode(await mainVideoOf(nextZip), STRIP_SHARE);
  const paintedMs = frames.flatMap((frame) => frame.paintedMs ?? []);
  const duringSave = paintedMs.filter((ms) => ms > askedAtMs - 200 && ms < savedAtMs + 200);
  const videoHours = (frames.at(-1)?.videoMs ?? 0) / 3_600_000;
  return {
    ...figures,
    ...quality,
    'longest step between frames in a save, ms': longestStep(duringSave),
    'video, MB an hour': statSync(await mainVideoOf(nextZip)).size / 1e6 / videoHours,
  };
}

const visit = (rig: Rig, scene: SceneName): Promise<unknown> =>
  rig.page.goto(rig.site.url(`/${scene}`), { waitUntil: 'networkidle0' });

async function measureStockRrweb(rig: Rig, scene: SceneName): Promise<Figures> {
  await visit(rig, scene);
  await rig.page.evaluate(readFileSync(join(BASELINE_DIR, 'stock-rrweb.js'), 'utf8'));
  await sleep(SETTLE_MS);
  const key = 'main thread, ms a second';
  return { [key]: (await measureLoad(rig, MEASURE_MS))[key] ?? Number.NaN };
}

async function measureScene(
  rig: Rig,
  name: ContenderName,
  scene: SceneName,
  isFirst: boolean,
): Promise<Figures> {
  await visit(rig, scene);
  if (isFirst && name !== 'none') await rig.client.startRecording(rig.page);
  const isSaved = SAVERS.includes(name) && SAVED_SCENES.includes(scene);
  const isBackingOff = name.startsWith('afterimage') && scene === 'churn';
  const playing = new AbortController();
  const played = play(rig, SCENES[scene], playing.signal);
  await sleep(isFirst || isSaved ? LONG_SETTLE_MS : SETTLE_MS);
  const load = await measureLoad(rig, isBackingOff ? REPLAY_RETRY_MS : MEASURE_MS);
  playing.abort();
  await played;
  // Afterimage's saves are timed on every scene, as each leaves a history of another kind.
  return isSaved || name === 'afterimage'
    ? { ...load, ...(await measureSave(rig, name, scene)) }
    : load;
}

/** Plays the scenes in one browser, under one recording. The figures are named `scene: measure`. */
export async function measureRecording(name: ContenderName, wanted: SceneName[]): Promise<Figures> {
  const { scenes: played = wanted }: Contender = CONTENDERS[name];
  const scenes = wanted.filter((scene) => played.includes(scene));
  const rig = await enter(name);
  const figures: Figures = {};
  const keep = (scene: SceneName, measured: Figures): void => {
    for (const [measure, value] of Object.entries(measured))
      figures[`${scene}: ${measure}`] = value;
  };
  try {
    for (const scene of scenes)
      keep(scene, await measureScene(rig, name, scene, scene === scenes[0]));
    // Stock rrweb goes in last, and for one figure only, so that it adds nothing to the others.
    for (const scene of scenes) {
      if (name === 'usual' && scene.endsWith('churn'))
        keep(scene, await measureStockRrweb(rig, scene));
    }
  } finally {
    await rig.close();
  }
  return figures;
}
