import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'puppeteer-core';
import type { ArchiveContents } from '../../persistence/archive/contents.ts';
import type { PageEvent } from '../../persistence/archive/events.ts';
import { type RequestRecord, toHarEntries } from '../../persistence/archive/har.ts';
import { readArchive } from '../../persistence/archive/read.ts';
import { writeArchive } from '../../persistence/archive/write.ts';
import { EXTENSION_DIR, extensionUrl } from '../host/extension.ts';
import { unzip } from '../rig/archive.ts';
import type { Rig } from '../rig/rig.ts';
import { type Figures, timed } from './figures.ts';

const SCROLLED_FRAMES = 120;

/** Gives a real report five minutes of rows, every third a request. */
function withLongLog(contents: ArchiveContents, rowCount: number): ArchiveContents {
  const endMs = Date.parse(contents.meta.savedAt);
  const events: PageEvent[] = [];
  const requests: RequestRecord[] = [];
  for (let index = 0; index < rowCount; index++) {
    const timeMs = Math.round(endMs - 300_000 * (1 - index / rowCount));
    const url = `https://shop.test/items/${index}`;
    if (index % 3 === 0) {
      const times = { timeMs, startMs: timeMs, endMs: timeMs + 40 };
      requests.push({ id: `${index}`, method: 'GET', url, type: 'script', status: 200, ...times });
    } else {
      const level = index % 100 === 1 ? 'error' : 'log';
      const time = new Date(timeMs).toISOString();
      events.push({ kind: 'console', level, time, url, text: `Rendered item ${index} in 4 ms` });
    }
  }
  return { ...contents, events, requests: toHarEntries(requests, endMs) };
}

async function rowsArePainted(page: Page): Promise<void> {
  await page.waitForFunction(() => document.querySelector('.row'));
  await page.evaluate(
    () => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))),
  );
}

/** Scrolls through the whole list, so that every frame draws new rows. */
const framesPerSecond = (page: Page): Promise<number> =>
  page.$eval(
    '.rows',
    async (list, frames) => {
      const startMs = performance.now();
      for (let frame = 0; frame < frames; frame++) {
        list.scrollTop = (list.scrollHeight * frame) / frames;
        await new Promise(requestAnimationFrame);
      }
      return (frames * 1000) / (performance.now() - startMs);
    },
    SCROLLED_FRAMES,
  );

/** Writes a copy of an archive with that many rows of log, and gives its path. */
export async function writeWithRows(zipPath: string, rowCount: number): Promise<string> {
  const saved = await readArchive(new Blob([await readFile(zipPath)]));
  const template = await readFile(join(EXTENSION_DIR, 'report-template.html'), 'utf8');
  const path = zipPath.replace(/\.zip$/, '-long.zip');
  await writeFile(path, (await writeArchive(withLongLog(saved, rowCount), template)).stream());
  return path;
}

/** A trim has the video encoded again, which is the dearest export. */
async function timeExport(page: Page, keptSeconds: number): Promise<number> {
  await page.locator('button::-p-text(Review and share)').click();
  await page.locator('::-p-aria(Start[role="spinbutton"])').fill('1');
  await page.locator('::-p-aria(End[role="spinbutton"])').fill(String(1 + keptSeconds));
  await page.locator('button::-p-text(Export zip)').click();
  return timed(() => page.waitForSelector('.exported', { timeout: 300_000 }));
}

export async function measureViewing(
  rig: Rig,
  zipPath: string,
  exportSeconds: number,
): Promise<Figures> {
  const pageUrl = pathToFileURL(join((await unzip(zipPath)).dir, 'report.html')).href;
  const page = await rig.browser.newPage();
  const openMs = await timed(() => page.goto(pageUrl).then(() => rowsArePainted(page)));
  const scrollRate = await framesPerSecond(page);

  await page.goto(extensionUrl('reports.html'));
  const picker = await page.waitForSelector('input[type=file]');
  const pickMs = await timed(async () =>
    picker?.uploadFile(zipPath).then(() => rowsArePainted(page)),
  );
  const exportMs = await timeExport(page, exportSeconds);
  await page.close();
  return {
    'viewer opens, ms': openMs,
    'viewer scrolls, frames a second': scrollRate,
    'reports page opens the zip, ms': pickMs,
    'review exports, ms': exportMs,
  };
}
