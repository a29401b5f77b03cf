import { existsSync } from 'node:fs';
import { findOnPath } from './system.ts';

export const CHROMIUM_SETTING = 'AFTERIMAGE_CHROMIUM';

/** Branded Chrome is not looked for: it ignores `--load-extension`. */
export function findChromium(): string | undefined {
  const named = process.env[CHROMIUM_SETTING];
  if (!named) return findOnPath('chromium') ?? findOnPath('chromium-browser');
  const path = existsSync(named) ? named : findOnPath(named);
  if (!path) throw new Error(`${CHROMIUM_SETTING} names "${named}", which does not exist.`);
  return path;
}

export function missingChromiumError(): Error {
  return new Error(
    'No Chromium was found. Run `sudo apt-get install chromium`, or run ' +
      `\`npx @puppeteer/browsers install chrome@stable\` and set ${CHROMIUM_SETTING} to the path it prints.`,
  );
}
