import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { judge, unzip } from '../../scripts/rig/archive.ts';
import { contextIdOf, kill } from '../../scripts/rig/deaths.ts';
import { type Display, startDisplay } from '../../scripts/rig/display.ts';
import { run } from '../../scripts/rig/ffmpeg.ts';
import { Rig } from '../../scripts/rig/rig.ts';
import { seriousViolations } from './support/axe.ts';
import { badgeOnPage, noticeTopics, reopenPopup } from './support/targets.ts';

/** A flash and a beep, together, once a second. */
const BEEPING_PAGE = `<body style="background:#000"><script>
  function beep() {
    const context = new AudioContext();
    setInterval(() => {
      const tone = context.createOscillator();
      tone.connect(context.destination);
      tone.start();
      tone.stop(context.currentTime + 0.3);
      document.body.style.background = '#fff';
      setTimeout(() => (document.body.style.background = '#000'), 300);
    }, 1000);
  }
</script>`;

describe.runIf(process.platform === 'linux')('on a real desktop', () => {
  let display: Display;
  let rig: Rig;
  beforeAll(async () => {
    display = await startDisplay();
  });
  afterAll(() => display.close());

  function useBrowser(args) {
    beforeAll(async () => {
      rig = await Rig.start({
        headless: false,
        display: display.name,
        args,
        routes: { '/beep': BEEPING_PAGE },
      });
      await rig.page.goto(rig.site.url('/clock'));
    });
    afterAll(() => rig.close());
  }

  /** The ids of the windows that are showing. xdotool fails where there are none. */
  function windowsNamed(name) {
    try {
      return display.xdotool('search', '--onlyvisible', '--name', name).trim().split('\n');
    } catch {
      return [];
    }
  }

  async function press(keys, windowName) {
    await expect.poll(() => windowsNamed(windowName)).not.toEqual([]);
    display.xdotool('windowactivate', '--sync', windowsNamed(windowName)[0], 'key', keys);
  }

  describe('with the picker left to the user', () => {
    useBrowser([]);

    test('real key presses start, save and stop', async () => {
      await press('alt+shift+y', '^Clock');
      await rig.waitForFootage(1);
      await press('ctrl+shift+y', '^Clock');
      await expect.poll(() => rig.zips()).toHaveLength(1);
      await expect.poll(() => noticeTopics(rig)).toMatchObject([{ kind: 'saved' }]);
      expect((await judge((await rig.zips())[0])).paintedMs.length).toBeGreaterThan(3);
      await press('alt+shift+y', '^Clock');
      await rig.waitForState('stopped');
    });

    test("the popup's buttons discard, start, save and stop, by mouse and by keyboard", async () => {
      let popup = await rig.client.openPopup(rig.page);
      await popup.waitForSelector('#discard');
      expect(await seriousViolations(popup)).toEqual([]);
      expect(await popup.$eval('footer', (footer) => footer.textContent)).toContain('Ctrl+Shift+Y');
      await popup.click('#discard');
      await popup.waitForSelector('#start.primary:focus');
      await popup.keyboard.press('Enter');
      await rig.waitForFootage(1);
      popup = await reopenPopup(rig, popup);
      await popup.locator('#save').click();
      await popup.waitForSelector('.success');
      await expect.poll(() => rig.zips()).toHaveLength(2);
      expect(await seriousViolations(popup)).toEqual([]);
      await popup.click('#stop');
      await rig.waitForState('stopped');
      // The second half of a slow double click, on what is now Discard.
      await (await popup.waitForSelector('#discard')).hover();
      await popup.mouse.down({ clickCount: 2 });
      await popup.mouse.up({ clickCount: 2 });
      expect((await rig.status()).state).toBe('stopped');
      await popup.close();
    });

    test('a cancelled picker is named, and the stopped recording is kept', async () => {
      const answer = rig.client.send({ type: 'START_RECORDING', source: 'screen' });
      await expect.poll(async () => (await rig.status()).isStarting).toBe(true);
      await press('Escape', 'share');
      expect((await answer).error).toMatch(/No screen or window was chosen/);
      expect(await rig.status()).toMatchObject({ state: 'stopped', isStarting: false });
    });

    test('Stop takes down a picker that nobody answers', async () => {
      const answer = rig.client.send({ type: 'START_RECORDING', source: 'screen' });
      await expect.poll(async () => (await rig.status()).isStarting).toBe(true);
      await rig.client.ask({ type: 'STOP_RECORDING' });
      expect((await answer).error).toMatch(/stopped before it began/);
      expect(await rig.status()).toMatchObject({ state: 'stopped', isStarting: false });
    });

    // A headless browser is muted.
    test('with tab audio on, sound stays in step with the picture across segments', async () => {
      await rig.client.configure({ tabAudio: true, quality: 'light', windowSeconds: 60 });
      await rig.record('/beep');
      await rig.client.configure({ tabAudio: false, quality: 'standard', windowSeconds: 30 });
      await rig.page.evaluate('beep()');
      // Each save begins a new segment.
      for (const seconds of [1.5, 2.5, 3.5])
        await rig.waitForFootage(seconds).then(() => rig.client.save());
      await rig.waitForFootage(6);
      const { meta, frames, videoPath } = await judge(await rig.client.save());

      const { stderr } = await run('ffmpeg', [
        '-i',
        videoPath,
        '-vn',
        '-af',
        'silencedetect=-30dB:d=0.3',
        '-f',
        'null',
        '-',
      ]);
      const beepsMs = [...stderr.matchAll(/silence_end: ([\d.]+)/g)].map(
        ([, seconds]) => seconds * 1000,
      );
      const flashes = frames.filter(
        (frame, index) => frame.brightness > 200 && frames[index - 1]?.brightness < 50,
      );
      const offsetsMs = flashes.map(({ videoMs }) =>
        Math.min(...beepsMs.map((ms) => Math.abs(ms - videoMs))),
      );
      console.log({ offsetsMs });
      expect(meta.video).toMatchObject({ hasAudio: true, path: 'video/last_60sec.webm' });
      expect(flashes.length).toBeGreaterThanOrEqual(4);
      expect(Math.max(...offsetsMs.slice(0, -1))).toBeLessThan(450);
    });
  });

  describe('with a window chosen', () => {
    useBrowser(['--auto-select-window-capture-source-by-title=Clock']);

    test('a window that stands still, shrinks and grows gives one video with no gap', async () => {
      await rig.open('/clock?still');
      await rig.client.ask({ type: 'START_RECORDING', source: 'screen' });
      await rig.waitForFootage(7);
      for (const [contentWidth, contentHeight] of [
        [601, 401],
        [1000, 600],
      ]) {
        await rig.page.resize({ contentWidth, contentHeight });
        await sleep(1500);
      }
      const { meta, complaints, videoPath } = await judge(await rig.client.save());
      const { stdout } = await run('ffprobe', [
        '-v',
        'error',
        '-show_entries',
        'frame=width',
        '-of',
        'csv=p=0',
        videoPath,
      ]);
      const widths = [...new Set(String(stdout).match(/\d+/g))].map(Number);
      expect(widths.length).toBeGreaterThanOrEqual(3);
      expect([complaints, meta.video.gaps]).toEqual(['', []]);

      await rig.page.goto(pathToFileURL(videoPath).href);
      const lastWidth = await rig.page.$eval('video', async (video) => {
        Object.assign(video, { muted: true, playbackRate: 8 });
        await video.play();
        await new Promise((onended, onerror) => Object.assign(video, { onended, onerror }));
        return video.videoWidth;
      });
      expect(lastWidth).toBe(widths.at(-1));
    });
  });

  describe('with the whole screen chosen', () => {
    useBrowser(['--auto-select-desktop-capture-source=Entire screen']);

    async function recordScreen() {
      await rig.client.ask({ type: 'START_RECORDING', source: 'screen' });
      await rig.waitForFootage(1);
    }

    test('the screen is recorded at its own size, and the report follows the user across tabs', async () => {
      await recordScreen();
      await rig.open('/clock?still');
      expect(await badgeOnPage(rig)).toBe('REC');
      const { meta, complaints } = await judge(await rig.client.save());
      expect(meta).toMatchObject({ source: 'screen', video: { width: 1280, height: 900 } });
      expect([complaints, meta.page.url]).toEqual(['', rig.site.url('/clock?still')]);
    });

    test("the recorder's death is noticed unasked, also after the worker's", async () => {
      await kill(rig, 'worker');
      await expect.poll(() => contextIdOf(rig, 'BACKGROUND')).toBeDefined();
      await kill(rig, 'offscreen');
      await expect.poll(() => badgeOnPage(rig)).toBe('!');
      expect((await unzip(await rig.client.save())).meta.reason).toBe('recovered');
    });

    test('"Stop sharing" stops the recording, and the footage can be saved', async () => {
      await recordScreen();
      await expect.poll(() => windowsNamed('is sharing')).toHaveLength(1);
      const [bar] = windowsNamed('is sharing');
      const [, width] = /WIDTH=(\d+)/.exec(display.xdotool('getwindowgeometry', '--shell', bar));
      // The bar takes no keys. Its button lies left of the "Hide" link at its right end.
      display.xdotool('mousemove', '--window', bar, String(width - 110), '25', 'click', '1');
      await rig.waitForState('stopped');
      expect((await judge(await rig.client.save())).complaints).toBe('');
    });
  });
});
