import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ElementHandle, Page } from 'puppeteer-core';
import { SHOP_ROUTES, walkThroughShop } from './demo/shop.ts';
import { extensionUrl } from './host/extension.ts';
import { unzip } from './rig/archive.ts';
import { Rig } from './rig/rig.ts';
import { ensureChromium } from './setup/chromium.ts';

const IMAGES_DIR = 'docs/images';
const VIEWPORT = { width: 1360, height: 780, deviceScaleFactor: 1.5 };
const FOOTAGE_SECONDS = 8;

/** Writes `<name>-light.png` and `<name>-dark.png`. */
async function shoot(name: string, page: Page, part?: ElementHandle): Promise<void> {
  for (const scheme of ['light', 'dark']) {
    const path = `${IMAGES_DIR}/${name}-${scheme}.png` as const;
    await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: scheme }]);
    await (part ?? page).screenshot({ path });
    console.log(path);
  }
}

/** Chooses the last error, and then shows the video's end, where the shop has reacted to it. */
async function showFailure(page: Page): Promise<void> {
  await page.locator('.errors .line:last-child').click();
  await page.focus('.scrubber');
  await page.keyboard.press('End');
  await page.$eval('input.scrubber', (scrubber) => scrubber.blur());
  await page.mouse.move(0, 0);
  await page.waitForFunction(() => {
    const video = document.querySelector('video');
    return video && !video.seeking && video.readyState >= video.HAVE_CURRENT_DATA;
  });
}

async function shootPopup(rig: Rig): Promise<void> {
  const popup = await rig.client.openPopup(rig.page);
  await popup.waitForSelector('.state.recording');
  await shoot('popup', popup, await popup.locator('body').waitHandle());
  await popup.close();
}

async function shootViewer(page: Page, zipPath: string): Promise<void> {
  await page.goto(pathToFileURL(join((await unzip(zipPath)).dir, 'report.html')).href);
  await showFailure(page);
  await shoot('viewer', page);
}

async function shootReview(page: Page): Promise<void> {
  await page.goto(extensionUrl('reports.html'));
  await page.locator('.card a').click();
  await showFailure(page);
  await page.keyboard.press('Escape');
  await page.locator('::-p-text(Review and share)').click();
  await page.locator('[name=title]').fill('Checkout fails after Pay now');
  await page.locator('[name=description]').fill('I expected a receipt, and got an error.');
  const { x, y, width, height } = await page.$eval('.cover-layer', (layer) =>
    layer.getBoundingClientRect().toJSON(),
  );
  await page.mouse.move(x + width * 0.665, y + height * 0.29);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.955, y + height * 0.505);
  await page.mouse.up();
  await page.click('.review legend');
  await shoot('review', page);
}

await ensureChromium();
await mkdir(IMAGES_DIR, { recursive: true });
const rig = await Rig.start({ routes: SHOP_ROUTES, args: ['--window-size=1100,747'] });
try {
  await rig.record('/');
  await walkThroughShop(rig.page);
  await rig.waitForFootage(FOOTAGE_SECONDS);
  await shootPopup(rig);
  const zipPath = await rig.client.save();
  await rig.client.ask({ type: 'STOP_RECORDING' });

  const page = await rig.browser.newPage();
  await page.setViewport(VIEWPORT);
  await shootViewer(page, zipPath);
  await shootReview(page);
} finally {
  await rig.close();
}
