import {
  BufferTarget,
  EncodedAudioPacketSource,
  type EncodedPacket,
  EncodedVideoPacketSource,
  Output,
  WebMOutputFormat,
} from 'mediabunny';
import type { Placed } from '../ring/timeline.ts';
import type { Demuxed } from './demux.ts';
import type { VideoMeta } from './meta.ts';

/** A still page gives a frame every two seconds. Much longer is a fault. */
const MAX_FRAME_INTERVAL_MS = 3000;
/** The wall clock can step a little between two segments of one capture. */
const MAX_SEAM_MS = 50;

export interface JoinedVideo {
  /** Not a Blob, which Chrome would copy to another process and back for the zip. */
  bytes: ArrayBuffer;
  meta: Omit<VideoMeta, 'path'>;
}

interface Timed {
  packet: EncodedPacket;
  atMs: number;
  from: Placed<Demuxed>;
}

/** Puts a track's packets on the wall clock, less those past their segment's end. */
function onWallClock(run: Placed<Demuxed>[], kind: 'video' | 'audio'): Timed[] {
  return run.flatMap((from) =>
    (from.segment[kind]?.packets ?? [])
      .map((packet) => ({ packet, from, atMs: from.startMs + Math.round(packet.timestamp * 1000) }))
      .filter(({ atMs }) => atMs < from.endMs),
  );
}

function findGaps(frames: Timed[], startMs: number, endMs: number): VideoMeta['gaps'] {
  return frames.flatMap((frame, index) => {
    const next = frames[index + 1];
    const durationMs = (next?.atMs ?? endMs) - frame.atMs;
    const captureBroke = next && next.from.startMs - frame.from.endMs > MAX_SEAM_MS;
    const isGap = captureBroke || durationMs > MAX_FRAME_INTERVAL_MS;
    return isGap ? [{ startMs: frame.atMs - startMs, durationMs }] : [];
  });
}

/**
 * Joins a run of segments packet by packet, from the latest keyframe that still covers the window.
 * Nothing is decoded. Gives nothing where the run has no frame.
 */
export async function joinRun(
  run: Placed<Demuxed>[],
  windowMs: number,
): Promise<JoinedVideo | undefined> {
  const endMs = run.at(-1)?.endMs ?? 0;
  const allFrames = onWallClock(run, 'video');
  const firstIndex = allFrames.findLastIndex(
    ({ packet, atMs }) => packet.type === 'key' && atMs <= endMs - windowMs,
  );
  const frames = allFrames.slice(Math.max(0, firstIndex));
  const first = frames[0];
  if (!first) return undefined;

  const { video } = first.from.segment;
  const audio = run.find(({ segment }) => segment.audio)?.segment.audio;
  const startMs = first.atMs;
  const target = new BufferTarget();
  const output = new Output({ format: new WebMOutputFormat(), target });
  // Versions before 0.3 recorded VP8.
  const codec = video.decoderConfig.codec === 'vp8' ? 'vp8' : 'av1';
  const videoSource = new EncodedVideoPacketSource(codec);
  const audioSource = audio && new EncodedAudioPacketSource('opus');
  output.addVideoTrack(videoSource);
  if (audioSource) output.addAudioTrack(audioSource);
  await output.start();

  const toSeconds = (atMs: number): number => (atMs - startMs) / 1000;
  for (const [index, { packet, atMs }] of frames.entries()) {
    const duration = ((frames[index + 1]?.atMs ?? endMs) - atMs) / 1000;
    const moved = packet.clone({ timestamp: toSeconds(atMs), duration });
    await videoSource.add(moved, { decoderConfig: video.decoderConfig });
  }
  let heardUntilMs = startMs;
  for (const { packet, atMs } of onWallClock(run, 'audio')) {
    // Sound steps back where its clock was set right.
    if (atMs < heardUntilMs) continue;
    heardUntilMs = atMs + 1;
    const moved = packet.clone({ timestamp: toSeconds(atMs) });
    await audioSource?.add(moved, { decoderConfig: audio?.decoderConfig });
  }
  await output.finalize();

  return {
    bytes: target.buffer ?? new ArrayBuffer(0),
    meta: {
      startedAt: new Date(startMs).toISOString(),
      durationMs: endMs - startMs,
      width: video.decoderConfig.codedWidth ?? 0,
      height: video.decoderConfig.codedHeight ?? 0,
      codec,
      hasAudio: audio !== undefined,
      gaps: findGaps(frames, startMs, endMs),
    },
  };
}
