import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ensureArchive } from '../../persistence/archive/build.ts';
import { demux } from '../../persistence/archive/demux.ts';
import { readArchive } from '../../persistence/archive/read.ts';
import { assembleVideo } from '../../persistence/archive/video.ts';
import { appendSlice, sealSegment } from '../../persistence/ring/footage.ts';
import { encodeConfig, writeRecords } from '../../persistence/ring/packets.ts';
import { recoverRecording } from '../../persistence/ring/pin.ts';
import { decode, probe, run } from '../../scripts/rig/ffmpeg.ts';
import { ensurePrograms } from '../../scripts/setup/programs.ts';
import { aRecording, emptyDatabase, START_MS } from '../support/ring.ts';

const dir = mkdtempSync(join(tmpdir(), 'afterimage-'));
const recording = aRecording();
let stored: Buffer;

/** As version 0.1 stored it: no duration, no cues. Ten frames a second, a keyframe every five seconds. */
async function encodeWebm(size) {
  const { stdout } = await run('ffmpeg', [
    ...['-f', 'lavfi', '-i', `testsrc=size=${size}:rate=10:duration=10.2`],
    ...[
      '-c:v',
      'libvpx',
      '-g',
      '50',
      '-keyint_min',
      '50',
      '-auto-alt-ref',
      '0',
      '-live',
      '1',
      '-f',
      'webm',
      '-',
    ],
  ]);
  return stdout;
}

/** The same frames as the recorder stores them. */
async function encode(size) {
  const { video } = await demux(segment(0, 0, await encodeWebm(size)));
  const frames = video.packets.map(({ type, timestamp, data }) => ({
    kind: `${type}Frame`,
    offsetMs: Math.round(timestamp * 1000),
    body: data,
  }));
  const config = { kind: 'videoConfig', offsetMs: 0, body: encodeConfig(video.decoderConfig) };
  return Buffer.from(await writeRecords([config, ...frames]).arrayBuffer());
}

beforeAll(async () => {
  ensurePrograms(['ffmpeg']);
  stored = await encode('160x120');
}, 300_000);
afterAll(() => rmSync(dir, { recursive: true }));

const segment = (segmentNumber, startMs = segmentNumber * 10_000, bytes = stored) => ({
  segmentNumber,
  startMs: START_MS + startMs,
  endMs: START_MS + startMs + 10_150,
  blob: new Blob([bytes]),
});

async function inspect({ bytes }) {
  const path = join(dir, 'joined.webm');
  writeFileSync(path, Buffer.from(bytes));
  return {
    ...(await decode(path)),
    durationMs: Math.round((await probe(path)).format.duration * 1000),
  };
}

test('the join starts on the latest keyframe that covers the window, and repeats no frame', async () => {
  const last = { ...segment(3), endMs: START_MS + 37_000 };
  const { video, warnings } = await assembleVideo(
    [segment(0), segment(1), segment(2), last],
    recording,
  );
  const { frames, complaints, durationMs } = await inspect(video);
  expect(video.meta).toMatchObject({
    startedAt: new Date(START_MS + 5000).toISOString(),
    durationMs: 32_000,
    gaps: [],
  });
  expect(frames.map(({ videoMs }) => videoMs)).toEqual(
    Array.from({ length: 320 }, (_, index) => index * 100),
  );
  expect([complaints, durationMs, warnings]).toEqual(['', 32_000, []]);
});

test('segments of different sizes play as one video', async () => {
  const { video } = await assembleVideo(
    [segment(0), segment(1, 10_000, await encode('96x128'))],
    recording,
  );
  const { frames, complaints } = await inspect(video);
  expect([frames.length, complaints]).toEqual([202, '']);
});

test('across a gap the last frame holds, and the gap is listed', async () => {
  const { video, warnings } = await assembleVideo([segment(0), segment(1, 12_000)], recording);
  expect(video.meta.gaps).toEqual([{ startMs: 10_100, durationMs: 1900 }]);
  expect(warnings).toEqual(['The video has a gap of 1.9 s at 10.1 s.']);
});

