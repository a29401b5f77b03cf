import type { Browser } from 'puppeteer-core';
import { EXTENSION_ID } from '../../../scripts/host/extension.ts';

/** Mandatory, for the machine, from the platform: as a file in /etc/chromium/policies would be. */
const AS_AN_ADMINISTRATOR = { namespace: EXTENSION_ID, level: 1, scope: 1, source: 5 };

/**
 * Sets the extension's policy through Chromium's own page for trying policies out. It lasts until
 * the browser exits, and touches no other browser and no file outside the profile.
 */
export async function setPolicy(browser: Browser, values: Record<string, unknown>) {
  const policies = Object.entries(values).map(([name, value]) => ({
    ...AS_AN_ADMINISTRATOR,
    name,
    value,
  }));
  const page = await browser.newPage();
  await page.goto('chrome://policy/test');
  // As text, because vitest would rewrite the import.
  await page.evaluate(`import('/test/policy_test_browser_proxy.js').then((module) =>
    module.PolicyTestBrowserProxy.applyTestPolicies(${JSON.stringify(JSON.stringify(policies))}, ''))`);
  await page.close();
}
