/** What an encoder gives. */
export interface Packet {
  track: 'video' | 'audio';
  chunk: EncodedVideoChunk | EncodedAudioChunk;
  /** By `performance.now()`, in whole milliseconds. */
  tickMs: number;
  /** It repeats a frame, and so is no sign that the source is alive. */
  isRepeat?: boolean;
  decoderConfig?: VideoDecoderConfig | AudioDecoderConfig;
}

export interface EncoderEvents {
  onPacket(packet: Packet): void;
  onError(error: Error): void;
}

export const tickNowMs = (): number => Math.round(performance.now());
