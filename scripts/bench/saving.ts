import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { eventWithTime } from '@rrweb/types';
import { PATHS } from '../../persistence/archive/contents.ts';
import { REPLAY_EVENT } from '../../persistence/archive/replay.ts';
import { extract, longestStep } from '../rig/archive.ts';
import { decode } from '../rig/ffmpeg.ts';
import type { Rig } from '../rig/rig.ts';
import type { ContenderName } from './contenders.ts';
import type { Figures } from './figures.ts';
import { measureScenes, whileActing } from './playing.ts';
import { mainVideoOf, measureQuality } from './quality.ts';
import { type Churn, SCENES, type SceneName, STRIP_SHARE } from './scenes.ts';

const COMPARED_SCENES: SceneName[] = ['still', 'scrolling'];
/** These fill the window. On churn, that is also time for the DOM recording to try again. */
const LONG_SCENES: SceneName[] = [...COMPARED_SCENES, 'churn'];
const FULL_WINDOW_MS = 32_500;
const PLAY_MS = 12_000;

export const SAVED_SCENES: Partial<Record<ContenderName, SceneName[]>> = {
  usual: COMPARED_SCENES,
  // Each scene leaves a history of another kind.
  afterimage: Object.keys(SCENES) as SceneName[],
  'afterimage-30fps': ['scrolling'],
};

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

/** Times a save after each scene, and judges what it holds. */
export function measureSaving(name: ContenderName, wanted: SceneName[]): Promise<Figures> {
  const scenes = wanted.filter((scene) => SAVED_SCENES[name]?.includes(scene));
  return measureScenes(name, scenes, async (rig, scene) => {
    await whileActing(rig, scene, sleep(LONG_SCENES.includes(scene) ? FULL_WINDOW_MS : PLAY_MS));
    return measureSave(rig, name, scene);
  });
}
