import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../scripts/host/launch.ts';
import { unzip } from '../../scripts/rig/archive.ts';
import { line, longLog, replay, sampleReport } from '../support/sample-report.ts';
import { seriousViolations } from './support/axe.ts';
import { sampleMedia } from './support/sample-media.ts';
import {
  clickText,
  pasted,
  replayedText,
  saveZip,
  textOf,
  textsOf,
  videoTime,
} from './support/viewer.ts';

const dir = await mkdtemp(join(tmpdir(), 'afterimage-viewer-'));
const media = await sampleMedia(dir);
let browser: Awaited<ReturnType<typeof launchBrowser>>;

beforeAll(async () => {
  // Whoever gets the zip has no extension.
  browser = await launchBrowser({
    profileDir: join(dir, 'profile'),
    downloadsDir: dir,
    extensionDirs: [],
  });
});
afterAll(async () => {
  await browser?.close();
  await rm(dir, { recursive: true, force: true });
});

async function open(changes = {}, metaChanges = {}, missing = []) {
  const unzipped = await unzip(
    await saveZip(sampleReport({ ...media, ...changes }, metaChanges), dir),
  );
  for (const path of missing) await rm(join(unzipped.dir, path), { recursive: true });
  const page = await browser.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(pathToFileURL(join(unzipped.dir, 'report.html')).href);
  await page.waitForSelector('.viewer');
  return { page, folder: unzipped.dir };
}

test('the first screen shows the video, the errors and every row in order', async () => {
  const { page } = await open(
    {},
    { description: 'Paying fails.', warnings: ['The page was frozen.'] },
  );
  await page.waitForFunction(() => document.querySelector('video').videoWidth === 640);
  expect(await textsOf(page, '.errors .text')).toEqual([
    'POST /api/orders',
    'Uncaught TypeError: order is undefined',
  ]);
  expect(await (await page.$('.errors')).isIntersectingViewport({ threshold: 1 })).toBe(true);
  expect((await textsOf(page, '.row .time')).join(' ')).toBe(
    '-0:12.0 0:00.5 0:01.0 0:03.2 0:03.6 0:04.0 0:05.2 0:07.5',
  );
  for (const [mark, count] of [
    ['.mark.error', 2],
    ['.mark.step', 2],
    ['.band.gap', 1],
  ]) {
    expect(await page.$$(`.timeline ${mark}`)).toHaveLength(count);
  }
  expect(await textOf(page, '.notes')).toMatch(/Paying fails.*The page was frozen/s);
  expect(await seriousViolations(page)).toEqual([]);
});

test('a row seeks, and playing follows the rows to the end', async () => {
  const { page } = await open();
  await clickText(page, '.row', 'Pay now');
  await expect.poll(() => videoTime(page)).toBeCloseTo(3.2);
  await page.select('.controls select', '4');
  await page.click('[aria-label=Play]');
  await expect.poll(() => textOf(page, '.clock .now')).toBe('0:08.0');
  expect(await textOf(page, '.row.current .text')).toBe('Click link "Help"');
  expect(await page.$eval('video', (video) => video.playbackRate)).toBe(4);
  await page.waitForSelector('[aria-label=Play]');
});

test('the keyboard jumps, walks the rows and plays', async () => {
  const { page } = await open();
  await page.waitForFunction(() => document.querySelector('video').readyState > 1);
  for (const [key, seconds] of [
    ['ArrowRight', 5],
    ['e', 5.2],
    ['e', 4],
    ['ArrowUp', 3.6],
    ['ArrowLeft', 0],
  ]) {
    await page.keyboard.press(key);
    await expect.poll(() => videoTime(page), { message: key }).toBeCloseTo(seconds);
  }
  await page.keyboard.press('Space');
  await expect.poll(() => videoTime(page)).toBeGreaterThan(0);
});

test('each frame step shows another frame, however long a frame holds', async () => {
  const { page } = await open();
  await page.waitForFunction(() => document.querySelector('video').readyState > 1);
  await page.$eval('video', (video) => {
    const watch = (_, frame) => {
      video.dataset.shown = frame.mediaTime;
      video.requestVideoFrameCallback(watch);
    };
    video.requestVideoFrameCallback(watch);
  });
  const shown = () => page.$eval('video', (video) => Number(video.dataset.shown));
  await clickText(page, '.row', 'Pay now');
  await expect.poll(shown).toBeGreaterThan(3);
  // The sample has ten frames a second, and none between 1.9 and 3 s.
  for (let seconds = await shown(); seconds > 2;) {
    seconds -= seconds > 3.05 ? 0.1 : 1.1;
    await page.keyboard.press(',');
    await expect.poll(shown).toBeCloseTo(seconds);
  }
  await page.keyboard.press('.');
  await expect.poll(shown).toBeGreaterThan(2.95);
  await page.waitForSelector('[aria-label=Play]');
  expect(await videoTime(page)).toBeLessThan(5);
});

test('filters and search narrow the list, and search looks into the details', async () => {
  const { page } = await open();
  const shown = () => textsOf(page, '.row .text');
  await clickText(page, '.filters button', 'Network');
  await expect.poll(shown).toEqual(['GET /api/cart?page=2', 'POST /api/orders']);
  await page.keyboard.press('/');
  await page.keyboard.type('REQ-7731 ');
  await expect.poll(shown).toEqual(['POST /api/orders']);
  await clickText(page, '.filters button', 'Steps');
  await expect.poll(() => textOf(page, '.no-rows')).toBe('No row matches.');
});

