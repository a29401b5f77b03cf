import { readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import JSZip from 'jszip';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { isAlive } from '../../scripts/host/processes.ts';
import { waitFor } from '../../scripts/host/wait.ts';
import { unzip } from '../../scripts/rig/archive.ts';
import { CLOCK_PAGE } from '../../scripts/rig/clock.ts';
import { startDisplay } from '../../scripts/rig/display.ts';
import { serve } from '../../scripts/rig/server.ts';
import {
  COMMAND,
  expectPlayable,
  newFolders,
  newHost,
  startDoomedHost,
  startNode,
  waitUntilStored,
} from './support/hosts.ts';

const site = await serve({ '/clock': CLOCK_PAGE, '/': '<title>Home</title>' });
afterAll(site.close);

const afterimage = (...args) => startNode([COMMAND, ...args]).exited;

test('a burst follows its page to another site, and a failed run carries its archive', async () => {
  const folders = await newFolders();
  const { host, story } = await newHost({ ...folders, settings: { windowSeconds: 20 } });
  const error = new Error('no such button');
  const failing = host.run(async (page) => {
    await page.goto(site.url('/'));
    await page.goto(site.otherUrl('/clock'));
    await waitUntilStored(page);
    throw error;
  });
  await expect(failing).rejects.toBe(error);

  expect(dirname(error.archivePath)).toBe(folders.reportsDir);
  const { meta } = await expectPlayable(error.archivePath);
  expect(meta).toMatchObject({
    page: { url: site.otherUrl('/clock') },
    video: { path: 'video/last_20sec.webm' },
  });
  const paths = [error.archivePath, ...(await Promise.all([host.save(), host.save()]))];
  expect(new Set([...paths, await host.close()]).size).toBe(4);
  expect(story().slice(2)).toEqual([
    'saved run-failed',
    'saved requested',
    'saved requested',
    'saved close',
    'closed close',
  ]);
});

test('a burst that does nothing still leaves a video, and nothing to recover', async () => {
  const folders = await newFolders();
  const { host } = await newHost(folders);
  await host.run(() => {});
  expect((await unzip(await host.close())).meta.video).not.toBeNull();
  expect(await afterimage('recover', folders.stateDir)).toEqual({
    code: 0,
    stdout: '',
    stderr: 'There is nothing to recover.\n',
  });
});

test('a run whose browser is killed gets the recovered archive', async () => {
  const { host, story, events } = await newHost(await newFolders());
  const dying = host.run(async (page) => {
    await page.goto(site.url('/clock'));
    await waitUntilStored(page);
    page.browser().process().kill('SIGKILL');
    await page.evaluate(() => new Promise(() => {}));
  });
  const { archivePath } = await dying.catch((error) => error);
  expect(isAlive(events[0].pid)).toBe(false);
  expect((await expectPlayable(archivePath)).meta.reason).toBe('recovered');
  expect(story().slice(-4)).toEqual([
    'closed lost',
    'launched headless',
    'recovered',
    'closed recover',
  ]);
});

test('`recover` is refused while the host lives, and delivers once it is killed', async () => {
  const { stateDir, reportsDir } = await newFolders();
  const doomed = await startDoomedHost({ stateDir, reportsDir }, site.url('/clock'));
  const recover = () => afterimage('recover', stateDir, '--reports-dir', reportsDir);
  expect(await recover()).toMatchObject({ code: 1, stderr: expect.stringContaining('live host') });
  expect(isAlive(doomed.browserPid)).toBe(true);

  await doomed.kill();
  await waitFor('the browser to follow its host', () => !isAlive(doomed.browserPid));
  const { code, stdout } = await recover();
  expect(code).toBe(0);
  expect(await readdir(reportsDir)).toHaveLength(1);
  expect((await expectPlayable(stdout.trim())).meta.reason).toBe('recovered');
});

test('`open` records until Ctrl+C, and `inspect` reads the archive or names its damage', async () => {
  const { stateDir, reportsDir } = await newFolders();
  const display = await startDisplay();
  onTestFinished(display.close);
  const address = site.url('/clock').replace('http://', '');
  const args = [COMMAND, 'open', address, '--state-dir', stateDir, '--reports-dir', reportsDir];
  const { child, output, exited } = startNode(args, {
    env: { ...process.env, DISPLAY: display.name },
  });
  await expect.poll(() => output.stderr).toContain('Recording.');
  child.kill('SIGINT');
  expect(await exited).toMatchObject({ code: 0 });

  const archivePath = output.stdout.trim();
  expect(await afterimage('inspect', archivePath)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(address),
  });
  const { meta } = JSON.parse((await afterimage('inspect', '--json', archivePath)).stdout);
  expect(meta.video).not.toBeNull();

  const bytes = await readFile(archivePath);
  const zip = (await JSZip.loadAsync(bytes)).file('logs/events.json', '[{');
  zip.file('meta.json', JSON.stringify({ ...meta, title: '\x1b[2J\x9b2J' }));
  for (const [damaged, cause] of [
    [bytes.subarray(0, -100), 'truncated'],
    [await zip.generateAsync({ type: 'uint8array' }), 'logs/events.json'],
  ]) {
    await writeFile(join(reportsDir, 'damaged.zip'), damaged);
    const { code, stdout, stderr } = await afterimage('inspect', join(reportsDir, 'damaged.zip'));
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining(cause) });
    expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  }
});

test.each([
  [['--help'], 0, 'Usage: afterimage'],
  [['record'], 2, 'no command "record"'],
  [['inspect'], 2, 'needs <zip>'],
  [['path', '--json'], 2, 'no option --json'],
  [['inspect', 'missing.zip'], 1, 'no such file'],
  [['recover', 'docs'], 1, 'not the stateDir of a host'],
])('the command line %j exits with %i', async (args, code, text) => {
  const outcome = await afterimage(...args);
  expect(outcome).toMatchObject({
    code,
    [code ? 'stderr' : 'stdout']: expect.stringContaining(text),
  });
});
