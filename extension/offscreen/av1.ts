import { AV1_CODEC } from '../../persistence/ring/packets.ts';
import type { CaptureOptions } from '../recorder-protocol.ts';
import type { Packet } from './packet.ts';

export const AV1 = {
  codec: AV1_CODEC,
  contentHint: 'text',
  latencyMode: 'realtime',
  // With two layers the encoder keeps fewer reference pictures, which spares 20 MB.
  scalabilityMode: 'L1T2',
  // With these two, each frame gives one packet, at once. At a constant rate some are dropped.
  hardwareAcceleration: 'prefer-software',
  bitrateMode: 'variable',
} as const;

export type Rates = Pick<CaptureOptions, 'bitsPerSecond' | 'framesPerSecond'>;
export type Encoded = Pick<Packet, 'chunk' | 'decoderConfig'>;

/** Chrome's encoder, one frame at a time. */
export class Av1Encoder {
  private config?: VideoEncoderConfig;
  private decoderConfig?: VideoDecoderConfig;
  private pending?: PromiseWithResolvers<Encoded>;
  private readonly encoder = new VideoEncoder({
    output: (chunk, metadata) => {
      this.decoderConfig = metadata?.decoderConfig ?? this.decoderConfig;
      this.pending?.resolve({ chunk, decoderConfig: this.decoderConfig });
    },
    error: (error) => this.pending?.reject(error),
  });

  constructor(private readonly rates: Rates) {}

  /** The first frame is always a keyframe. */
  encode(frame: VideoFrame, wantsKeyframe: boolean): Promise<Encoded> {
    const { displayWidth: width, displayHeight: height } = frame;
    // A shared screen or window can change its size.
    const isNewSize = width !== this.config?.width || height !== this.config.height;
    if (isNewSize) {
      const { bitsPerSecond: bitrate, framesPerSecond: framerate } = this.rates;
      this.config = { ...AV1, width, height, bitrate, framerate };
      this.encoder.configure(this.config);
    }
    this.encoder.encode(frame, { keyFrame: wantsKeyframe || isNewSize });
    this.pending = Promise.withResolvers();
    return this.pending.promise;
  }

  close(): void {
    if (this.encoder.state !== 'closed') this.encoder.close();
    this.pending?.reject(new Error('The encoder was closed.'));
  }
}
