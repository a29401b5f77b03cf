import {
  type AudioCodec,
  BufferSource,
  type EncodedPacket,
  EncodedPacketSink,
  Input,
  type InputTrack,
  type VideoCodec,
  WEBM,
} from 'mediabunny';
import type { Footage, Span } from '../ring/schema.ts';

export interface Track<Codec, Config> {
  codec: Codec;
  decoderConfig: Config;
  packets: EncodedPacket[];
}

export interface Demuxed extends Span {
  video: Track<VideoCodec, VideoDecoderConfig>;
  audio?: Track<AudioCodec, AudioDecoderConfig>;
}

async function readPackets(track: InputTrack): Promise<EncodedPacket[]> {
  const packets: EncodedPacket[] = [];
  try {
    for await (const packet of new EncodedPacketSink(track).packets()) {
      // Time that runs backwards is damage, and nothing after it can be trusted.
      if (packet.timestamp < (packets.at(-1)?.timestamp ?? 0)) break;
      packets.push(packet);
    }
  } catch {
    // Damage costs the rest of the segment. The join lists that as a gap.
  }
  return packets;
}

async function readTrack<Codec, Config>(
  track:
    | (InputTrack & {
        getCodec(): Promise<Codec | null>;
        getDecoderConfig(): Promise<Config | null>;
      })
    | null,
): Promise<Track<Codec, Config> | undefined> {
  const codec = await track?.getCodec();
  const decoderConfig = await track?.getDecoderConfig();
  if (!track || !codec || !decoderConfig) return undefined;
  return { codec, decoderConfig, packets: await readPackets(track) } as Track<Codec, Config>;
}

/** Reads a segment that may be cut at any byte. Throws where not even its first frame is whole. */
export async function demux({ blob, segmentNumber, startMs, endMs }: Footage): Promise<Demuxed> {
  const input = new Input({ source: new BufferSource(await blob.arrayBuffer()), formats: [WEBM] });
  const video = await readTrack<VideoCodec, VideoDecoderConfig>(await input.getPrimaryVideoTrack());
  if (video?.packets[0]?.type !== 'key') throw new Error('It holds no whole keyframe.');
  const audio = await readTrack<AudioCodec, AudioDecoderConfig>(await input.getPrimaryAudioTrack());
  return { segmentNumber, startMs, endMs, video, audio };
}
