import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'puppeteer-core';
import { extract } from '../rig/archive.ts';
import { decode, probe, run } from '../rig/ffmpeg.ts';
import { median } from '../rig/usage.ts';
import { STRIP_SHARE } from './scenes.ts';

/** Where in the video frames are compared with the page. */
const SAMPLE_SHARES = [0.3, 0.55, 0.8];
/** The column of text, as ffmpeg's width:height:x:y. The blank margins would flatter the score. */
const TEXT_AREA = '1100:1000:410:40';

/** The largest video in an archive. The usual recorder's has one a segment. */
export async function mainVideoOf(zipPath: string): Promise<string> {
  const { dir, entries } = await extract(zipPath);
  const videos = entries.filter((name) => name.endsWith('.webm')).map((name) => join(dir, name));
  return videos.reduce((a, b) => (statSync(a).size > statSync(b).size ? a : b));
}

/** Has the scrolling scene draw the moment that a frame shows, and compares the two. */
async function similarity(
  page: Page,
  videoPath: string,
  frameIndex: number,
  paintedMs: number,
): Promise<number> {
  const path = `${videoPath}.png` as const;
  await page.evaluate(`globalThis.isHeld = true; drawAt(${paintedMs})`);
  await page.screenshot({ path });
  const grey = `crop=${TEXT_AREA},format=gray,settb=1,setpts=0`;
  const graph = `[0]select=eq(n\\,${frameIndex}),${grey}[frame];[1]${grey}[page];[frame][page]ssim`;
  const { stderr } = await run('ffmpeg', [
    '-i',
    videoPath,
    '-i',
    path,
    '-lavfi',
    graph,
    '-frames:v',
    '1',
    '-f',
    'null',
    '-',
  ]);
  return Number(/All:([\d.]+)/.exec(stderr)?.[1]);
}

/** Judges a video of the scrolling scene, which `page` has open. */
export async function measureQuality(
  page: Page,
  videoPath: string,
): Promise<Record<string, number>> {
  const { frames } = await decode(videoPath, STRIP_SHARE);
  const painted = frames.flatMap(({ paintedMs }, index) =>
    paintedMs ? [{ paintedMs, index }] : [],
  );
  const lengthMs = (painted.at(-1)?.paintedMs ?? 0) - (painted[0]?.paintedMs ?? 0);
  const scores: number[] = [];
  for (const share of SAMPLE_SHARES) {
    const frame = painted[Math.floor(painted.length * share)];
    if (frame) scores.push(await similarity(page, videoPath, frame.index, frame.paintedMs));
  }
  return {
    'frames a second': ((painted.length - 1) * 1000) / lengthMs,
    'frame height': (await probe(videoPath)).streams[0]?.height ?? 0,
    'SSIM of the text': median(scores),
  };
}
