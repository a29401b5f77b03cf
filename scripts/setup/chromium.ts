import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { executablePath } from 'puppeteer';
import { CHROMIUM_SETTING, findChromium, missingChromiumError } from '../host/chromium.ts';
import { installWithApt } from './programs.ts';

/** Makes sure that the launcher, here and in child processes, will find a browser. */
export async function ensureChromium(): Promise<void> {
  if (findChromium()) return;
  const downloadedPath = await executablePath();
  if (!existsSync(downloadedPath)) {
    if (installWithApt(['chromium', 'fonts-liberation'])) return;
    try {
      // It uses our `yauzl` where there is no `unzip`, and our `proxy-agent` behind a proxy.
      execSync('npx puppeteer browsers install chrome', { stdio: ['ignore', 2, 2] });
    } catch {
      throw missingChromiumError();
    }
  }
  process.env[CHROMIUM_SETTING] = downloadedPath;
}
