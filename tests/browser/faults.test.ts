import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { judge } from '../../scripts/rig/archive.ts';
import { contextIdOf, kill } from '../../scripts/rig/deaths.ts';
import { Rig } from '../../scripts/rig/rig.ts';
import { storedReports } from '../../scripts/rig/stored.ts';
import { badgeOnPage, noticeTopics, runIn } from './support/targets.ts';

let rig: Rig;
beforeAll(async () => {
  rig = await Rig.start();
});
afterAll(() => rig.close());

async function recordASecond() {
  await rig.record();
  await rig.waitForFootage(1);
}

test('a database that is deleted under the recorder is made again', async () => {
  await recordASecond();
  // Seals a segment, which only the database holds.
  await rig.waitForFootage(2).then(() => rig.client.save());
  await rig.client.evaluate(
    () =>
      new Promise(
        (deleted) => (indexedDB.deleteDatabase('afterimage').onsuccess = () => deleted(true)),
      ),
  );
  await rig.waitForFootage(1);
  const { meta, complaints } = await judge(await rig.client.save());
  expect(complaints).toBe('');
  expect(meta.warnings.join()).toMatch(/The first \d\.\d s of the window are missing/);
});

test('a segment whose file is gone costs that segment, in a save and in a recovery', async () => {
  await recordASecond();
  await rig.waitForFootage(2);
  const sealedAtMs = Date.now();
  await rig.client.save();
  await rig.waitForFootage(4);
  await rig.client.ask({
    type: 'DELETE_REPORTS',
    reportIds: (await storedReports(rig)).map(({ id }) => id),
  });
  const files = readdirSync(join(rig.profileDir, 'Default/IndexedDB'), {
    recursive: true,
    withFileTypes: true,
  })
    .filter((entry) => entry.isFile() && entry.parentPath.includes('.blob'))
    .map((entry) => join(entry.parentPath, entry.name));
  // Slices are small, and the one sealed segment begins with its encoder's settings.
  const isSealed = (path) =>
    statSync(path).mtimeMs > sealedAtMs && readFileSync(path).subarray(0, 40).includes('{"codec"');
  rmSync(files.filter(isSealed).sort((a, b) => statSync(b).size - statSync(a).size)[0]);

  const saved = await judge(await rig.client.save());
  await kill(rig, 'reload');
  const recovered = await judge(await rig.client.save());
  for (const { meta, complaints } of [saved, recovered]) {
    expect(complaints).toBe('');
    expect(meta.warnings.join()).toMatch(/could not be read/);
    expect(meta.warnings.join()).not.toMatch(/no room/);
  }
  expect(recovered.meta.reason).toBe('recovered');
});

test('a cancelled download leaves its report waiting, to be saved again', async () => {
  await recordASecond();
  await rig.client.evaluate(() => {
    const { cancel, onDeterminingFilename } = chrome.downloads;
    onDeterminingFilename.addListener(function cancelOnce({ id }) {
      cancel(id).then(() => onDeterminingFilename.removeListener(cancelOnce));
      return true;
    });
  });
  const zips = await rig.zips();
  const { reportId, filename } = await rig.client.ask({ type: 'SAVE_ARCHIVE' });
  const failed = () => rig.client.evaluate(() => chrome.downloads.search({ state: 'interrupted' }));
  await expect.poll(failed).toMatchObject([{ error: 'USER_CANCELED' }]);
  await expect.poll(() => noticeTopics(rig)).toContainEqual({ kind: 'waiting', reportId });
  expect((await rig.status()).waitingReports.map(({ id }) => id)).toContain(reportId);
  expect(await rig.zips()).toEqual(zips);

  await rig.client.ask({ type: 'DOWNLOAD_REPORT', reportId });
  expect((await judge(await rig.client.downloaded(filename))).complaints).toBe('');
});

