import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import JSZip from 'jszip';
import type { Meta } from '../../persistence/archive/meta.ts';
import { type Decoded, decode } from './ffmpeg.ts';

export interface Unzipped {
  dir: string;
  entries: string[];
  meta: Meta;
  /** Empty where the archive has no video. */
  videoPath: string;
}

/** Unzips into a folder beside the zip, checking every entry's checksum. */
export async function extract(zipPath: string): Promise<Pick<Unzipped, 'dir' | 'entries'>> {
  const zip = await JSZip.loadAsync(await readFile(zipPath), { checkCRC32: true });
  const dir = zipPath.replace(/\.zip$/, '');
  const files = Object.values(zip.files).filter((file) => !file.dir);
  for (const file of files) {
    await mkdir(dirname(join(dir, file.name)), { recursive: true });
    await writeFile(join(dir, file.name), await file.async('nodebuffer'));
  }
  return { dir, entries: files.map((file) => file.name) };
}

export async function unzip(zipPath: string): Promise<Unzipped> {
  const { dir, entries } = await extract(zipPath);
  const meta: Meta = JSON.parse(await readFile(join(dir, 'meta.json'), 'utf8'));
  const videoPath = meta.video ? join(dir, meta.video.path) : '';
  return { dir, entries, meta, videoPath };
}

export interface Judged extends Unzipped, Decoded {
  /** Every time that a frame shows, in order. */
  paintedMs: number[];
  /** The longest stretch between two frames' painted times. */
  longestStepMs: number;
  /** The most that `startedAt + t` is off what a frame shows, on a page that never stops painting. */
  worstSkewMs: number;
}

export const longestStep = (timesMs: number[]): number =>
  Math.max(...timesMs.map((timeMs, index) => timeMs - (timesMs[index - 1] ?? timeMs)));

/** Unzips a recording of the clock page, and measures it by the painted clock. */
export async function judge(zipPath: string): Promise<Judged> {
  const unzipped = await unzip(zipPath);
  if (!unzipped.meta.video) throw new Error(`The archive has no video: ${unzipped.meta.warnings}`);
  const decoded = await decode(unzipped.videoPath);
  const startedAtMs = Date.parse(unzipped.meta.video.startedAt);
  const paintedMs = decoded.frames.flatMap((frame) => frame.paintedMs ?? []);
  const skewsMs = decoded.frames.map(({ videoMs, paintedMs: shownMs }) =>
    shownMs === undefined ? 0 : Math.abs(startedAtMs + videoMs - shownMs),
  );
  return {
    ...unzipped,
    ...decoded,
    paintedMs,
    longestStepMs: longestStep(paintedMs),
    worstSkewMs: Math.max(...skewsMs),
  };
}
