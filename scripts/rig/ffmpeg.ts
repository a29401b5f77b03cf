import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { BAR_COUNT, BAR_HEIGHT_SHARE, readClock } from './clock.ts';

/** Judges video with ffmpeg, which shares no code with the product. */

export async function run(
  program: 'ffmpeg' | 'ffprobe',
  args: string[],
): Promise<{ stdout: Buffer; stderr: string }> {
  const options = { encoding: 'buffer', maxBuffer: 1 << 30 } as const;
  const { stdout, stderr } = await promisify(execFile)(program, ['-hide_banner', ...args], options);
  return { stdout, stderr: stderr.toString() };
}

export interface Probe {
  format: { duration: string; size: string };
  streams: { codec_type: string; codec_name: string; width?: number; height?: number }[];
}

export async function probe(path: string): Promise<Probe> {
  const { stdout } = await run('ffprobe', ['-of', 'json', '-show_format', '-show_streams', path]);
  return JSON.parse(stdout.toString());
}

/** One row would do, but ffmpeg warns of a bitrate that low. */
const ROW_COUNT = 32;
const FRAME_BYTES = BAR_COUNT * ROW_COUNT;

export interface Frame {
  videoMs: number;
  /** What the clock page showed, if it was in the picture. */
  paintedMs?: number;
  /** Of the brightest bar, from 0 to 255. */
  brightness: number;
}

export interface Decoded {
  frames: Frame[];
  /** The decoder's warnings and errors. Empty for a sound video. */
  complaints: string;
}

/** Decodes every frame, and reads the painted clock from each. */
export async function decode(path: string, barShare = BAR_HEIGHT_SHARE): Promise<Decoded> {
  const bars = `crop=iw:ih*${barShare / 4}:0:ih*${barShare / 2},scale=${BAR_COUNT}:${ROW_COUNT}:flags=area`;
  const [pixels, times] = await Promise.all([
    run('ffmpeg', [
      ...['-v', 'warning', '-i', path, '-an', '-vf', bars, '-pix_fmt', 'gray'],
      ...['-vsync', 'passthrough', '-enc_time_base', '1:1000', '-f', 'rawvideo', '-'],
    ]),
    run('ffprobe', [
      '-select_streams',
      'v',
      '-show_entries',
      'packet=pts_time',
      '-of',
      'json',
      path,
    ]),
  ]);
  const packets: { pts_time: string }[] = JSON.parse(times.stdout.toString()).packets;
  const frames = packets.map(({ pts_time }, index) => {
    const row = pixels.stdout.subarray(index * FRAME_BYTES).subarray(0, BAR_COUNT);
    return {
      videoMs: Math.round(Number(pts_time) * 1000),
      paintedMs: readClock(row),
      brightness: Math.max(...row),
    };
  });
  const decodedCount = pixels.stdout.length / FRAME_BYTES;
  const shortfall =
    decodedCount === packets.length ? '' : `${decodedCount} of ${packets.length} frames decoded.`;
  const complaints = pixels.stderr.replace(/.*-vsync is deprecated.*\n/, '') + shortfall;
  return { frames, complaints };
}
