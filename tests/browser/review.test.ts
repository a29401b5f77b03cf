import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { unzip } from '../../scripts/rig/archive.ts';
import { probe } from '../../scripts/rig/ffmpeg.ts';
import { Rig } from '../../scripts/rig/rig.ts';
import { line, replay, request, sampleReport, step } from '../support/sample-report.ts';
import { seriousViolations } from './support/axe.ts';
import { drop, openReportsPage } from './support/reports-page.ts';
import { colorsByFrame, sampleMedia } from './support/sample-media.ts';
import { clickText, pasted, saveZip, textOf } from './support/viewer.ts';

let rig: Rig;
let media: Awaited<ReturnType<typeof sampleMedia>>;

beforeAll(async () => {
  rig = await Rig.start();
  media = await sampleMedia(rig.dir);
});
afterAll(() => rig?.close());

async function review(contents) {
  const page = await openReportsPage(rig);
  await drop(page, await saveZip(contents, rig.dir));
  await clickText(page, 'button', 'Review and share');
  await page.waitForSelector('.cover-layer');
  return page;
}

async function exported(page) {
  const before = await rig.zips();
  await clickText(page, 'button', 'Export zip');
  await page.waitForSelector('.exported, .export-failed');
  expect(await textOf(page, '.exported, .export-failed')).toBe('Exported sample_reviewed.zip');
  await expect.poll(() => rig.zips()).toHaveLength(before.length + 1);
  return unzip(await rig.client.downloaded('sample_reviewed.zip'));
}

/** Drags from a fifth to just past half of the picture, which is around the magenta box. */
async function coverTheBox(page) {
  const { x, y, width, height } = await (await page.$('.cover-layer')).boundingBox();
  await page.mouse.move(x + width * 0.2, y + height * 0.2);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.55, y + height * 0.55, { steps: 3 });
  await page.mouse.up();
  await page.waitForSelector('[aria-label="Cover 1"]');
}

const codecsOf = async (path) => (await probe(path)).streams.map((stream) => stream.codec_name);

test('what is trimmed, covered or removed is in no frame and no file of the export', async () => {
  const privateUrl = 'https://shop.test/people/PRIVATE-url';
  const contents = sampleReport({ ...media, replays: [replay([['p', {}, 'PRIVATE-dom']])] });
  contents.events.push(
    step(700, 'Click link "PRIVATE-early"'),
    line(4200, 'PRIVATE-line', { level: 'error' }),
    line(4300, 'harmless', { url: privateUrl }),
  );
  contents.requests.push(request(4100, privateUrl, { status: 404 }));
  const original = await colorsByFrame(join(rig.dir, 'sample.webm'));
  expect(original.every((colors) => colors.includes('magenta'))).toBe(true);
  expect([original[0], original.at(-1)].join()).toMatch(/red.*yellow/);

  const page = await review(contents);
  await page.type('[name=title]', 'Paying fails');
  await page.type('[name=description]', 'I paid, and got no receipt.');
  await page.locator('::-p-aria(Start[role="spinbutton"])').fill('2.4');
  await page.locator('::-p-aria(End[role="spinbutton"])').fill('6.5');
  await coverTheBox(page);
  await clickText(page, '.row', 'PRIVATE-line');
  await page.keyboard.press('Delete');
  await page.type('[type=search]', '404');
  await clickText(page, 'button', 'Remove 1 shown');
  await expect.poll(() => textOf(page, '.consequences')).toContain('DOM replay is left out');
  expect(await seriousViolations(page)).toEqual([]);
  await clickText(page, 'button', 'Copy as Markdown');
  await page.waitForSelector('.header ::-p-text(Copied)');
  const markdown = await pasted(page);
  const { dir, entries, meta, videoPath } = await exported(page);

  for (const entry of entries) {
    expect((await readFile(join(dir, entry))).includes('PRIVATE'), entry).toBe(false);
  }
  expect(await readFile(join(dir, 'report.md'), 'utf8')).toBe(markdown);
  expect(markdown).toMatch(/Paying fails.*no receipt.*Pay now.*TypeError/s);
  // The frame that holds across the trim's start is kept, and the smaller frames are covered too.
  const frames = await colorsByFrame(videoPath);
  expect([...new Set(frames)]).toEqual(['black green', 'black blue']);
  expect(frames.filter((colors) => colors === 'black blue').length).toBeGreaterThanOrEqual(35);
  expect(await colorsByFrame(join(dir, 'screenshot.png'))).toEqual(['black blue']);
  expect(Number((await probe(videoPath)).format.duration)).toBeCloseTo(4.1, 1);
  expect(await codecsOf(videoPath)).toEqual(['vp8', 'opus']);
  expect(meta.video).toMatchObject({ startedAt: '2026-03-04T10:00:02.400Z', durationMs: 4100 });
});

test('parts are left out, and an untouched video is not encoded again', async () => {
  const page = await review(sampleReport(media));
  for (const part of ['screenshot', 'request']) await page.click(`[name=${part}]`);
  const { dir, entries, videoPath } = await exported(page);
  expect(entries).not.toContain('screenshot.png');
  expect(await readFile(join(dir, 'report.html'), 'utf8')).not.toContain('/api/orders');
  expect(await readFile(join(dir, 'rrweb/session.json'), 'utf8')).toContain('Paying');
  expect((await readFile(videoPath)).equals(Buffer.from(await media.video.arrayBuffer()))).toBe(
    true,
  );

  await page.click('[name=sound]');
  expect(await codecsOf((await exported(page)).videoPath)).toEqual(['vp8']);
});

test('an export shows its progress, and can be cancelled and run again', async () => {
  const page = await review(sampleReport(media));
  await clickText(page, 'button', 'Add a cover');
  const before = await rig.zips();
  // From within the page, as a short export could end before a click from outside arrived.
  const progress = await page.evaluate(async () => {
    document.querySelector('.review-footer .primary').click();
    await new Promise((begun) => {
      const check = () => document.querySelector('progress')?.value > 0 && begun();
      new MutationObserver(check).observe(document.body, { subtree: true, attributes: true });
    });
    const { value } = document.querySelector('progress');
    document.querySelector('.exporting button').click();
    return value;
  });
  expect(progress).toBeLessThan(1);
  await page.waitForSelector('.review-footer .primary');
  expect(await page.$('.exported, .export-failed')).toBeNull();
  await exported(page);
  expect(await rig.zips()).toHaveLength(before.length + 1);
});

test('in a report with no video, the screenshot is covered', async () => {
  const page = await review(
    sampleReport({ ...media, video: undefined, replays: [] }, { video: null }),
  );
  await coverTheBox(page);
  const { dir } = await exported(page);
  expect(await colorsByFrame(join(dir, 'screenshot.png'))).toEqual(['black yellow']);
});
