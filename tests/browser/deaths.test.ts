import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { judge } from '../../scripts/rig/archive.ts';
import { contextIdOf, DEATHS, kill } from '../../scripts/rig/deaths.ts';
import { Rig } from '../../scripts/rig/rig.ts';
import { runTrial } from '../../scripts/soak/trial.ts';
import { badgeOnPage, noticeTopics, reopenPopup, runIn } from './support/targets.ts';

/** The soak holds the product to its real bounds. These leave room for a noisy machine. */
const MAX_LOSS_MS = 1500;
const MAX_RESUMPTION_MS = 3000;

let rig: Rig;
beforeAll(async () => {
  rig = await Rig.start();
});
afterAll(() => rig.close());

/** Throws unless the victim died, the state is right and the archive decodes. */
const suffer = (deaths, moment = 'any', timing = 0) =>
  runTrial(rig, { deaths, scene: 'moving', moment, timing });

test("capture goes on, with no gap, through the worker's death", async () => {
  const { state, archive } = await suffer(['worker']);
  expect([state, archive.meta.video.gaps]).toEqual(['recording', []]);
  expect(archive.longestStepMs).toBeLessThan(MAX_LOSS_MS / 2);
});

test('a dead offscreen document is respawned, though the worker is dead too', async () => {
  const { archive, lostMs, resumedAfterMs } = await suffer(['worker', 'offscreen']);
  expect(archive.meta.video.gaps).toHaveLength(1);
  expect(lostMs).toBeLessThan(MAX_LOSS_MS);
  expect(resumedAfterMs).toBeLessThan(MAX_RESUMPTION_MS);
  expect(await badgeOnPage(rig)).toBe('REC');
});

test.each([
  ['is respawning it', 'createDocument', false],
  ['is too busy with a save to hear of it', 'hasDocument', true],
])(
  "after the recorder's death, a worker that dies as it %s is woken",
  async (_, hangingCall, isSaving) => {
    await rig.record('/clock?still');
    await rig.waitForFootage(1);
    const workerDeath = await DEATHS.worker(rig);
    await runIn(
      rig,
      'background.js',
      `() => { chrome.offscreen.${hangingCall} = () => new Promise(() => (globalThis.isStuck = true)); }`,
    );
    const hanging = () =>
      expect.poll(() => runIn(rig, 'background.js', () => globalThis.isStuck)).toBe(true);
    if (isSaving) {
      rig.client.send({ type: 'SAVE_ARCHIVE' }).catch(() => undefined);
      await hanging();
    }
    await kill(rig, 'offscreen');
    await hanging();
    await workerDeath.strike();
    // A message would wake the worker, and this question does not.
    await expect.poll(() => contextIdOf(rig, 'OFFSCREEN_DOCUMENT')).toBeDefined();
    await rig.waitForFootage((await rig.status()).bufferedSeconds + 0.5);
  },
);

test.each(['offscreen-ungranted', 'process', 'reload', 'update', 'browser'])(
  'after the death "%s" the footage is recovered',
  async (death) => {
    const { state, archive, lostMs } = await suffer([death]);
    expect([state, archive.meta.reason]).toEqual(['interrupted', 'recovered']);
    expect(archive.entries).toContain('screenshot.png');
    expect(lostMs).toBeLessThan(MAX_LOSS_MS);
  },
);

test.each([
  ['tab-crash', 'recording'],
  ['tab-close', 'stopped'],
])('after the death "%s" the state is %s, and the footage is whole', async (death, expected) => {
  const { state, lostMs } = await suffer([death]);
  expect(state).toBe(expected);
  expect(lostMs).toBeLessThan(MAX_LOSS_MS);
});

test.each([
  ['worker', 0],
  ['worker', 0.45],
  ['offscreen', 0.6],
])(
  'a save that the %s dies in, at %d of its length, gives one zip or a waiting report',
  async (death, timing) => {
    expect((await suffer([death], 'mid-save', timing)).state).toBe('recording');
  },
);

test('the user is told of a recovery, which outlives the next Start', async () => {
  await rig.record();
  await rig.waitForFootage(1);
  await kill(rig, 'reload');
  const [report] = (await rig.status()).waitingReports;
  expect(await noticeTopics(rig)).toContainEqual({ kind: 'waiting', reportId: report.id });
  expect(await badgeOnPage(rig)).toBe('!');

  const popup = await rig.client.openPopup(rig.page);
  await popup.waitForSelector('#held');
  expect(await popup.$eval('main', (main) => main.textContent)).toMatch(/Recovered \d s from \d/);
  await popup.click('#start');
  await rig.waitForState('recording');
  await rig.waitForFootage(0.5);
  await (await reopenPopup(rig, popup)).locator('.note.warning button').click();
  const { meta } = await judge(await rig.client.downloaded(report.filename));
  expect(meta.reason).toBe('recovered');
});

test("after a restart, a new version runs its own worker and finds the old one's footage", async () => {
  await rig.record();
  await rig.waitForFootage(1);
  const browser = await DEATHS.browser(rig);
  await browser.strike();
  const manifestPath = join(rig.extensionDir, 'manifest.json');
  const manifest = JSON.parse(await readFile(manifestPath, 'utf8'));
  const worker = await readFile(join(rig.extensionDir, manifest.background.service_worker), 'utf8');
  await writeFile(
    join(rig.extensionDir, '99.0.0-background.js'),
    `globalThis.isNew = true;${worker}`,
  );
  manifest.version = '99.0.0';
  manifest.background.service_worker = '99.0.0-background.js';
  await writeFile(manifestPath, JSON.stringify(manifest));
  await browser.revive();

  expect((await judge(await rig.client.save())).meta.reason).toBe('recovered');
  expect(await runIn(rig, 'background.js', () => globalThis.isNew)).toBe(true);
});
