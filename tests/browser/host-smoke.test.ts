import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Evidence } from '../../scripts/evidence.ts';
import { commandLineOf, isAlive } from '../../scripts/host/processes.ts';
import { CLOCK_PAGE } from '../../scripts/rig/clock.ts';
import { startDisplay } from '../../scripts/rig/display.ts';
import { serve } from '../../scripts/rig/server.ts';
import {
  expectPlayable,
  newFolders,
  newHost,
  startDoomedHost,
  waitUntilStored,
} from './support/hosts.ts';

const IDLE_MS = 2000;
const SECRETS = { cookie: 'plum-4417', marker: 'quince-9023', login: 'medlar-3581' };

/** A child's flags say nothing of the browser's mode. */
function modeOf(pid) {
  const flags = commandLineOf(pid);
  expect(flags).toContain('--user-data-dir=');
  expect(flags).not.toContain('--type=');
  return flags.includes(' --headless') ? 'headless' : 'headed';
}

const readState = (page) =>
  page.evaluate(() => ({ cookie: document.cookie, marker: localStorage.marker }));

test('a stale browser is retired, and state carries through idle, a takeover and back', async () => {
  const evidence = new Evidence('host-smoke');
  const [display, site] = await Promise.all([startDisplay(), serve({ '/clock': CLOCK_PAGE })]);
  onTestFinished(display.close);
  onTestFinished(site.close);
  const options = { ...(await newFolders()), display: display.name };
  const url = site.url('/clock');
  async function expectMode(page, mode) {
    await evidence.describeBrowser(page.browser());
    expect(modeOf(page.browser().process().pid)).toBe(mode);
  }

  // A browser that can still run exits with its host, so the stale one has to hang.
  const stale = await startDoomedHost({ ...options, headless: false }, url);
  process.kill(stale.browserPid, 'SIGSTOP');
  await stale.kill();
  evidence.log('stale', { pid: stale.browserPid, flags: commandLineOf(stale.browserPid) });
  expect(modeOf(stale.browserPid)).toBe('headed');

  const { host, events, latest, story } = await newHost({
    ...options,
    idleMs: IDLE_MS,
    onEvent: ({ type, ...details }) => evidence.log(type, details),
  });
  await host.run(async (page) => {
    expect(isAlive(stale.browserPid)).toBe(false);
    await expectMode(page, 'headless');
    await page.goto(url);
    await page.evaluate(({ cookie, marker }) => {
      localStorage.marker = marker;
      return cookieStore.set('visit', cookie);
    }, SECRETS);
    await page.reload();
  });
  await expect.poll(story).toContain('closed idle');
  expect(isAlive(latest('closed').pid)).toBe(false);
  await expectPlayable(latest('saved').archivePath);

  const { page, ended } = await host.takeOver();
  await expectMode(page, 'headed');
  expect(page.url()).toBe(url);
  expect(await readState(page)).toEqual({
    cookie: `visit=${SECRETS.cookie}`,
    marker: SECRETS.marker,
  });
  await page.evaluate((login) => cookieStore.set('login', login), SECRETS.login);
  await page.waitForFunction((waitMs) => performance.now() > waitMs, {}, IDLE_MS + 500);
  await page.close();
  await ended;

  await host.run(async (next) => {
    await expectMode(next, 'headless');
    expect(await next.browser().pages()).toEqual([next]);
    await next.goto(url);
    await waitUntilStored(next);
    expect(await readState(next)).toEqual({
      cookie: `visit=${SECRETS.cookie}; login=${SECRETS.login}`,
      marker: SECRETS.marker,
    });
  });
  await host.close();

  expect(story()).toEqual([
    ...['retired', 'launched headless', 'recovered', 'recording', 'saved idle', 'closed idle'],
    ...['launched headed', 'recording', 'saved lost', 'closed lost'],
    ...['launched headless', 'recording', 'saved close', 'closed close'],
  ]);
  for (const { archivePath } of events.filter((event) => event.archivePath)) {
    evidence.keep(archivePath);
    const { dir, entries } = await expectPlayable(archivePath);
    for (const entry of entries) {
      const text = await readFile(join(dir, entry), 'latin1');
      expect(
        Object.values(SECRETS).filter((secret) => text.includes(secret)),
        entry,
      ).toEqual([]);
    }
  }
  evidence.log('passed');
});
