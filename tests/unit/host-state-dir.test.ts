import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { createBrowserHost, type HostOptions } from '../../scripts/host/index.ts';
import { isAlive } from '../../scripts/host/processes.ts';
import { retireStaleBrowser } from '../../scripts/host/stale.ts';

let folder: string;
let options: HostOptions;
beforeEach(() => {
  folder = realpathSync(mkdtempSync(join(tmpdir(), 'afterimage state ')));
  options = { stateDir: join(folder, 'state'), reportsDir: join(folder, 'reports') };
  return () => rmSync(folder, { recursive: true });
});

describe('a stateDir', () => {
  test('becomes readable by its owner alone, even if it was there before', async () => {
    mkdirSync(options.stateDir, { mode: 0o755 });
    await createBrowserHost(options);
    expect(statSync(options.stateDir).mode & 0o777).toBe(0o700);
  });

  test('that holds other files keeps its mode, and only the profile is closed', async () => {
    chmodSync(folder, 0o755);
    await createBrowserHost({ ...options, stateDir: folder });
    expect(statSync(folder).mode & 0o777).toBe(0o755);
    expect(statSync(join(folder, 'profile')).mode & 0o777).toBe(0o700);
  });

  test('is refused, by any name, until its live host closes', async () => {
    const host = await createBrowserHost(options);
    const alias = { ...options, stateDir: join(folder, 'alias') };
    symlinkSync(options.stateDir, alias.stateDir);
    await expect(createBrowserHost(alias)).rejects.toThrow(`live host (process ${process.pid})`);
    await host.close();
    await expect(createBrowserHost(alias)).resolves.toBeDefined();
  });

  test('goes to exactly one of several hosts that start together', async () => {
    const outcomes = await Promise.allSettled([1, 2, 3].map(() => createBrowserHost(options)));
    expect(outcomes.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
  });

  test('is taken from a dead host whose pid has passed to a live process', async () => {
    const claims = join(options.stateDir, 'hosts');
    mkdirSync(claims, { recursive: true });
    writeFileSync(join(claims, `${process.pid}_0_earlier`), '');
    await (await createBrowserHost(options)).close();
    expect(readdirSync(claims)).toEqual([]);
  });
});

describe('a locked profile', () => {
  /** Starts a stand-in for a browser on `profileDir`, and locks `folder` in its name. */
  async function lockWith(profileDir, script = '') {
    const program = `${script}; setInterval(() => {}, 1000); console.log()`;
    const flags = [`--user-data-dir=${profileDir}`, '--no-first-run'];
    const child = spawn(process.execPath, ['-e', program, '--', ...flags]);
    onTestFinished(() => void child.kill('SIGKILL'));
    await once(child.stdout, 'data');
    symlinkSync(`${hostname()}-${child.pid}`, join(folder, 'SingletonLock'));
    return child.pid;
  }

  test('is freed of its browser, even one that ignores the request to exit', async () => {
    const pid = await lockWith(folder, `process.on('SIGTERM', () => {})`);
    expect(await retireStaleBrowser(folder)).toBe(pid);
    expect(isAlive(pid)).toBe(false);
  });

  test('is freed of its browser where the path looks like it holds a flag', async () => {
    const profileDir = join(folder, 'Drive - Work');
    mkdirSync(profileDir);
    const pid = await lockWith(profileDir);
    renameSync(join(folder, 'SingletonLock'), join(profileDir, 'SingletonLock'));
    expect(await retireStaleBrowser(profileDir)).toBe(pid);
  });

  test.each(['2', ' copy', ' - Copy', '/inner'])(
    'spares a process on "<profile>%s"',
    async (suffix) => {
      const pid = await lockWith(folder + suffix);
      expect(await retireStaleBrowser(folder)).toBeUndefined();
      expect(isAlive(pid)).toBe(true);
      expect(readdirSync(folder)).toEqual([]);
    },
  );

  test('is left alone where the process may or may not be on it', async () => {
    const pid = await lockWith('state/profile');
    await expect(retireStaleBrowser(folder)).rejects.toThrow(`process ${pid} may be using it`);
    expect(isAlive(pid)).toBe(true);
  });

  test('that cannot be freed stops the launch, with the reason', async () => {
    const events = [];
    const host = await createBrowserHost({ ...options, onEvent: (event) => events.push(event) });
    symlinkSync('elsewhere-12', join(options.stateDir, 'profile/SingletonLock'));
    await expect(host.run(() => {})).rejects.toThrow(/Not launching.*"elsewhere" has locked it/);
    expect(events).toEqual([]);
  });
});

test.each([
  [{ stateDir: undefined }, /"stateDir".*required/],
  [{ reportsDir: '' }, /"reportsDir".*Expected a path/],
  [{ idleMs: '2000' }, /"idleMs".*Expected number/],
  [{ idleMs: Number.POSITIVE_INFINITY }, /"idleMs".*Infinity/],
  [{ idelMs: 5 }, /"idelMs".*no such option/],
  [{ settings: { windowSeconds: 5 } }, /"settings.windowSeconds".*does not take 5/],
])('the bad option %o is refused by name, before anything is written', async (bad, message) => {
  await expect(createBrowserHost({ ...options, ...bad })).rejects.toThrow(message);
  expect(readdirSync(folder)).toEqual([]);
});