test('details show a stack or a request, and cURL and Markdown are copied', async () => {
  const { page, folder } = await open();
  await clickText(page, '.errors button', 'TypeError');
  await expect.poll(() => textOf(page, '.stack')).toContain('at showReceipt');
  await clickText(page, '.errors button', '/api/orders');
  await expect.poll(() => textOf(page, '.details')).toMatch(/500 Internal Server Error.*req-7731/s);
  expect(await seriousViolations(page)).toEqual([]);

  await clickText(page, 'button', 'Copy as cURL');
  await page.waitForSelector('.details ::-p-text(Copied)');
  expect(await pasted(page)).toContain("--url 'https://shop.test/api/orders' \\\n  -X 'POST'");
  await clickText(page, 'button', 'Copy as Markdown');
  await page.waitForSelector('.header ::-p-text(Copied)');
  expect(await pasted(page)).toBe(await readFile(join(folder, 'report.md'), 'utf8'));
});

test('the replay shows the same moment as the video, and reaches back before it', async () => {
  const { page } = await open();
  const heading = () => replayedText(page, 'h1');
  await clickText(page, '.row', 'about to expire');
  await clickText(page, '.segments button', 'DOM replay');
  await expect.poll(heading).toBe('Paying');
  await page.keyboard.press('v');
  await expect.poll(() => videoTime(page)).toBeCloseTo(3.6);

  await clickText(page, '.row', 'Click link "Cart"');
  await expect.poll(heading).toBe('Cart');
  expect(await textOf(page, '.clock .now')).toBe('-0:12.0');
  expect(await seriousViolations(page)).toEqual([]);
  await clickText(page, '.row', '/api/orders');
  await expect.poll(heading).toBe('Paying');
  await page.click('[aria-label=Play]');
  await expect.poll(heading).toBe('Sorry');
});

test('recorded text and DOM run no script and reach neither the network nor a file', async () => {
  let connections = 0;
  const server = createServer((socket) => {
    connections++;
    socket.destroy();
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  const script = 'top.hasRun = true';
  const markup = `</script><!--<script><img src="${url}" onerror="${script}">`;
  const elements = [
    ['script', {}, script],
    ['img', { src: url, onerror: script }],
    ['img', { id: 'local', srcset: pathToFileURL(join(dir, 'sample.png')).href }],
    ['link', { rel: 'stylesheet', href: url }],
    ['link', { rel: 'preconnect', href: url }],
    ['style', {}, `@import "${url}"; h1 { background: url(${url}) }`],
    ['iframe', { src: url }],
    ['iframe', { srcdoc: `<link rel="preconnect" href="${url}"><script>${script}</script>` }],
    ['video', { src: url, poster: url }],
    ['meta', { 'http-equiv': 'refresh', content: `0;url=${url}` }],
  ];
  const { page } = await open(
    { events: [line(100, markup)], replays: [replay(elements)] },
    { title: markup },
  );
  expect(await textOf(page, 'h1')).toBe(markup);
  await clickText(page, '.row', 'onerror');
  await expect.poll(() => textOf(page, '.full-text')).toBe(markup);

  // Playing gives whatever would load a second in which to do it.
  await clickText(page, '.row', '/api/orders');
  await page.keyboard.press('v');
  await expect.poll(() => replayedText(page, 'h1')).toBe('Paying');
  await page.click('[aria-label=Play]');
  await expect.poll(() => replayedText(page, 'h1')).toBe('Sorry');
  const outcome = await page.evaluate(
    async (target) => ({
      hasRun: 'hasRun' in window,
      localWidth: frames[0].frames[0].document.querySelector('#local').naturalWidth,
      fetched: await fetch(target).catch(() => 'refused'),
    }),
    url,
  );
  expect({ ...outcome, connections }).toEqual({
    hasRun: false,
    localWidth: 0,
    fetched: 'refused',
    connections: 0,
  });
});

test('opened from inside the zip, it says to unzip first and still lists the rows', async () => {
  const { page } = await open({}, {}, ['video', 'logs', 'rrweb', 'meta.json', 'screenshot.png']);
  await expect.poll(() => textOf(page, '.stage h2')).toBe('Unzip the report first');
  expect(await page.$$('.row')).toHaveLength(8);
});

test('a browser that cannot play AV1 is told so', async () => {
  const { page } = await open({}, { video: { ...sampleReport().meta.video, codec: 'av1' } });
  await page.evaluateOnNewDocument('HTMLMediaElement.prototype.canPlayType = () => ""');
  await page.reload();
  await expect.poll(() => textOf(page, '.stage h2')).toBe('This browser cannot play the video');
});

test('a report with no picture and no rows says so', async () => {
  const nothing = {
    events: [],
    requests: [],
    replays: [],
    video: undefined,
    screenshot: undefined,
  };
  const { page } = await open(nothing, { video: null });
  expect(await textOf(page, '.stage h2')).toBe('No picture');
  expect(await textOf(page, '.no-rows')).toContain('No steps');
});

test('of 50,000 rows only those in sight are drawn, and the last can be reached', async () => {
  const { page } = await open(longLog(50_000));
  await page.$eval('.rows', (list) => list.scrollTo(0, list.scrollHeight));
  await expect.poll(() => textsOf(page, '.row .text')).toContain('line 49999 of a long log');
  expect((await page.$$('.row')).length).toBeLessThan(100);
});
