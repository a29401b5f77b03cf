import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { waitFor } from './wait.ts';

const GRACE_MS = 3000;
/** Small containers have no `ps`, and only Linux has `/proc`. */
const HAS_PROC = process.platform === 'linux';

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** The fields after the program's name, which may itself hold spaces. */
const statOf = (pid: number): string[] =>
  readProc(pid, 'stat')
    .replace(/^.*\) /s, '')
    .split(' ');

/** Empty on Windows, which has no `ps`. */
const askPs = (pid: number, column: string): string =>
  spawnSync('ps', ['-ww', '-o', `${column}=`, '-p', String(pid)], {
    encoding: 'utf8',
    env: { PATH: process.env.PATH, LC_ALL: 'en_US.UTF-8', TZ: 'UTC' },
  }).stdout?.trim() ?? '';

/** The program and its arguments, joined by spaces. Empty once the process has gone. */
export const commandLineOf = (pid: number): string =>
  HAS_PROC ? readProc(pid, 'cmdline').replaceAll('\0', ' ').trim() : askPs(pid, 'command');

/** Good only for comparing: it tells a process from a later one with the same pid. */
export const startTimeOf = (pid: number): string =>
  HAS_PROC ? (statOf(pid)[19] ?? '') : askPs(pid, 'lstart');

/** Says whether there was a process to receive it. */
function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ESRCH') return false;
    if (code === 'EPERM' && name === 0) return true;
    throw new Error(`The process ${Math.abs(pid)} could not be ended: ${code}.`, { cause: error });
  }
}

/** A process that has exited but was never reaped counts as dead. */
export const isAlive = (pid: number): boolean =>
  signal(pid, 0) && !(HAS_PROC && statOf(pid)[0] === 'Z');

/** Asks first, so that a browser can write out its profile. Resolves once the process has gone. */
export async function endProcess(pid: number): Promise<void> {
  const startTime = startTimeOf(pid);
  const hasGone = (): boolean => !isAlive(pid) || startTimeOf(pid) !== startTime;
  const exit = (): Promise<boolean> => waitFor(`the process ${pid} to exit`, hasGone, GRACE_MS);
  signal(pid, 'SIGTERM');
  await exit().catch(() => {
    // A launched browser leads a process group, which holds its children.
    if (!signal(-pid, 'SIGKILL')) signal(pid, 'SIGKILL');
    return exit();
  });
}
