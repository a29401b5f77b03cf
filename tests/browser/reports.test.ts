import { readFile, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import JSZip from 'jszip';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { MAX_ZIP_BYTES } from '../../persistence/archive/unzip.ts';
import { extensionUrl } from '../../scripts/host/extension.ts';
import { waitFor } from '../../scripts/host/wait.ts';
import { unzip } from '../../scripts/rig/archive.ts';
import { probe } from '../../scripts/rig/ffmpeg.ts';
import { Rig } from '../../scripts/rig/rig.ts';
import { line, replay, request, sampleReport, step } from '../support/sample-report.ts';
import { seriousViolations } from './support/axe.ts';
import { colorsByFrame, sampleMedia } from './support/sample-media.ts';
import { noticeTopics, runIn } from './support/targets.ts';
import { clickText, pasted, replayedText, saveZip, textOf, textsOf } from './support/viewer.ts';

let rig: Rig;
let media: Awaited<ReturnType<typeof sampleMedia>>;

beforeAll(async () => {
  rig = await Rig.start({ routes: { '/cart': '<title>Your cart</title><h1>Cart</h1>' } });
  media = await sampleMedia(rig.dir);
});
afterAll(() => rig?.close());

async function openPage(hash = '') {
  const page = await rig.browser.newPage();
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') {
      console.error(await page.evaluate(() => document.body.textContent));
    }
    await page.close();
  });
  await page.goto(extensionUrl(`reports.html${hash}`));
  return page;
}

async function drop(page, path) {
  await page.waitForSelector('main');
  const session = await page.createCDPSession();
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
  }
}

const hasVideo = (page) => page.waitForFunction(() => document.querySelector('video')?.videoWidth);

test('saved and recovered reports are listed, opened, downloaded again and deleted', async () => {
  await rig.record('/cart');
  await rig.waitForFootage(1);
  const { reportId, filename } = await rig.client.ask({ type: 'SAVE_ARCHIVE' });
  await rig.client.downloaded(filename);
  await rig.client.save();
  // On another site the capture cannot start again, so the recorder's death interrupts it.
  await rig.page.goto(rig.site.otherUrl('/cart'));
  await rig.client.evaluate(() => chrome.offscreen.closeDocument());
  await rig.waitForState('interrupted');

  const page = await openPage(`#${reportId}`);
  await hasVideo(page);
  expect(await textOf(page, 'h1')).toBe('Your cart');
  await clickText(page, '.segments button', 'DOM replay');
  await expect.poll(() => replayedText(page, 'h1')).toBe('Cart');
  await page.click('[aria-label="All reports"]');
  const countShown = (images) => images.filter((image) => image.naturalWidth > 0).length;
  await expect.poll(() => page.$$eval('.thumbnail img', countShown)).toBe(3);
  const [recovered, saved] = await textsOf(page, '.card');
  expect(recovered).toContain('Recovered');
  expect(saved).toMatch(/Your cart.*\/cart.*\d s · [\d.]+ [kM]B.*0 errors$/);
  expect(await seriousViolations(page)).toEqual([]);

  await page.click('.card a');
  await hasVideo(page);
  expect(await textOf(page, 'h1')).toContain('Recovered');
  await page.goBack();
  const zipCount = (await rig.zips()).length;
  await page.locator('.card:last-child [aria-label="Download again"]').click();
  await expect.poll(() => rig.zips()).toHaveLength(zipCount + 1);

  await page.click('.card:last-child [aria-label=Delete]');
  await clickText(page, 'dialog .answers button', 'Delete');
  await expect.poll(() => page.$$('.card')).toHaveLength(2);
  await clickText(page, 'button', 'Delete all');
  await page.waitForSelector('dialog');
  expect(await seriousViolations(page)).toEqual([]);
  await clickText(page, 'dialog button', 'Cancel');
  await page.waitForSelector('dialog', { hidden: true });
  expect(await page.$$('.card')).toHaveLength(2);
  await clickText(page, 'button', 'Delete all');
  await clickText(page, 'dialog .answers button', 'Delete');
  await expect.poll(() => textOf(page, '.message h2')).toBe('No reports yet');

  await page.goto(extensionUrl(`reports.html#${reportId}`));
  await expect.poll(() => textOf(page, '[role=alert]')).toContain('no longer stored');
  await expect.poll(() => page.url()).toBe(extensionUrl('reports.html'));
});

