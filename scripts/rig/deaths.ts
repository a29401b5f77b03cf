import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ExtensionClient } from '../host/client.ts';
import { EXTENSION_ID } from '../host/extension.ts';
import { commandLineOf, isAlive } from '../host/processes.ts';
import { waitFor } from '../host/wait.ts';
import type { Rig } from './rig.ts';
import { listProcesses } from './usage.ts';

/**
 * Finding the victim takes time, so a death is first aimed, then struck. `strike` resolves only once
 * it has proved that the victim is gone. `revive` then does what a user would to get going again.
 */
export interface Aimed {
  strike(): Promise<void>;
  revive?(): Promise<void>;
}

type ContextType = 'BACKGROUND' | 'OFFSCREEN_DOCUMENT';

export async function contextIdOf({ client }: Rig, type: ContextType): Promise<string | undefined> {
  const [context] = await client.evaluate(
    (one) => chrome.runtime.getContexts({ contextTypes: [one] }),
    type,
  );
  return context?.contextId;
}

/** Chrome gives each life of a context an id of its own. */
async function aimAtContext(
  rig: Rig,
  type: ContextType,
  kill: () => Promise<unknown>,
): Promise<Aimed> {
  const victimId = await waitFor(`a living ${type}`, () => contextIdOf(rig, type));
  return {
    async strike() {
      await kill();
      await waitFor(
        `the death of ${type}`,
        async () => (await contextIdOf(rig, type)) !== victimId,
      );
    },
  };
}

async function aimAtWorker(rig: Rig): Promise<Aimed> {
  // Wakes it, as one that sleeps cannot be stopped.
  await rig.status();
  const target = await rig.targetOf('background.js');
  const worker = await target.worker();
  // Puppeteer stops it and then detaches, which fails if Chrome was quicker. The death is proved anyway.
  return aimAtContext(rig, 'BACKGROUND', async () => worker?.close().catch(() => undefined));
}

const aimAtOffscreen = (rig: Rig): Promise<Aimed> =>
  aimAtContext(rig, 'OFFSCREEN_DOCUMENT', () =>
    rig.client.evaluate(() => chrome.offscreen.closeDocument()),
  );

const exitOf = async (pid: number): Promise<void> => {
  await waitFor(`the exit of process ${pid}`, () => !isAlive(pid));
};

async function findExtensionPid(rig: Rig): Promise<number> {
  const processes = await listProcesses(rig.browser);
  const found = processes.find(({ id }) => commandLineOf(id).includes('--extension-process'));
  if (!found) throw new Error('The extension has no process.');
  return found.id;
}

async function reconnect(rig: Rig): Promise<void> {
  rig.client = await ExtensionClient.connect(rig.browser);
}

/** The Reload button of `chrome://extensions`. Unlike `runtime.reload()` it has no rate limit. */
async function openReloadButton(rig: Rig): Promise<() => Promise<void>> {
  const page = await rig.browser.newPage({ background: true });
  await page.goto('chrome://extensions');
  return async () => {
    // With these options it answers only once the extension has loaded again.
    const options = '{ failQuietly: true, populateErrorForUnpacked: true }';
    await page.evaluate(`chrome.developerPrivate.reload('${EXTENSION_ID}', ${options})`);
    await page.close();
  };
}

async function aimAtProcess(rig: Rig): Promise<Aimed> {
  const pid = await findExtensionPid(rig);
  return {
    strike() {
      process.kill(pid, 'SIGKILL');
      return exitOf(pid);
    },
    async revive() {
      await (await openReloadButton(rig))();
      await reconnect(rig);
    },
  };
}

/** Session storage outlasts every context, and goes only with the extension. */
async function aimAtReload(rig: Rig): Promise<Aimed> {
  const reload = await openReloadButton(rig);
  await rig.client.evaluate(() => chrome.storage.session.set({ isAimedAt: true }));
  return {
    async strike() {
      await reload();
      await reconnect(rig);
      const { isAimedAt } = await rig.client.evaluate(() =>
        chrome.storage.session.get('isAimedAt'),
      );
      if (isAimedAt) throw new Error('The extension was not reloaded.');
    },
  };
}

/** Raises the version of the rig's own copy of the extension, and reloads that. */
async function aimAtUpdate(rig: Rig): Promise<Aimed> {
  const path = join(rig.extensionDir, 'manifest.json');
  const manifest = JSON.parse(await readFile(path, 'utf8'));
  const version = manifest.version.replace(/\d+$/, (last: string) => Number(last) + 1);
  await writeFile(path, JSON.stringify({ ...manifest, version }));
  return {
    ...(await aimAtReload(rig)),
    async revive() {
      const running = await rig.client.evaluate(() => chrome.runtime.getManifest().version);
      if (running !== version) throw new Error(`Version ${running} runs, not ${version}.`);
    },
  };
}

async function aimAtBrowser(rig: Rig): Promise<Aimed> {
  const pids = (await listProcesses(rig.browser)).map(({ id }) => id);
  const leaderPid = rig.browser.process()?.pid;
  if (!leaderPid) throw new Error('The browser has no process.');
  return {
    async strike() {
      // The whole process group at once, as a power cut would.
      process.kill(-leaderPid, 'SIGKILL');
      await Promise.all(pids.map(exitOf));
    },
    revive: () => rig.launch(),
  };
}

async function aimAtTabCrash({ page }: Rig): Promise<Aimed> {
  const session = await page.createCDPSession();
  return {
    async strike() {
      const crashed = new Promise((resolve) => page.once('error', resolve));
      // A renderer that has crashed never answers.
      session.send('Page.crash').catch(() => undefined);
      await crashed;
    },
  };
}

async function aimAtTabClose({ browser, page }: Rig): Promise<Aimed> {
  // The browser would close with its last tab.
  if ((await browser.pages()).length < 2) await browser.newPage({ background: true });
  return { strike: () => page.close() };
}

export const DEATHS = {
  worker: aimAtWorker,
  offscreen: aimAtOffscreen,
  /** The same blow, after a cross-origin navigation has dropped the tab's grant. */
  'offscreen-ungranted': aimAtOffscreen,
  process: aimAtProcess,
  reload: aimAtReload,
  update: aimAtUpdate,
  browser: aimAtBrowser,
  'tab-crash': aimAtTabCrash,
  'tab-close': aimAtTabClose,
} satisfies Record<string, (rig: Rig) => Promise<Aimed>>;

export type Death = keyof typeof DEATHS;

export async function kill(rig: Rig, death: Death): Promise<void> {
  const aimed: Aimed = await DEATHS[death](rig);
  await aimed.strike();
  await aimed.revive?.();
}
