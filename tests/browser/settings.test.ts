import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, Page } from 'puppeteer-core';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { SETTING_NAMES } from '../../extension/settings.ts';
import { ExtensionClient } from '../../scripts/host/client.ts';
import { extensionUrl } from '../../scripts/host/extension.ts';
import { launchBrowser } from '../../scripts/host/launch.ts';
import { isContent } from '../../scripts/host/targets.ts';
import { seriousViolations } from './support/axe.ts';
import { setPolicy } from './support/policy.ts';

let folder: string;
let browser: Browser;
let client: ExtensionClient;
let page: Page;

const launch = (profile) =>
  launchBrowser({ profileDir: join(folder, profile), downloadsDir: join(folder, 'downloads') });
const openUrls = async () => (await browser.pages()).map((open) => open.url());
const stored = () => client.evaluate((names) => chrome.storage.local.get(names), SETTING_NAMES);
const shownIn = (name) => page.$eval(`#${name}`, (control) => control.value);
const textOf = (selector) => page.$eval(selector, (element) => element.textContent);
const lockedNames = () => page.$$eval('[id]:disabled', (all) => all.map(({ id }) => id));

async function openOptions() {
  page = await browser.newPage();
  await page.goto(extensionUrl('options.html'));
  await page.waitForSelector('main');
}

async function typeInto(name, text) {
  await page.focus(`#${name}`);
  await page.$eval(`#${name}`, (control) => control.select());
  await page.keyboard.press('Backspace');
  await page.keyboard.sendCharacter(text);
}

async function enter(name, text) {
  await typeInto(name, text);
  await page.keyboard.press('Tab');
}

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'afterimage-settings-'));
});

afterAll(async () => {
  await browser?.close();
  await rm(folder, { recursive: true });
});

describe('the welcome', () => {
  test('opens on first install, with the steps, the real shortcut and what stays private', async () => {
    browser = await launch('person');
    const target = await browser.waitForTarget(
      (t) => isContent(t) && t.url() === extensionUrl('welcome.html'),
    );
    page = await target.page();
    await page.waitForSelector('main');
    expect(await textOf('main')).toMatch(/Pin it.*Start.*Save.*Shift\+Y.*What stays private/);
    expect(await seriousViolations(page)).toEqual([]);

    await page.click('a.primary');
    await page.waitForSelector('#windowSeconds');
    await browser.close();
  });

  test('does not open at the next start', async () => {
    browser = await launch('person');
    // Not through the client, which would dismiss it. Policy answers well after the install event.
    await browser.waitForTarget((target) => target.type() === 'service_worker');
    await openOptions();
    await page.evaluate(() => chrome.storage.managed.get());
    expect(await openUrls()).toEqual(['about:blank', extensionUrl('options.html')]);
    await browser.close();
  });

  test('keeps out of the way of a script', async () => {
    browser = await launch('script');
    client = await ExtensionClient.connect(browser);
    await client.evaluate(() => chrome.storage.managed.get());
    expect(await openUrls()).toEqual(['about:blank']);
  });
});

describe('the options page', () => {
  beforeEach(async () => {
    if (!browser?.connected) {
      browser = await launch('script');
      client = await ExtensionClient.connect(browser);
    }
    await client.evaluate((names) => chrome.storage.local.remove(names), SETTING_NAMES);
    await openOptions();
  });

  test('stores every setting, tidied, and shows it again', async () => {
    expect(await shownIn('windowSeconds')).toBe('30');
    await enter('windowSeconds', ' 120 ');
    await page.click('input[value=smooth]');
    for (const name of ['tabAudio', 'keepSteps', 'keepConsole', 'keepRequests', 'keepReplay']) {
      await page.click(`#${name}`);
    }
    await enter('blockedSites', 'Bank.com, https://bank.com/login\n*.hr.example');
    await enter('redactNames', 'X-Customer-Id, iban');
    await enter('maskSelectors', '.balance\n:is(.a, .b)');
    await enter('idleMinutes', '0');
    await enter('retentionDays', '30');

    await expect.poll(stored).toEqual({
      windowSeconds: 120,
      quality: 'smooth',
      tabAudio: true,
      keepSteps: false,
      keepConsole: false,
      keepRequests: false,
      keepReplay: false,
      blockedSites: ['bank.com', 'hr.example'],
      redactNames: ['X-Customer-Id', 'iban'],
      maskSelectors: ['.balance', ':is(.a, .b)'],
      idleMinutes: 0,
      retentionDays: 30,
    });
    await expect.poll(() => textOf('#retentionDays-row [role=status]')).toBe('Saved');
    expect(await seriousViolations(page)).toEqual([]);
    await openOptions();
    expect(await shownIn('blockedSites')).toBe('bank.com\nhr.example');
  });

  test.each([
    ['windowSeconds', 45, '601', 'from 10 to 600'],
    ['idleMinutes', 5, '', 'from 0 to 1440'],
    ['blockedSites', ['bank.com'], 'hr.example, <b>my bank', '“<b>my bank” is not a site'],
    ['maskSelectors', ['.pin'], '.ok\ndiv[data-x', '“div[data-x” is not a valid CSS selector'],
    ['maskSelectors', ['.pan'], '[data-x="a]\n.ok', '“[data-x="a]” is not a valid CSS selector'],
  ])('refuses a bad %s by its cause, and keeps the old one', async (name, old, bad, cause) => {
    await client.configure({ [name]: old });
    await expect.poll(() => shownIn(name)).toBe(String(old));
    await enter(name, bad);
    await expect.poll(() => textOf(`#${name}-problem`)).toContain(cause);
    expect(await shownIn(name)).toBe(bad);
    expect(await stored()).toEqual({ [name]: old });

    await enter(name, String(old));
    await expect.poll(() => textOf(`#${name}-problem`)).toBe('');
  });

  test('keeps what was typed just before the tab closed', async () => {
    await typeInto('blockedSites', 'bank.com');
    await page.close({ runBeforeUnload: true });
    await expect.poll(stored).toEqual({ blockedSites: ['bank.com'] });
  });

  test('passes over a bad stored value, and says so', async () => {
    await client.configure({ windowSeconds: 'long', retentionDays: 3 });
    await expect.poll(() => shownIn('retentionDays')).toBe('3');
    expect(await shownIn('windowSeconds')).toBe('30');
    expect(await textOf('#windowSeconds-problem')).toContain('is being ignored');
  });

  test('shows an administrator’s values as locked, until the policy is lifted', async () => {
    await client.configure({ windowSeconds: 45, retentionDays: 3 });
    await setPolicy(browser, {
      windowSeconds: 90,
      quality: 'light',
      tabAudio: false,
      blockedSites: ['https://Bank.com/login, *.hr.example', 'my bank'],
      retentionDays: 9000,
    });
    await page.bringToFront();
    await expect
      .poll(lockedNames)
      .toEqual(['windowSeconds', 'quality', 'tabAudio', 'blockedSites']);
    expect(await shownIn('windowSeconds')).toBe('90');
    expect(await shownIn('blockedSites')).toBe('bank.com\nhr.example');
    expect(await shownIn('retentionDays')).toBe('3');
    expect(await textOf('#quality-row')).toContain('Set by your administrator');
    expect(await textOf('#blockedSites-problem')).toContain('“my bank” is not a site');
    expect(await seriousViolations(page)).toEqual([]);
    expect(await client.ask({ type: 'GET_STATUS' })).toMatchObject({ windowSeconds: 90 });

    await setPolicy(browser, {});
    await expect.poll(lockedNames).toEqual([]);
    expect(await shownIn('windowSeconds')).toBe('45');
  });
});
