import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { waitFor } from '../host/wait.ts';
import { ensurePrograms } from '../setup/programs.ts';

export interface Display {
  /** Such as `:3`. */
  name: string;
  xdotool(...args: string[]): string;
  close(): void;
}

/** Starts a private X server with a window manager, without which no window gets key presses. */
export async function startDisplay(size = '1280x900'): Promise<Display> {
  ensurePrograms(['Xvfb', 'openbox', 'xdotool']);
  const server = spawn(
    'Xvfb',
    ['-displayfd', '3', '-screen', '0', `${size}x24`, '-nolisten', 'tcp'],
    {
      stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    },
  );
  const [number] = await once(server.stdio[3] as Readable, 'data');
  const name = `:${String(number).trim()}`;
  const env = { ...process.env, DISPLAY: name };
  const manager = spawn('openbox', { env, stdio: 'ignore' });
  const xdotool = (...args: string[]): string =>
    execFileSync('xdotool', args, { env, encoding: 'utf8', stdio: 'pipe', timeout: 10_000 });

  await waitFor('the window manager', async () => {
    try {
      return xdotool('get_num_desktops');
    } catch {
      return undefined;
    }
  });
  const close = (): void => {
    manager.kill();
    server.kill();
  };
  return { name, xdotool, close };
}
