import { execFileSync } from 'node:child_process';
import { findOnPath, isRoot } from '../host/system.ts';

function succeeds(program: string, args: string[]): boolean {
  try {
    // To stderr, which leaves stdout to the caller's result.
    execFileSync(program, args, { stdio: ['ignore', 2, 2] });
    return true;
  } catch {
    return false;
  }
}

/** Installs Debian packages where that needs no password, and says whether it did. */
export function installWithApt(packages: string[]): boolean {
  if (!findOnPath('apt-get')) return false;
  const apt = (...args: string[]): boolean => {
    const command = ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', '-y', ...args];
    return isRoot() ? succeeds('env', command) : succeeds('sudo', ['-n', 'env', ...command]);
  };
  return apt('update') && apt('install', '--no-install-recommends', ...packages);
}

const DEBIAN_PACKAGES = { ffmpeg: 'ffmpeg', Xvfb: 'xvfb', openbox: 'openbox', xdotool: 'xdotool' };

export function ensurePrograms(programs: (keyof typeof DEBIAN_PACKAGES)[]): void {
  const missing = programs.filter((name) => !findOnPath(name)).map((name) => DEBIAN_PACKAGES[name]);
  if (missing.length === 0 || installWithApt(missing)) return;
  const installer = process.platform === 'darwin' ? 'brew install' : 'sudo apt-get install';
  throw new Error(`Some programs are missing. Run: ${installer} ${missing.join(' ')}`);
}
