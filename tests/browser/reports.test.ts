import { readFile, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import JSZip from 'jszip';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { MAX_ZIP_BYTES } from '../../persistence/archive/unzip.ts';
import { extensionUrl } from '../../scripts/host/extension.ts';
import { isContent } from '../../scripts/host/targets.ts';
import { waitFor } from '../../scripts/host/wait.ts';
import { Rig } from '../../scripts/rig/rig.ts';
import { sampleReport } from '../support/sample-report.ts';
import { seriousViolations } from './support/axe.ts';
import { drop, hasVideo, openReportsPage } from './support/reports-page.ts';
import { sampleMedia } from './support/sample-media.ts';
import { noticeTopics, runIn } from './support/targets.ts';
import { clickText, replayedText, saveZip, textOf, textsOf } from './support/viewer.ts';

let rig: Rig;
let media: Awaited<ReturnType<typeof sampleMedia>>;

beforeAll(async () => {
  rig = await Rig.start({ routes: { '/cart': '<title>Your cart</title><h1>Cart</h1>' } });
  media = await sampleMedia(rig.dir);
});
afterAll(() => rig?.close());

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

  const page = await openReportsPage(rig, `#${reportId}`);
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
  const page = await openReportsPage(rig);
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
  const page = await openReportsPage(rig);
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

test("the popup's links lead to the report just saved, and to the list", async () => {
  async function follow(popup, text) {
    const earlier = new Set(rig.browser.targets());
    const href = await popup.$eval(`a::-p-text(${text})`, (link) => link.href);
    // The new tab closes the popup, so the click must not be waited for.
    await popup.$eval(`a::-p-text(${text})`, (link) => void setTimeout(() => link.click()));
    const target = await rig.browser.waitForTarget(
      (t) => isContent(t) && !earlier.has(t) && t.url() === href,
    );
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
