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
import { Rig } from '../rig/rig.ts';
import { ensureChromium } from '../setup/chromium.ts';

const ROW_COUNT = Number(process.argv[2] ?? 50_000);
const RUNS = 5;
const SCROLLED_FRAMES = 120;

/** Gives a real report five minutes of rows, every third a request. */
function withLongLog(contents: ArchiveContents): ArchiveContents {
  const endMs = Date.parse(contents.meta.savedAt);
  const events: PageEvent[] = [];
  const requests: RequestRecord[] = [];
  for (let index = 0; index < ROW_COUNT; index++) {
    const timeMs = Math.round(endMs - 300_000 * (1 - index / ROW_COUNT));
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

async function msUntilRowsArePainted(page: Page, open: () => Promise<unknown>): Promise<number> {
  const startMs = performance.now();
  await open();
  await page.waitForFunction(() => document.querySelector('.row'));
  await page.evaluate(
    () => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))),
  );
  return performance.now() - startMs;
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

async function report(what: string, measure: (page: Page) => Promise<number>): Promise<void> {
  const values: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    const page = await rig.browser.newPage();
    values.push(Math.round(await measure(page)));
    await page.close();
  }
  values.sort((a, b) => a - b);
  console.log(`${what}: median ${values[RUNS >> 1]}, from ${values[0]} to ${values.at(-1)}`);
}

ensureChromium();
const rig = await Rig.start();
try {
  await rig.record();
  await rig.waitForFootage(2);
  const saved = await readArchive(new Blob([await readFile(await rig.client.save())]));
  await rig.client.ask({ type: 'STOP_RECORDING' });
  await rig.page.goto('about:blank');

  const template = await readFile(join(EXTENSION_DIR, 'report-template.html'), 'utf8');
  const zipPath = join(rig.dir, 'long.zip');
  await writeFile(zipPath, (await writeArchive(withLongLog(saved), template)).stream());
  const pageUrl = pathToFileURL(join((await unzip(zipPath)).dir, 'report.html')).href;
  const openPage = (page: Page): Promise<number> =>
    msUntilRowsArePainted(page, () => page.goto(pageUrl));

  console.log(`${ROW_COUNT} rows, ${RUNS} runs`);
  await report('Opening report.html, ms', openPage);
  await report('Opening the zip on the reports page, ms', async (page) => {
    await page.goto(extensionUrl('reports.html'));
    const picker = await page.waitForSelector('input[type=file]');
    return msUntilRowsArePainted(page, async () => picker?.uploadFile(zipPath));
  });
  await report('Scrolling, frames a second', async (page) => {
    await openPage(page);
    return framesPerSecond(page);
  });
} finally {
  await rig.close();
}
