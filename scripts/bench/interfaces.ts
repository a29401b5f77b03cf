import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { EXTENSION_DIR, extensionUrl } from '../host/extension.ts';
import { createBrowserHost } from '../host/index.ts';
import { kill } from '../rig/deaths.ts';
import { Rig } from '../rig/rig.ts';
import { measureUsage } from '../rig/usage.ts';
import { type Figures, timed } from './figures.ts';
import { recordLongHistory } from './long-history.ts';
import { recordFullWindow } from './long-window.ts';
import { SCENE_ROUTES } from './scenes.ts';
import { measureViewing, writeWithRows } from './viewing.ts';

export const SIZES = {
  '1x': { windowSeconds: 60, historyMb: 1.2, rowCount: 5000, exportSeconds: 2, storedKb: 400 },
  '10x': { windowSeconds: 600, historyMb: 12, rowCount: 50_000, exportSeconds: 20, storedKb: 4000 },
};

const CLI_PATH = join(EXTENSION_DIR, '../node/cli.js');
const MEMORY_SAMPLE_MS = 200;
/** Lets the download and the notification of a save pass. */
const AFTER_SAVE_MS = 3000;

/** From the navigation's start until the main button is there. */
async function timePopup(rig: Rig): Promise<number> {
  const page = await rig.browser.newPage();
  await page.evaluateOnNewDocument(`window.readyAtMs = new Promise((ready) =>
    new MutationObserver(() => document.querySelector('.primary') && ready(performance.now()))
      .observe(document, { childList: true, subtree: true }))`);
  await page.goto(extensionUrl('popup.html'));
  const readyAtMs = Number(await page.evaluate('readyAtMs'));
  await page.close();
  return readyAtMs;
}

async function measurePopup(rig: Rig, beside: string): Promise<Figures> {
  const awakeMs = await timePopup(rig);
  await kill(rig, 'worker');
  const asleepMs = await timePopup(rig);
  // The popup does not wait for the worker, whose start must not fall into the next measure.
  await rig.status();
  return {
    [`popup beside ${beside}, ms`]: awakeMs,
    [`popup beside ${beside}, with the worker just stopped, ms`]: asleepMs,
  };
}

async function measureSave(rig: Rig): Promise<{ zipPath: string; figures: Figures }> {
  const memoryMb = async (): Promise<number> => (await measureUsage(rig.browser)).pssMb;
  const beforeMb = await memoryMb();
  let peakMb = beforeMb;
  let zipPath = '';
  const saving = timed(async () => {
    zipPath = await rig.client.save();
  });
  while (!(await Promise.race([saving, sleep(MEMORY_SAMPLE_MS)])))
    peakMb = Math.max(peakMb, await memoryMb());
  const figures = {
    'archive, MB': statSync(zipPath).size / 1e6,
    'save, ms': await saving,
    'save, peak of added memory, MB': peakMb - beforeMb,
  };
  return { zipPath, figures };
}

/** Until the first `run` begins, recording, on a profile that an earlier burst has filled. */
async function timeHostLaunch(rig: Rig, storedKb: number): Promise<number> {
  const options = {
    stateDir: join(rig.dir, `state-${storedKb}`),
    reportsDir: rig.downloadsDir,
    saveOnClose: false,
  };
  const earlier = await createBrowserHost(options);
  await earlier.run(async (page) => {
    await page.goto(rig.site.url('/clock?still'));
    await page.evaluate(`for (let n = 0; n < ${storedKb}; n++) localStorage[n] = 'x'.repeat(1000)`);
  });
  await earlier.close();
  const host = await createBrowserHost(options);
  return timed(() => host.run(() => undefined)).finally(() => host.close());
}

/** Times each way of using the product, on an input and on one ten times as large. */
export async function measureInterfaces(): Promise<Record<string, Figures>> {
  const columns: Record<string, Figures> = {};
  const rig = await Rig.start({ routes: SCENE_ROUTES });
  try {
    for (const [name, size] of Object.entries(SIZES)) {
      await recordLongHistory(rig, size.historyMb);
      const historySaveMs = await timed(() => rig.client.save());
      await sleep(AFTER_SAVE_MS);
      const quietPopup = await measurePopup(rig, 'a still page');
      await recordFullWindow(rig, size.windowSeconds);
      const busyPopup = await measurePopup(rig, 'a busy page');
      const { zipPath, figures } = await measureSave(rig);
      await rig.open('about:blank');
      const longPath = await writeWithRows(zipPath, size.rowCount);
      columns[name] = {
        ...quietPopup,
        ...busyPopup,
        ...figures,
        'save of a long history, ms': historySaveMs,
        ...(await measureViewing(rig, longPath, size.exportSeconds)),
        'inspect, ms': await timed(() =>
          promisify(execFile)(process.execPath, [CLI_PATH, 'inspect', longPath]),
        ),
        'host launches, ms': await timeHostLaunch(rig, size.storedKb),
      };
    }
  } finally {
    await rig.close();
  }
  return columns;
}
