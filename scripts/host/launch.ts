import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { type Browser, launch } from 'puppeteer-core';
import { isRoot } from '../setup/programs.ts';
import { findChromium, missingChromiumError } from './chromium.ts';
import { EXTENSION_DIR, EXTENSION_ID } from './extension.ts';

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
}

/** Puppeteer's defaults that would make the browser behave unlike a person's. */
const UNREALISTIC_FLAGS = [
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  '--disable-dev-shm-usage',
];

/** Downloads are steered by preference: steering them over CDP would void their file names. */
async function writePreferences(profileDir: string, downloadsDir: string): Promise<void> {
  const folder = join(profileDir, 'Default');
  const path = join(folder, 'Preferences');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const stored = await readFile(path, 'utf8').then(JSON.parse, () => ({}));
  const preferences = {
    ...stored,
    download: { default_directory: downloadsDir, prompt_for_download: false },
    extensions: {
      ...stored.extensions,
      pinned_extensions: [EXTENSION_ID],
      ui: { developer_mode: true },
    },
    // Else a killed browser comes back with an offer to restore its pages.
    profile: { ...stored.profile, exit_type: 'Normal' },
  };
  await writeFile(path, JSON.stringify(preferences), { mode: 0o600 });
}

/** The one place that starts Chromium. */
export async function launchBrowser(options: LaunchOptions): Promise<Browser> {
  const { headless = true, extensionDirs = [EXTENSION_DIR], args = [], display } = options;
  const executablePath = options.executablePath ?? findChromium();
  if (!executablePath) throw missingChromiumError();

  const downloadsDir = resolve(options.downloadsDir);
  await mkdir(downloadsDir, { recursive: true });
  await writePreferences(options.profileDir, downloadsDir);
  return launch({
    executablePath,
    headless,
    userDataDir: resolve(options.profileDir),
    pipe: true,
    enableExtensions: true,
    defaultViewport: null,
    ignoreDefaultArgs: UNREALISTIC_FLAGS,
    env: display ? { ...process.env, DISPLAY: display } : process.env,
    args: [
      `--load-extension=${extensionDirs.join(',')}`,
      '--disable-component-update',
      '--window-size=1280,860',
      ...(isRoot() ? ['--no-sandbox'] : []),
      ...args,
    ],
  });
}
