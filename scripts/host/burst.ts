import type { Browser, Page } from 'puppeteer-core';
import type { Mode } from './api.ts';
import { launchBrowser } from './launch.ts';
import type { Options } from './options.ts';
import { endProcess } from './processes.ts';
import { Recorder } from './recorder.ts';
import { withDeadline } from './wait.ts';

const EXIT_DEADLINE_MS = 10_000;

/** One browser, from its launch to its exit. */
export interface Burst {
  readonly mode: Mode;
  readonly pid: number;
  readonly page: Page;
  readonly recorder: Recorder;
  /** Resolves when the browser has gone, or has no page left. */
  readonly deserted: Promise<void>;
  isConnected(): boolean;
  /** Whether work can go on in `page`. */
  isUsable(): boolean;
  /** Resolves once the process has exited. */
  close(): Promise<void>;
}

function whenDeserted(browser: Browser): Promise<void> {
  return new Promise((resolve) => {
    browser.once('disconnected', () => resolve());
    browser.on('targetdestroyed', () => {
      if (!browser.targets().some((target) => target.type() === 'page')) resolve();
    });
  });
}

const firstPageOf = async (browser: Browser): Promise<Page> =>
  (await browser.pages())[0] ?? browser.newPage();

export async function launchBurst(
  mode: Mode,
  profileDir: string,
  options: Options,
): Promise<Burst> {
  const { reportsDir, executablePath, display, args, settings } = options;
  const browser = await launchBrowser({
    profileDir,
    downloadsDir: reportsDir,
    headless: mode === 'headless',
    keepsSessionCookies: true,
    handlesSignals: false,
    executablePath,
    display,
    // Else the browser would exit with its last window, before the recording is saved.
    args: ['--keep-alive-for-test', ...args],
  });
  const pid = browser.process()?.pid as number;
  const deserted = whenDeserted(browser);
  // An orderly exit is what writes cookies and local storage to disk.
  const exit = (): Promise<void> =>
    withDeadline('the browser to close', browser.close(), EXIT_DEADLINE_MS).catch(() =>
      endProcess(pid),
    );

  const page = await firstPageOf(browser).catch(async (error: unknown) => {
    await exit();
    throw error;
  });
  let hasCrashed = false;
  page.once('error', () => {
    hasCrashed = true;
  });
  const recorder = new Recorder(page, settings);
  return {
    mode,
    pid,
    page,
    recorder,
    deserted,
    isConnected: () => browser.connected,
    isUsable: () => browser.connected && !page.isClosed() && !hasCrashed,
    close: () => recorder.settled().then(exit),
  };
}
