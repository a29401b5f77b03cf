import { setTimeout as sleep } from 'node:timers/promises';
import type { Rig } from '../rig/rig.ts';
import { type ContenderName, enter } from './contenders.ts';
import type { Figures } from './figures.ts';
import { SCENES, type Scene, type SceneName } from './scenes.ts';

const visit = (rig: Rig, scene: SceneName): Promise<unknown> =>
  rig.page.goto(rig.site.url(`/${scene}`), { waitUntil: 'networkidle0' });

/** Does what a person does on the scene, for as long as `work` takes. */
export async function whileActing<Result>(
  rig: Rig,
  scene: SceneName,
  work: Promise<Result>,
): Promise<Result> {
  const { act, actEveryMs = 0 }: Scene = SCENES[scene];
  let isDone = false;
  const keepActing = async (): Promise<void> => {
    for (let turn = 0; act && !isDone; turn++)
      await Promise.all([act(rig.page, turn), sleep(actEveryMs)]);
  };
  const finishing = work.finally(() => {
    isDone = true;
  });
  const [result] = await Promise.all([finishing, keepActing()]);
  return result;
}

/** Visits the scenes in one browser, under one recording. The figures are named `scene: measure`. */
export async function measureScenes(
  name: ContenderName,
  scenes: SceneName[],
  measure: (rig: Rig, scene: SceneName, isFirst: boolean) => Promise<Figures>,
): Promise<Figures> {
  const figures: Figures = {};
  if (scenes.length === 0) return figures;
  const rig = await enter(name);
  try {
    for (const [index, scene] of scenes.entries()) {
      await visit(rig, scene);
      if (index === 0 && name !== 'none') await rig.client.startRecording(rig.page);
      for (const [label, value] of Object.entries(await measure(rig, scene, index === 0)))
        figures[`${scene}: ${label}`] = value;
    }
  } finally {
    await rig.close();
  }
  return figures;
}