test("a click on a save's notification opens its report", async () => {
  await rig.record('/cart');
  await rig.waitForFootage(1);
  const { reportId } = await rig.client.ask({ type: 'SAVE_ARCHIVE' });
  const topic = await waitFor('the notification', async () =>
    (await noticeTopics(rig)).find((topic) => topic.reportId === reportId),
  );
  // The notification is the system's window, so the click is raised as Chrome's event.
  const id = JSON.stringify(JSON.stringify(topic));
  await runIn(rig, 'background.js', `() => chrome.notifications.onClicked.dispatch(${id})`);
  const page = await (await rig.targetOf(`reports.html#${reportId}`)).asPage();
  await hasVideo(page);
  expect(await textOf(page, 'h1')).toBe('Your cart');
  await page.close();
  await rig.client.ask({ type: 'STOP_RECORDING' });
});

test('a zip made again on a Mac opens, and a foreign, newer or oversized one names its cause', async () => {
  const original = await JSZip.loadAsync(
    await readFile(await saveZip(sampleReport(media), rig.dir)),
  );
  const write = async (name, zip) => {
    await writeFile(join(rig.dir, name), await zip.generateAsync({ type: 'nodebuffer' }));
    return join(rig.dir, name);
  };
  const hugePath = await write('huge.zip', original);
  await truncate(hugePath, MAX_ZIP_BYTES + 1);
  const page = await openPage();
  for (const [path, cause] of [
    [await write('foreign.zip', new JSZip().file('a.txt', 'a')), 'not an Afterimage report'],
    [
      await write('newer.zip', new JSZip().file('meta.json', '{"formatVersion":99}')),
      'newer format',
    ],
    [hugePath, 'too large'],
  ]) {
    await drop(page, path);
    await expect.poll(() => textOf(page, '[role=alert]')).toContain(cause);
  }

  const again = new JSZip().file('__MACOSX/bug/._meta.json', 'fork');
  original.forEach((path, entry) => void again.file(`bug/${path}`, entry.async('uint8array')));
  await drop(page, await write('again.zip', again));
  await hasVideo(page);
  expect(await page.$('[role=alert]')).toBeNull();
});

test('a zip opens by drop or picker, and a truncated one is refused with its cause', async () => {
  const path = await saveZip(sampleReport(media), rig.dir);
  const cutPath = join(rig.dir, 'cut.zip');
  await writeFile(cutPath, (await readFile(path)).subarray(0, 5000));
  const page = await openPage();
  await drop(page, cutPath);
  await expect.poll(() => textOf(page, '[role=alert]')).toMatch(/cut.zip .* is truncated/);
  expect(await seriousViolations(page)).toEqual([]);

  const [chooser] = await Promise.all([
    page.waitForFileChooser(),
    clickText(page, 'button', 'Open a zip'),
  ]);
  await chooser.accept([path]);
  await hasVideo(page);
  expect(await page.$('[role=alert]')).toBeNull();
  await clickText(page, '.segments button', 'DOM replay');
  await expect.poll(() => replayedText(page, 'h1')).toBe('Cart');
  await page.goBack();
  await page.waitForSelector('.reports');
});

describe('review before sharing', () => {
  async function review(contents) {
    const page = await openPage();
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
});

test("the popup's links lead to the report just saved, and to the list", async () => {
  async function follow(popup, text) {
    const earlier = new Set(rig.browser.targets());
    const href = await popup.$eval(`a::-p-text(${text})`, (link) => link.href);
    // The new tab closes the popup, so the click must not be waited for.
    await popup.$eval(`a::-p-text(${text})`, (link) => void setTimeout(() => link.click()));
    const target = await rig.browser.waitForTarget((t) => !earlier.has(t) && t.url() === href);
    const page = await target.page();
    onTestFinished(() => page.close());
    await expect.poll(() => popup.isClosed()).toBe(true);
    return page;
  }
  await rig.page.bringToFront();
  await rig.record('/cart');
  await rig.waitForFootage(1);
  const popup = await rig.client.openPopup(rig.page);
  await popup.locator('#save').click();
  await popup.waitForSelector('.success');
  const report = await follow(popup, 'View');
  await hasVideo(report);
  expect(await textOf(report, 'h1')).toBe('Your cart');

  await rig.page.bringToFront();
  const reopened = await rig.client.openPopup(rig.page);
  await reopened.waitForSelector('.state.recording');
  const list = await follow(reopened, 'Reports');
  await expect.poll(() => textOf(list, '.card')).toContain('Your cart');
});
