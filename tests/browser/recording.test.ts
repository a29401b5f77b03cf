import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { frameSizeFor } from '../../extension/background/frame-size.ts';
import { judge } from '../../scripts/rig/archive.ts';
import { decode, probe, run } from '../../scripts/rig/ffmpeg.ts';
import { Rig } from '../../scripts/rig/rig.ts';
import { storedFootageKeys } from '../../scripts/rig/stored.ts';
import { badgeOnPage, runIn } from './support/targets.ts';

/** The product's bounds, times this, leave room for a noisy machine. */
const NOISE = 3;

let rig: Rig;
beforeAll(async () => {
  rig = await Rig.start();
});
afterAll(() => rig.close());

const screenshotOf = async ({ dir }) => (await decode(join(dir, 'screenshot.png'))).frames[0];

/** Seeks to the middle in a `<video>`, and then plays to the end. */
async function playInBrowser(videoPath) {
  const page = await rig.browser.newPage();
  await page.goto(pathToFileURL(videoPath).href);
  const played = await page.$eval('video', async (video) => {
    const next = (type) =>
      new Promise((resolve, reject) => {
        video.addEventListener(type, resolve, { once: true });
        video.addEventListener('error', () => reject(new Error(video.error.message)));
      });
    video.pause();
    if (video.readyState < 1) await next('loadedmetadata');
    video.currentTime = video.duration / 2;
    await next('seeked');
    const seekedToMs = video.currentTime * 1000;
    Object.assign(video, { currentTime: 0, playbackRate: 16, muted: true }).play();
    await next('ended');
    return { durationMs: video.duration * 1000, seekedToMs };
  });
  await page.close();
  return played;
}

test('after 45 s, a save and another a second later each hold the whole last 30 s', async () => {
  await rig.record();
  await sleep(45_000);
  expect(await storedFootageKeys(rig, 'segments')).toHaveLength(3);
  expect(await rig.status()).toMatchObject({ state: 'recording', bufferedSeconds: 30 });

  const saves = [{ atMs: Date.now(), zip: await rig.client.save() }];
  await sleep(1000);
  saves.push({ atMs: Date.now(), zip: await rig.client.save() });
  await rig.client.ask({ type: 'STOP_RECORDING' });

  for (const { atMs, zip } of saves) {
    const { meta, entries, videoPath, paintedMs, complaints, longestStepMs, worstSkewMs } =
      await judge(zip);
    const lastFrameAgeMs = atMs - paintedMs.at(-1);
    console.log({ durationMs: meta.video.durationMs, longestStepMs, lastFrameAgeMs, worstSkewMs });

    expect(basename(zip)).toMatch(/^afterimage_\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d\.zip$/);
    expect(entries).toEqual(expect.arrayContaining(['video/last_30sec.webm', 'screenshot.png']));
    expect(meta).toMatchObject({ reason: 'saved', page: { title: 'Clock' }, warnings: [] });
    expect(complaints).toBe('');
    expect(meta.video.gaps).toEqual([]);
    expect(paintedMs[0]).toBeLessThan(atMs - 30_000 + 250);
    expect(longestStepMs).toBeLessThan(250 * NOISE);
    expect(lastFrameAgeMs).toBeLessThan(250 * NOISE);
    expect(worstSkewMs).toBeLessThan(150 * NOISE);

    const durationMs = Number((await probe(videoPath)).format.duration) * 1000;
    expect(durationMs).toBeGreaterThanOrEqual(30_000);
    expect(durationMs).toBeLessThanOrEqual(40_000);
    expect(durationMs).toBeCloseTo(meta.video.durationMs, -1);
    const seek = await run('ffmpeg', [
      '-v',
      'warning',
      '-ss',
      '25',
      '-i',
      videoPath,
      '-frames:v',
      '1',
      '-f',
      'rawvideo',
      '-',
    ]);
    expect([seek.stderr, seek.stdout.length]).toEqual([
      '',
      meta.video.width * meta.video.height * 1.5,
    ]);
    expect(await playInBrowser(videoPath)).toEqual({
      durationMs: expect.closeTo(durationMs, -1),
      seekedToMs: expect.closeTo(durationMs / 2, -1),
    });
  }
});

test('on a still page, a change 100 ms before the save is the last frame and the screenshot', async () => {
  await rig.record('/clock?still');
  await rig.waitForFootage(2);
  const changedAtMs = await rig.page.evaluate('paintClock()');
  await sleep(100);
  const saved = await judge(await rig.client.save());
  expect(saved.frames.at(-1).paintedMs).toBe(changedAtMs);
  expect((await screenshotOf(saved)).paintedMs).toBe(changedAtMs);
});

