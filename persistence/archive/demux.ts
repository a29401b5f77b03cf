import { EncodedPacket } from 'mediabunny';
import { decodeConfig, readRecords } from '../ring/packets.ts';
import type { Footage, Span } from '../ring/schema.ts';
import { isWebm, readWebmTracks } from './demux-webm.ts';

export interface Track<Config> {
  decoderConfig: Config;
  /** Timed from the segment's start. */
  packets: EncodedPacket[];
}

export interface Tracks {
  video?: Track<VideoDecoderConfig>;
  audio?: Track<AudioDecoderConfig>;
}

export interface Demuxed extends Span, Tracks {
  video: Track<VideoDecoderConfig>;
}

function readTracks(bytes: ArrayBuffer): Tracks {
  const tracks: Tracks = {};
  for (const { kind, offsetMs, body } of readRecords(bytes)) {
    if (kind === 'videoConfig') tracks.video ??= { decoderConfig: decodeConfig(body), packets: [] };
    else if (kind === 'audioConfig')
      tracks.audio ??= { decoderConfig: decodeConfig(body), packets: [] };
    else {
      const type = kind === 'deltaFrame' ? 'delta' : 'key';
      const track = kind === 'audio' ? tracks.audio : tracks.video;
      track?.packets.push(new EncodedPacket(body, type, offsetMs / 1000, 0));
    }
  }
  return tracks;
}

/** Time that runs backwards is damage, and no frame after it can be trusted. */
function untilDamage(frames: EncodedPacket[]): EncodedPacket[] {
  const end = frames.findIndex(({ timestamp }, at) => timestamp < (frames[at - 1]?.timestamp ?? 0));
  return end < 0 ? frames : frames.slice(0, end);
}

/** Reads a segment that may be cut at any byte. Throws where not even its first frame is whole. */
export async function demux({ blob, segmentNumber, startMs, endMs }: Footage): Promise<Demuxed> {
  const bytes = await blob.arrayBuffer();
  const { video, audio } = isWebm(bytes) ? await readWebmTracks(bytes) : readTracks(bytes);
  const packets = untilDamage(video?.packets ?? []);
  if (!video || packets[0]?.type !== 'key') throw new Error('It holds no whole keyframe.');
  return { segmentNumber, startMs, endMs, video: { ...video, packets }, audio };
}
