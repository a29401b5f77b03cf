import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { ExtensionClient } from '../host/client.ts';
import { launchBrowser } from '../host/launch.ts';
import { serve } from '../rig/server.ts';
import { ensureChromium } from '../setup/chromium.ts';
import { SHOP_ROUTES, walkThroughShop } from './shop.ts';

const { DISPLAY, WAYLAND_DISPLAY, HEADLESS } = process.env;
const hasDisplay = process.platform !== 'linux' || Boolean(DISPLAY || WAYLAND_DISPLAY);
const headless = HEADLESS === '1' || !hasDisplay;
const downloadsDir = resolve('.afterimage/reports');

await ensureChromium();
const shop = await serve(SHOP_ROUTES);
const profileDir = await mkdtemp(join(tmpdir(), 'afterimage-demo-'));
const browser = await launchBrowser({ profileDir, downloadsDir, headless, handlesSignals: false });
// Closing the browser ends the program by way of the clean-up below, which deletes the footage.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => browser.close());
try {
  const client = await ExtensionClient.connect(browser);
  const page = (await browser.pages())[0] ?? (await browser.newPage());
  await page.goto(shop.url('/'));
  if (headless) {
    console.error('Recording a walk through the demo shop…');
    await client.startRecording(page);
    await walkThroughShop(page);
    console.log(await client.save());
  } else {
    console.log(`The demo shop is open. Archives go to ${downloadsDir}. Close the browser to end.`);
    await new Promise((closed) => browser.once('disconnected', closed));
  }
} finally {
  await browser.close();
  shop.close();
  await rm(profileDir, { recursive: true, force: true, maxRetries: 5 });
}
