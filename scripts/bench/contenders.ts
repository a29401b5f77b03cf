import { join } from 'node:path';
import type { Settings } from '../../extension/settings.ts';
import { Rig } from '../rig/rig.ts';
import type { Floor } from './baseline/offscreen.ts';
import { SCENE_ROUTES, type SceneName } from './scenes.ts';

export const BASELINE_DIR = join(import.meta.dirname, '../../dist/baseline');

export interface Contender {
  extensionDirs?: string[];
  settings?: Partial<Settings> & { floor?: Floor };
  /** It sits out the others. */
  scenes?: SceneName[];
}

const floorOf = (floor: Floor): Contender => ({
  extensionDirs: [BASELINE_DIR],
  settings: { floor },
});

export const CONTENDERS = {
  none: { extensionDirs: [] },
  /** Chrome's own cost: a stream at 15 fps that nothing encodes or stores. */
  'capture-only': { ...floorOf('capture'), scenes: ['still', 'scrolling', 'animation'] },
  /** That stream and an AV1 encoder, with nothing stored. */
  'encode-only': floorOf('encode'),
  usual: { extensionDirs: [BASELINE_DIR] },
  afterimage: {},
  'afterimage-30fps': { settings: { quality: 'smooth' } },
} satisfies Record<string, Contender>;

export type ContenderName = keyof typeof CONTENDERS;

/** A new browser whose one tab is 1080p. */
export async function enter(name: ContenderName): Promise<Rig> {
  const { settings, extensionDirs }: Contender = CONTENDERS[name];
  const rig = await Rig.start({
    ...(extensionDirs && { extensionDirs }),
    routes: SCENE_ROUTES,
    args: ['--screen-info={2560x1440}'],
  });
  if (settings) await rig.client.configure(settings);
  await rig.page.resize({ contentWidth: 1920, contentHeight: 1080 });
  await rig.page.waitForFunction('innerWidth === 1920 && innerHeight === 1080');
  return rig;
}