test('a recorder whose encoder hangs is restarted', async () => {
  await recordASecond();
  await runIn(rig, 'offscreen.html', () => {
    const { configure, encode } = VideoEncoder.prototype;
    VideoEncoder.prototype.encode = () => {};
    VideoEncoder.prototype.configure = function (config) {
      // The new recorder's encoder works.
      if (this.state === 'unconfigured') VideoEncoder.prototype.encode = encode;
      configure.call(this, config);
    };
  });
  await rig.waitForFootage(8);
  const { meta } = await judge(await rig.client.save());
  expect(meta.video.gaps).toHaveLength(1);
  expect(meta.video.gaps[0].durationMs).toBeGreaterThan(4000);
});

test('respawning gives up on a recorder that dies again and again', async () => {
  await recordASecond();
  await runIn(rig, 'offscreen.html', () => {
    VideoEncoder.prototype.encode = function () {
      this.configure({ codec: 'unknown', width: 2, height: 2 });
    };
  });
  await rig.waitForState('interrupted');
  expect((await rig.status()).interruption).toBe('recorder-keeps-failing');
  expect(await badgeOnPage(rig)).toBe('!');
});

test.each([
  ['forward', 8, ['video/before_gap.webm', 'video/last_30sec.webm']],
  ['back', -8, ['video/last_30sec.webm']],
])(
  'a clock that is set %s by hours loses no footage and adds no hours',
  async (_, hours, videos) => {
    await recordASecond();
    await runIn(
      rig,
      'offscreen.html',
      `() => { const { now } = Date; Date.now = () => now() + ${hours} * 3600e3; }`,
    );
    await sleep(1000);
    const { meta, entries, complaints } = await judge(await rig.client.save());
    await rig.client.ask({ type: 'STOP_RECORDING' });
    await expect.poll(() => contextIdOf(rig, 'OFFSCREEN_DOCUMENT')).toBeUndefined();

    const totalMs = meta.video.durationMs + (meta.earlierVideo?.durationMs ?? 0);
    expect(entries.filter((name) => name.endsWith('.webm')).sort()).toEqual(videos);
    expect([complaints, totalMs > 1500, totalMs < 30_000]).toEqual(['', true, true]);
  },
);

test('capture is let go while the screen is locked, and resumes in the same recording', async () => {
  const lock = async (state, idleMinutes) => {
    await runIn(rig, 'background.js', `() => { chrome.idle.queryState = async () => '${state}'; }`);
    // Any change of settings makes the worker look.
    await rig.client.configure({ idleMinutes });
  };
  const captures = () =>
    rig.client.evaluate(async () =>
      (await chrome.tabCapture.getCapturedTabs()).filter((tab) => tab.status === 'active'),
    );
  await recordASecond();
  await lock('locked', 10);
  await expect.poll(captures).toEqual([]);
  expect(await rig.status()).toMatchObject({ state: 'interrupted', interruption: 'user-away' });

  await lock('active', 11);
  await rig.waitForState('recording');
  await rig.waitForFootage((await rig.status()).bufferedSeconds + 0.5);
  expect((await judge(await rig.client.save())).meta.video.gaps).toHaveLength(1);
  await rig.client.configure({ idleMinutes: 0 });
  await kill(rig, 'worker');
});

test('with no room to write, what is left is saved, and recording is not claimed', async () => {
  await recordASecond();
  // Chrome ignores an overridden quota for an extension with unlimited storage.
  for (const file of ['offscreen.html', 'background.js']) {
    await runIn(rig, file, () => {
      IDBObjectStore.prototype.put = () => {
        throw new DOMException('', 'QuotaExceededError');
      };
    });
  }
  await rig.waitForState('interrupted', 30_000);
  expect((await rig.status()).interruption).toBe('storage-failed');

  const { meta, complaints } = await judge(await rig.client.save());
  expect(complaints).toBe('');
  expect(meta.warnings.join()).toMatch(/no room/);
});
