import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from '../../../scripts/rig/ffmpeg.ts';

const fill = (color, from) => `drawbox=c=${color}:t=fill:enable='gte(t,${from})'`;
/** Over the second quarter of the width and of the height. */
const MAGENTA_BOX = 'drawbox=iw/4:ih/4:iw/4:ih/4:magenta:t=fill';

/**
 * Eight seconds with what makes a real recording hard to edit: few keyframes, a frame that holds
 * from 1.9 to 3 s, a change of size at 5 s, and sound. It is red until 1.5 s, then green, blue from
 * 3 s and yellow from 7 s, and always has a magenta box. The screenshot is yellow too.
 */
export async function sampleMedia(dir) {
  const paint = (name, source, filters, options) =>
    run('ffmpeg', [
      '-f',
      'lavfi',
      '-i',
      source,
      '-vf',
      [...filters, MAGENTA_BOX].join(','),
      ...options.split(' '),
      join(dir, name),
    ]);
  const vp8 = '-vsync vfr -c:v libvpx -deadline realtime';
  const hold = "select='not(between(t,1.95,2.95))'";
  await paint(
    'a.webm',
    'color=red:640x360:10:d=5',
    [fill('lime', 1.5), fill('blue', 3), hold],
    vp8,
  );
  await paint('b.webm', 'color=blue:480x270:10:d=3', [fill('yellow', 2)], vp8);
  await paint('sample.png', 'color=yellow:800x450', [], '-frames:v 1');
  await writeFile(join(dir, 'parts.txt'), 'file a.webm\nfile b.webm\n');
  await run('ffmpeg', [
    ...['-f', 'concat', '-i', join(dir, 'parts.txt'), '-f', 'lavfi', '-i', 'sine=d=8:r=48000'],
    ...['-c:v', 'copy', '-c:a', 'libopus', join(dir, 'sample.webm')],
  ]);
  const blobOf = async (name) => new Blob([await readFile(join(dir, name))]);
  return { video: await blobOf('sample.webm'), screenshot: await blobOf('sample.png') };
}

const COLORS = ['black', 'blue', 'green', 'cyan', 'red', 'magenta', 'yellow', 'white'];

/** The colours found in each frame of a video or a picture, as ffmpeg decodes it. */
export async function colorsByFrame(path) {
  const [width, height] = [160, 90];
  const { stdout: pixels } = await run('ffmpeg', [
    ...['-i', path, '-vsync', 'passthrough', '-enc_time_base', '1:1000'],
    ...[
      '-s',
      `${width}x${height}`,
      '-sws_flags',
      'neighbor',
      '-f',
      'rawvideo',
      '-pix_fmt',
      'rgb24',
      '-',
    ],
  ]);
  const frameBytes = width * height * 3;
  return Array.from({ length: pixels.length / frameBytes }, (_, frame) => {
    const found = new Set();
    for (let at = frame * frameBytes; at < (frame + 1) * frameBytes; at += 3) {
      found.add(COLORS[(pixels[at] >> 7) * 4 + (pixels[at + 1] >> 7) * 2 + (pixels[at + 2] >> 7)]);
    }
    return [...found].sort().join(' ');
  });
}
