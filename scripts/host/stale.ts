import { readlink, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { messageOf } from '../../persistence/errors.ts';
import { commandLineOf, endProcess, isAlive } from './processes.ts';

/** Chromium joins its arguments with spaces, so a path ends only where the next argument begins. */
const ARGUMENT_END = /^( --| [a-z]+:|$)/;

function usesProfile(pid: number, profileDir: string): boolean {
  const [, rest] = commandLineOf(pid).split(' --user-data-dir=');
  if (rest === undefined) return false;
  if (!isAbsolute(rest)) {
    throw new Error(`The process ${pid} may be using it, but no host started that one. Close it.`);
  }
  return rest.startsWith(profileDir) && ARGUMENT_END.test(rest.slice(profileDir.length));
}

async function retire(profileDir: string): Promise<number | undefined> {
  // Chromium's own lock is a link to "<machine>-<pid>".
  const lockPath = join(profileDir, 'SingletonLock');
  const lock = await readlink(lockPath).catch(() => '');
  const [, machine, digits] = /^(.*)-(\d+)$/.exec(lock) ?? [];
  if (!digits) return undefined;
  if (machine !== hostname()) {
    throw new Error(
      `The machine "${machine}" has locked it. If no browser runs there, delete ${lockPath}.`,
    );
  }

  const pid = Number(digits);
  const isOwn = isAlive(pid) && usesProfile(pid, profileDir);
  if (isOwn) await endProcess(pid);
  // Left in place, the lock would make Chromium itself kill whichever browser now has that pid.
  await rm(lockPath, { force: true });
  return isOwn ? pid : undefined;
}

/** Ends a browser that a dead host left on the profile, and gives its pid. */
export async function retireStaleBrowser(profileDir: string): Promise<number | undefined> {
  try {
    return await retire(profileDir);
  } catch (cause) {
    const why = messageOf(cause);
    throw new Error(`Not launching, as the profile ${profileDir} could not be freed. ${why}`, {
      cause,
    });
  }
}
