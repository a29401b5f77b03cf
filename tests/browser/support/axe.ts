import axe from 'axe-core';
import type { Page } from 'puppeteer-core';

/** What axe rates serious or critical, in light and in dark. Expect it to equal `[]`. */
export async function seriousViolations(page: Page) {
  await page.evaluate(axe.source);
  const found: string[] = [];
  for (const scheme of ['dark', 'light']) {
    await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: scheme }]);
    // Frames hold recorded pages, whose faults are not ours.
    const { violations } = (await page.evaluate(
      `axe.run({ iframes: false, preload: false, resultTypes: ['violations'] })`,
    )) as axe.AxeResults;
    for (const { id, impact, nodes } of violations) {
      if (impact !== 'serious' && impact !== 'critical') continue;
      found.push(...nodes.map((node) => `${scheme}: ${id}: ${node.html}`));
    }
  }
  return found;
}