test('a change that closely follows another is not left out', async () => {
  await rig.record('/clock?still');
  await rig.waitForFootage(1);
  const changesMs = [];
  for (const afterMs of [25, 33, 40, 50]) {
    await sleep(1200);
    const twice = `paintClock(); new Promise((done) => setTimeout(() => done(paintClock()), ${afterMs}))`;
    changesMs.push(await rig.page.evaluate(twice));
  }
  const { paintedMs } = await judge(await sleep(1200).then(() => rig.client.save()));
  expect(paintedMs).toEqual(expect.arrayContaining(changesMs));
});

test('a page that stands still has no gap while the encoder rests, and its next change shows', async () => {
  await rig.record('/clock?still');
  const stillAtMs = await rig.page.evaluate('paintClock()');
  await runIn(
    rig,
    'offscreen.html',
    () =>
      new Promise((onClose) => {
        const { close } = VideoEncoder.prototype;
        VideoEncoder.prototype.close = function () {
          onClose(close.call(this));
        };
      }),
  );
  await sleep(5000);
  const changedAtMs = await rig.page.evaluate('paintClock()');
  await sleep(300);

  const { meta, paintedMs, complaints } = await judge(await rig.client.save());
  expect([meta.warnings, meta.video.gaps, complaints]).toEqual([[], [], '']);
  expect([...new Set(paintedMs.filter((ms) => ms >= stillAtMs))]).toEqual([stillAtMs, changedAtMs]);
  expect(paintedMs.length).toBeLessThan(meta.video.durationMs / 1000);
});

test('the video has the size of the tab, with no bars, and plays whole across a resize', async () => {
  await rig.record();
  const [width, height] = await rig.page.evaluate(() => [innerWidth, innerHeight]);
  await rig.waitForFootage(1);
  await rig.page.resize({ contentWidth: 700, contentHeight: 600 });
  await expect.poll(() => rig.page.evaluate(() => innerWidth)).toBe(700);
  await rig.waitForFootage(2.5);

  const { meta, complaints, frames, videoPath } = await judge(await rig.client.save());
  expect(meta.video).toMatchObject(frameSizeFor({ width, height }, { width: 1920, height: 1080 }));
  // The page is light up to its lower right corner, where a bar would be.
  const corner = await run('ffmpeg', [
    ...[
      '-i',
      videoPath,
      '-frames:v',
      '1',
      '-vf',
      'format=gray,crop=1:1:iw-1:ih-1',
      '-f',
      'rawvideo',
      '-',
    ],
  ]);
  expect(corner.stdout[0]).toBeGreaterThan(200);
  expect(meta.viewport.width).toBe(700);
  expect(complaints).toBe('');
  expect(frames.at(-1).videoMs).toBeGreaterThan(2000);
  expect((await playInBrowser(videoPath)).durationMs).toBeGreaterThan(2000);
});

test('a blocked site is black from its first frame, and the video goes on after it', async () => {
  await rig.client.configure({ blockedSites: ['localhost'] });
  await rig.record();
  await rig.waitForFootage(1.5);
  const leftAtMs = Date.now();
  await rig.page.goto(rig.site.otherUrl('/clock'));
  const arrivedAtMs = await rig.page.evaluate(
    () => performance.timeOrigin + performance.getEntries()[0].responseEnd,
  );
  await expect.poll(() => badgeOnPage(rig)).toBe('OFF');
  await sleep(1000);
  const whileBlocked = await judge(await rig.client.save());
  const returnedAtMs = Date.now();
  await rig.page.goto(rig.site.url('/clock'));
  await expect.poll(() => badgeOnPage(rig)).toBe('REC');
  await sleep(1500);
  const { paintedMs } = await judge(await rig.client.save());
  await rig.client.configure({ blockedSites: [] });

  expect(whileBlocked.meta.page).toEqual({ url: '', title: 'Blocked site' });
  expect(whileBlocked.frames.at(-1).brightness).toBeLessThan(8);
  expect((await screenshotOf(whileBlocked)).brightness).toBeLessThan(8);
  expect(paintedMs[0]).toBeLessThan(leftAtMs);
  expect(paintedMs.filter((ms) => ms > arrivedAtMs && ms < returnedAtMs)).toEqual([]);
  expect(paintedMs.at(-1)).toBeGreaterThan(returnedAtMs);
});
