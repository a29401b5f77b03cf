import { BufferSource, EncodedPacketSink, Input, type InputTrack, WEBM } from 'mediabunny';
import type { Track, Tracks } from './demux.ts';

/** Reads the segments that version 0.1 stored, each of which is a WebM of VP8 and Opus. */

const WEBM_MAGIC = 0x1a45dfa3;

export const isWebm = (bytes: ArrayBuffer): boolean =>
  bytes.byteLength >= 4 && new DataView(bytes).getUint32(0) === WEBM_MAGIC;

async function readTrack<Config>(
  track: (InputTrack & { getDecoderConfig(): Promise<Config | null> }) | null,
): Promise<Track<Config> | undefined> {
  const decoderConfig = (await track?.getDecoderConfig()) as Config | null;
  if (!track || !decoderConfig) return undefined;
  const packets: Track<Config>['packets'] = [];
  try {
    for await (const packet of new EncodedPacketSink(track).packets()) packets.push(packet);
  } catch {
    // Damage costs the rest of the segment. The join lists that as a gap.
  }
  return { decoderConfig, packets };
}

export async function readWebmTracks(bytes: ArrayBuffer): Promise<Tracks> {
  const input = new Input({ source: new BufferSource(bytes), formats: [WEBM] });
  return {
    video: await readTrack<VideoDecoderConfig>(await input.getPrimaryVideoTrack()),
    audio: await readTrack<AudioDecoderConfig>(await input.getPrimaryAudioTrack()),
  };
}
