import { mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeArchive } from '../../../persistence/archive/write.ts';
import { EXTENSION_DIR } from '../../../scripts/host/extension.ts';

/** Writes an archive into a new folder with an awkward name, and gives its path. */
export async function saveZip(contents, parentDir) {
  const template = await readFile(join(EXTENSION_DIR, 'report-template.html'), 'utf8');
  const path = join(await mkdtemp(join(parentDir, 'my report #')), 'sample.zip');
  await writeFile(path, (await writeArchive(contents, template)).stream());
  return path;
}

export const textsOf = (page, selector) =>
  page.$$eval(selector, (elements) => elements.map((element) => element.textContent));

export const textOf = async (page, selector) => (await textsOf(page, selector)).join('\n');

export const clickText = (page, selector, text) =>
  page.locator(`${selector}::-p-text(${JSON.stringify(text)})`).click();

export const videoTime = (page) => page.$eval('video', (video) => video.currentTime);

/** The text of an element of the replayed page, which lies two frames deep. */
export const replayedText = (page, selector) =>
  page.evaluate((wanted) => {
    const inside = (outer) => outer?.querySelector('iframe')?.contentDocument;
    return inside(inside(document))?.querySelector(wanted)?.textContent;
  }, selector);

/** Reads the clipboard as a person does: by pasting. */
export async function pasted(page) {
  await page.evaluate(() => document.body.appendChild(document.createElement('textarea')).focus());
  await page.keyboard.press('v', { commands: ['paste'] });
  return page.$eval('body > textarea', (field) => {
    field.remove();
    return field.value;
  });
}