test.each([
  ['garbage', new Blob([Buffer.alloc(5000, 'junk')])],
  ['empty', new Blob([])],
  ['unreadable', { arrayBuffer: () => Promise.reject(new DOMException('', 'NotReadableError')) }],
])('a segment that is %s costs that segment alone', async (_, blob) => {
  const { video, warnings } = await assembleVideo(
    [segment(0), { ...segment(1), blob }, segment(2)],
    recording,
  );
  expect(warnings).toEqual([
    expect.stringMatching(/^10\.\d s of video from .*12:00:10.* could not be read: \w/),
    'The video has a gap of 9.9 s at 10.1 s.',
  ]);
  expect((await inspect(video)).complaints).toBe('');
});

describe.each([
  ['the recorder', encode],
  ['version 0.1', encodeWebm],
])('footage that %s stored', (_, encodeAs) => {
  test('torn at any byte, leaves a video that decodes and a word on what is missing', async () => {
    const bytes = await encodeAs('160x120');
    const cut = fc.oneof(fc.nat(600), fc.nat(Math.floor(bytes.length / 2)));
    const property = fc.property(cut, async (length) => {
      const torn = segment(1, 10_000, bytes.subarray(0, length));
      const { video, warnings } = await assembleVideo([segment(0), torn, segment(2)], recording);
      expect(await inspect(video)).toMatchObject({ complaints: '', durationMs: 30_150 });
      expect(warnings.join()).toContain('gap');
    });
    await fc.assert(property, { seed: 4, numRuns: 12 });
  });

  test('becomes an archive from the database alone, and only once', async () => {
    await emptyDatabase();
    const bytes = await encodeAs('160x120');
    await sealSegment(recording, segment(0, 0, bytes));
    for (const sliceNumber of [0, 1, 2]) {
      const blob = new Blob([bytes.subarray(sliceNumber * 7001, (sliceNumber + 1) * 7001)]);
      await appendSlice(recording, {
        ...segment(1),
        endMs: START_MS + 11_000 + sliceNumber,
        sliceNumber,
        blob,
      });
    }
    const { id } = await recoverRecording('extension-ended', START_MS + 60_000);
    const first = await ensureArchive(id, { viewerTemplate: 'first<!--archive-->' });
    const second = await ensureArchive(id, { viewerTemplate: 'second<!--archive-->' });
    expect(Buffer.from(await second.arrayBuffer())).toEqual(Buffer.from(await first.arrayBuffer()));

    const { meta, video } = await readArchive(first);
    expect(meta).toMatchObject({
      reason: 'recovered',
      video: { durationMs: 11_002 },
      warnings: [],
    });
    expect((await inspect({ bytes: await video.arrayBuffer() })).complaints).toBe('');
  });
});

test('sound that steps back in time is dropped until it has caught up', async () => {
  const config = { codec: 'opus', sampleRate: 48_000, numberOfChannels: 2 };
  const silence = Uint8Array.of(0xfc, 0xff, 0xfe);
  const sound = writeRecords([
    { kind: 'audioConfig', offsetMs: 0, body: encodeConfig(config) },
    ...[-20, 0, 20, 40, 0, 20, 40, 60].map((offsetMs) => ({
      kind: 'audio',
      offsetMs,
      body: silence,
    })),
  ]);
  const { video } = await assembleVideo(
    [{ ...segment(0), blob: new Blob([stored, sound]) }],
    recording,
  );
  const { audio } = await demux(segment(0, 0, video.bytes));
  expect(audio.packets.map(({ timestamp }) => timestamp)).toEqual([0, 0.02, 0.04, 0.06]);
});

test('with no readable segment there is no video, and no error', async () => {
  const { video, warnings } = await assembleVideo([segment(0, 0, Buffer.from('junk'))], recording);
  expect([video, warnings.at(-1)]).toEqual([undefined, 'No frame of video could be read.']);
});

test('after a sleep the video begins afresh, and what came before is kept beside it', async () => {
  const { video, earlierVideo } = await assembleVideo(
    [segment(0), segment(1), segment(2, 8 * 3_600_000)],
    recording,
  );
  expect([video.meta.durationMs, earlierVideo.meta.durationMs]).toEqual([10_150, 20_150]);
});
