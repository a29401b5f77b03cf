import { onTestFinished } from 'vitest';
import { extensionUrl } from '../../../scripts/host/extension.ts';

export async function openReportsPage(rig, hash = '') {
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

export async function drop(page, path) {
  await page.waitForSelector('main');
  const session = await page.createCDPSession();
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
  }
}

export const hasVideo = (page) =>
  page.waitForFunction(() => document.querySelector('video')?.videoWidth);
