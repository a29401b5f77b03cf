/** What an encoder gives. */
export interface Packet {
  track: 'video' | 'audio';
  chunk: EncodedVideoChunk | EncodedAudioChunk;
  /** By `performance.now()`, in whole milliseconds. */
  tickMs: number;
  decoderConfig?: VideoDecoderConfig | AudioDecoderConfig;
}

export interface EncoderEvents {
  onPacket(packet: Packet): void;
  onError(error: DOMException): void;
}

export const tickNowMs = (): number => Math.round(performance.now());
