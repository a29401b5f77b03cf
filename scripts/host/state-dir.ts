import { randomUUID } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { isAlive, startTimeOf } from './processes.ts';

const CLAIMS = 'hosts';

export interface StateDir {
  profileDir: string;
  release(): void;
}

export const isStateDir = (path: string): boolean => existsSync(join(path, CLAIMS));

/** A pid alone could have passed to another process, as it does at each start of a container. */
const identityOf = (pid: number): string => `${pid}_${startTimeOf(pid).replace(/\W/g, '')}_`;

/**
 * Each host writes a claim of its own and then looks for others, so two that start together cannot
 * both win, and a dead host's claim is cleared without a race. It is synchronous so that hosts in
 * one process take turns.
 */
export function claimStateDir(path: string): StateDir {
  const claimsDir = join(path, CLAIMS);
  const profileDir = join(path, 'profile');
  const ownDirs = [claimsDir, profileDir];
  for (const folder of ownDirs) mkdirSync(folder, { recursive: true, mode: 0o700 });
  chmodSync(profileDir, 0o700);
  // A folder that holds other things, such as /tmp, is not ours to close.
  if (readdirSync(path).length === ownDirs.length) chmodSync(path, 0o700);

  const ownClaim = identityOf(process.pid) + randomUUID();
  const remove = (claim: string): void => rmSync(join(claimsDir, claim), { force: true });
  writeFileSync(join(claimsDir, ownClaim), '', { mode: 0o600 });
  for (const claim of readdirSync(claimsDir)) {
    const pid = Number(/^(\d+)_/.exec(claim)?.[1]);
    if (!pid || claim === ownClaim) continue;
    if (isAlive(pid) && claim.startsWith(identityOf(pid))) {
      remove(ownClaim);
      throw new Error(
        `The stateDir ${path} is in use by a live host (process ${pid}). Close that host, or use another stateDir.`,
      );
    }
    remove(claim);
  }
  return { profileDir: realpathSync(profileDir), release: () => remove(ownClaim) };
}
