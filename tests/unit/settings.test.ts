import { EventEmitter, once } from 'node:events';
import * as fc from 'fast-check';
import * as v from 'valibot';
import { describe, expect, test, vi } from 'vitest';
import { loadSettings } from '../../extension/load-settings.ts';
import {
  MAX_ENTRY_LENGTH,
  MAX_LIST_ENTRIES,
  readSetting,
  resolveSettings,
  SETTING_NAMES,
  SettingsSchema,
} from '../../extension/settings.ts';
import { managedSchema } from '../../scripts/build/managed-schema.ts';

const DEFAULTS = v.parse(SettingsSchema, {});

describe('sites', () => {
  test.each([
    'Bank.com',
    '  bank.com.  ',
    'https://bank.com/login?next=https://other.com#top',
    'HTTP://ann:secret@BANK.com:8443',
    'bank.com:8443/login',
    'https://www.bank.com/',
    '*.bank.com',
    '.bank.com',
    '[*.]bank.com',
    '*://*.bank.com/*',
    '\ufeffbank.com,\r\n',
  ])('%j means bank.com', (typed) => {
    expect(readSetting('blockedSites', typed)).toEqual({ value: ['bank.com'] });
  });

  test('commas, semicolons, lines and spaces separate them, and repeats fold', () => {
    const typed = 'a.com, b.com;c.com\r\n\nd.com e.com\nA.com';
    expect(readSetting('blockedSites', typed).value).toEqual(
      ['a', 'b', 'c', 'd', 'e'].map((name) => `${name}.com`),
    );
  });

  test('local names, addresses and international names are as the browser reports them', () => {
    expect(readSetting('blockedSites', 'localhost:3000, 10.0.0.7, [::1], Bücher.de')).toEqual({
      value: ['localhost', '10.0.0.7', '[::1]', 'xn--bcher-kva.de'],
    });
  });

  test.each([
    'my bank',
    '*',
    'bank.*',
    'bank..com',
    'https://',
    'https:/bank.com',
    'chrome://settings',
    '<b>',
    '2',
  ])('%j is refused by name', (input) => {
    expect(readSetting('blockedSites', input)).toEqual({ problem: { kind: 'badSite', input } });
  });
});

test('selectors are split by line, and keep the commas within them', () => {
  expect(readSetting('maskSelectors', ':is(.a, .b),\r\n\n  [title="x, y"] ').value).toEqual([
    ':is(.a, .b)',
    '[title="x, y"]',
  ]);
});

test('a list past its limits keeps what fits and says why', () => {
  const names = Array.from({ length: MAX_LIST_ENTRIES + 1 }, (_, index) => `name${index}`);
  expect(readSetting('redactNames', names)).toMatchObject({
    value: names.slice(0, -1),
    problem: { kind: 'tooManyEntries' },
  });
  expect(readSetting('redactNames', ['x'.repeat(MAX_ENTRY_LENGTH + 1), 'pin'])).toMatchObject({
    value: ['pin'],
    problem: { kind: 'entryTooLong' },
  });
});

describe('resolving', () => {
  test('policy wins over the user, and the user over the default', () => {
    expect(resolveSettings({ windowSeconds: 60, tabAudio: true }, { tabAudio: false })).toEqual({
      values: { ...DEFAULTS, windowSeconds: 60 },
      locked: ['tabAudio'],
      problems: {},
    });
  });

  test('a bad value costs only itself, and a bad policy locks nothing', () => {
    const local = { windowSeconds: 60, quality: 'best', retentionDays: 3, blockedSites: ['a.com'] };
    expect(resolveSettings(local, { windowSeconds: 601, blockedSites: ['my bank'] })).toEqual({
      values: { ...DEFAULTS, windowSeconds: 60, retentionDays: 3, blockedSites: ['a.com'] },
      locked: [],
      problems: {
        windowSeconds: { kind: 'badValue', input: '601', isManaged: true },
        quality: { kind: 'badValue', input: '"best"', isManaged: false },
        blockedSites: { kind: 'badSite', input: 'my bank', isManaged: true },
      },
    });
  });

  test('a typo in an administrator’s list unblocks none of the other sites', () => {
    const blockedSites = ['https://Bank.com/login, *.hr.example', 'my bank'];
    expect(resolveSettings({}, { blockedSites })).toMatchObject({
      values: { blockedSites: ['bank.com', 'hr.example'] },
      locked: ['blockedSites'],
    });
  });

  test('whatever is stored, the result is valid', async () => {
    const value = fc.oneof(fc.jsonValue(), fc.array(fc.webUrl()), fc.constant({ toString: 1 }));
    const stored = fc.dictionary(fc.constantFrom(...SETTING_NAMES), value);
    await fc.assert(
      fc.property(stored, stored, (local, managed) =>
        v.is(SettingsSchema, resolveSettings(local, managed).values),
      ),
      { seed: 1, numRuns: 300 },
    );
  });
});

test('the schema for administrators has every setting, with its limits', () => {
  const { properties } = managedSchema();
  expect(Object.keys(properties)).toEqual(SETTING_NAMES);
  expect(properties).toMatchObject({
    windowSeconds: { type: 'integer', minimum: 10, maximum: 600 },
    quality: { type: 'string', enum: ['light', 'standard', 'smooth'] },
    blockedSites: { type: 'array', items: { type: 'string' } },
  });
});

test('the last policy holds while managed storage is silent, and is then brought up to date', async () => {
  const local = { windowSeconds: 45, lastPolicy: { windowSeconds: 90 } };
  const managed = new EventEmitter();
  const policy = once(managed, 'answer').then(([values]) => values);
  vi.stubGlobal('chrome', {
    storage: {
      local: { get: async () => local, set: async (values) => Object.assign(local, values) },
      managed: { get: () => policy },
    },
  });
  expect(await loadSettings()).toMatchObject({ windowSeconds: 90 });
  managed.emit('answer', { windowSeconds: 20 });
  await expect.poll(() => local.lastPolicy).toEqual({ windowSeconds: 20 });
  expect(await loadSettings()).toMatchObject({ windowSeconds: 20 });
});
