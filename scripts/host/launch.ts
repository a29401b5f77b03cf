import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { type Browser, launch } from 'puppeteer-core';
import { findChromium, missingChromiumError } from './chromium.ts';
import { EXTENSION_DIR, EXTENSION_ID } from './extension.ts';
import { isRoot } from './system.ts';

export interface LaunchOptions {
  profileDir: string;
  downloadsDir: string;
  /** Headless by default. */
  headless?: boolean;
  /** Unpacked extensions to load. Afterimage by default. */
  extensionDirs?: string[];
  executablePath?: string;
  /** The X display of a headed browser, where it is not the environment's. */
  display?: string;
  args?: string[];
  /** Session cookies outlive the browser, as the others do. */
  keepsSessionCookies?: boolean;
  /** False leaves SIGINT, SIGTERM and SIGHUP to the program. The browser exits when that does. */
  handlesSignals?: boolean;
  /** False hides requests from Puppeteer, for which each page would keep its responses. */
  watchesRequests?: boolean;
}

/** Puppeteer's defaults that would make the browser behave unlike a person's. */
const UNREALISTIC_FLAGS = [
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  '--disable-dev-shm-usage',
];

const CONTINUE_WHERE_LEFT_OFF = 1;

/** Downloads are steered by preference: steering them over CDP would void their file names. */
async function writePreferences(folder: string, options: LaunchOptions): Promise<void> {
  const path = join(folder, 'Preferences');
  const stored = await readFile(path, 'utf8')
    .then(JSON.parse)
    .catch(() => ({}));
  const preferences = {
    ...stored,
    download: { default_directory: resolve(options.downloadsDir), prompt_for_download: false },
    extensions: {
      ...stored.extensions,
      pinned_extensions: [EXTENSION_ID],
      ui: { developer_mode: true },
    },
    // Else a killed browser comes back with an offer to restore its pages.
    profile: { ...stored.profile, exit_type: 'Normal' },
    ...(options.keepsSessionCookies && {
      session: { restore_on_startup: CONTINUE_WHERE_LEFT_OFF },
    }),
  };
  await writeFile(path, JSON.stringify(preferences), { mode: 0o600 });
}

/** Chromium keeps session cookies only for a session that it restores, so it is given an empty one. */
async function forgetOpenTabs(folder: string): Promise<void> {
  const sessions = (await readdir(folder)).filter((name) => name.startsWith('Sessions'));
  await Promise.all(sessions.map((name) => rm(join(folder, name), { recursive: true })));
}

/** The one place that starts Chromium. */
export async function launchBrowser(options: LaunchOptions): Promise<Browser> {
  const { headless = true, extensionDirs = [EXTENSION_DIR], args = [], display } = options;
  const { keepsSessionCookies = false, handlesSignals = true, watchesRequests = true } = options;
  const executablePath = options.executablePath ?? findChromium();
  if (!executablePath) throw missingChromiumError();

  const userFolder = join(options.profileDir, 'Default');
  await mkdir(userFolder, { recursive: true, mode: 0o700 });
  await mkdir(options.downloadsDir, { recursive: true });
  await writePreferences(userFolder, options);
  if (keepsSessionCookies) await forgetOpenTabs(userFolder);
  return launch({
    executablePath,
    headless,
    userDataDir: resolve(options.profileDir),
    pipe: true,
    handleSIGINT: handlesSignals,
    handleSIGTERM: handlesSignals,
    handleSIGHUP: handlesSignals,
    enableExtensions: true,
    networkEnabled: watchesRequests,
    defaultViewport: null,
    ignoreDefaultArgs: UNREALISTIC_FLAGS,
    env: display ? { ...process.env, DISPLAY: display } : process.env,
    args: [
      `--load-extension=${extensionDirs.join(',')}`,
      '--disable-component-update',
      '--window-size=1280,860',
      ...(isRoot() ? ['--no-sandbox'] : []),
      // macOS and Windows reset that preference when another program has written it.
      ...(keepsSessionCookies ? ['--restore-last-session'] : []),
      ...args,
    ],
  });
}
