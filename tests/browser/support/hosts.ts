import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { createBrowserHost, type HostOptions } from '../../../scripts/host/index.ts';
import { endProcess, isAlive } from '../../../scripts/host/processes.ts';
import { waitFor } from '../../../scripts/host/wait.ts';
import { judge } from '../../../scripts/rig/archive.ts';

export const COMMAND = resolve('dist/node/cli.js');

/** Folders for one test. Their path has a space, as many people's do. */
export async function newFolders() {
  const dir = await realpath(await mkdtemp(join(tmpdir(), 'afterimage host ')));
  onTestFinished(() => rm(dir, { recursive: true, maxRetries: 5 }));
  return { stateDir: join(dir, 'state'), reportsDir: join(dir, 'reports') };
}

export async function newHost(options: HostOptions) {
  const events = [];
  const host = await createBrowserHost({
    ...options,
    onEvent(event) {
      events.push(event);
      options.onEvent?.(event);
    },
  });
  onTestFinished(async () => void (await host.close()));
  return {
    host,
    events,
    latest: (type) => events.findLast((event) => event.type === type),
    /** Such as `launched headless`. A failure shows its message, for the sake of the diff. */
    story: () =>
      events.map(({ type, mode, reason, error }) =>
        `${type} ${mode ?? reason ?? error ?? ''}`.trim(),
      ),
  };
}

/** Starts Node and gathers its output. */
export function startNode(args: string[], options: SpawnOptions = {}) {
  const child = spawn(process.execPath, args, options);
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const exited = once(child, 'close').then(([code]) => ({ code, ...output }));
  return { child, output, exited };
}

/** Waits until what the page shows is on disk. It is self-contained, to run in other processes too. */
export async function waitUntilStored(page) {
  const shownByMs = await page.evaluate(async () => {
    for (let frame = 0; frame < 30; frame++) await new Promise(requestAnimationFrame);
    return Date.now();
  });
  const hidden = await page
    .browser()
    .waitForTarget((t) => t.type() === 'other' && t.url().endsWith('/manifest.json'));
  const session = await hidden.createCDPSession();
  const expression = `(async () => {
    const status = () => chrome.runtime.sendMessage({ type: 'GET_STATUS' });
    while ((await status()).subject.lastFrameAtMs < ${shownByMs}) await scheduler.postTask(() => {}, { delay: 50 });
  })()`;
  await session.send('Runtime.evaluate', { expression, awaitPromise: true });
}

/** A host in a process of its own, which has recorded `url` for a while and can now be killed. */
export async function startDoomedHost(options: HostOptions, url: string) {
  const script = `
    import { createBrowserHost } from '${pathToFileURL('dist/node/index.js')}';
    const host = await createBrowserHost(${JSON.stringify(options)});
    await host.run(async (page) => {
      await page.goto('${url}');
      await (${waitUntilStored})(page);
      console.log(String(page.browser().process().pid));
    });`;
  const { child, output, exited } = startNode(['--input-type=module', '-e', script]);
  await waitFor('the host to record', () => output.stdout || output.stderr, 60_000);
  expect(output.stderr).toBe('');
  const browserPid = Number(output.stdout);
  onTestFinished(async () => void (isAlive(browserPid) && (await endProcess(browserPid))));
  async function kill() {
    child.kill('SIGKILL');
    await exited;
    expect(isAlive(child.pid)).toBe(false);
  }
  return { browserPid, kill };
}

/** The video must decode cleanly and show the clock page. */
export async function expectPlayable(archivePath: string) {
  const archive = await judge(archivePath);
  expect(archive.complaints).toBe('');
  expect(archive.paintedMs).not.toEqual([]);
  return archive;
}
