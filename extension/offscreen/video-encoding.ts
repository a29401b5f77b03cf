import type { CaptureOptions } from '../recorder-protocol.ts';
import type { Frames } from './frames.ts';
import { type EncoderEvents, tickNowMs } from './packet.ts';

/** Past this, an encoder that has fallen behind skips to the newest frame. A death loses these. */
const MAX_FRAMES_IN_ENCODER = 2;
/** At the plain bitrate a keyframe blurs small text, and a still page then stays blurred. */
const KEYFRAME_BOOST = 4;
export const VP8 = {
  codec: 'vp8',
  contentHint: 'text',
  // With these two, each frame gives one packet, at once.
  hardwareAcceleration: 'prefer-software',
  latencyMode: 'quality',
} as const;

/** One encoder for the whole capture: a start costs more than it does to encode a still segment. */
export class VideoEncoding {
  private readonly encoder: VideoEncoder;
  private decoderConfig?: VideoDecoderConfig;
  private config?: VideoEncoderConfig;
  private framesInEncoder = 0;
  private needsKeyframe = false;
  private lastTickMs = 0;
  private repeatTickMs?: number;
  /** When the newest frame arrived, until it is encoded. */
  private waitingSinceMs?: number;

  constructor(
    private readonly frames: Pick<Frames, 'newest'>,
    private readonly rates: Pick<CaptureOptions, 'bitsPerSecond' | 'framesPerSecond'>,
    { onPacket, onError }: EncoderEvents,
  ) {
    this.encoder = new VideoEncoder({
      output: (chunk, metadata) => {
        this.framesInEncoder--;
        this.decoderConfig = metadata?.decoderConfig ?? this.decoderConfig;
        const tickMs = chunk.timestamp / 1000;
        const isRepeat = tickMs === this.repeatTickMs;
        onPacket({ track: 'video', chunk, tickMs, isRepeat, decoderConfig: this.decoderConfig });
        this.encodeWaiting();
      },
      error: onError,
    });
  }

  noteFrame(): void {
    this.waitingSinceMs = tickNowMs();
    if (this.framesInEncoder < MAX_FRAMES_IN_ENCODER) this.encodeWaiting();
  }

  /** Settles once every frame so far has come out as a packet, or never will. */
  async drain(): Promise<void> {
    this.encodeWaiting();
    await this.encoder.flush().catch(() => undefined);
  }

  /** Repeats the newest frame as a keyframe. With none, the next frame is the keyframe. */
  encodeKeyframe(): void {
    this.needsKeyframe = true;
    this.encode(tickNowMs());
    this.repeatTickMs = this.lastTickMs;
  }

  close(): void {
    if (this.encoder.state !== 'closed') this.encoder.close();
  }

  private encodeWaiting(): void {
    if (this.waitingSinceMs !== undefined) this.encode(this.waitingSinceMs);
  }

  private encode(tickMs: number): void {
    const { newest } = this.frames;
    if (!newest || this.encoder.state === 'closed') return;
    const { displayWidth: width, displayHeight: height } = newest;
    // A shared screen or window can change its size.
    const keyFrame =
      this.needsKeyframe || width !== this.config?.width || height !== this.config.height;
    const bitrate = this.rates.bitsPerSecond * (keyFrame ? KEYFRAME_BOOST : 1);
    if (keyFrame || bitrate !== this.config?.bitrate) {
      this.config = { ...VP8, width, height, bitrate, framerate: this.rates.framesPerSecond };
      this.encoder.configure(this.config);
    }

    // WebM counts in milliseconds, and no two frames may share one.
    this.lastTickMs = Math.max(tickMs, this.lastTickMs + 1);
    const frame = new VideoFrame(newest, { timestamp: this.lastTickMs * 1000 });
    this.encoder.encode(frame, { keyFrame });
    frame.close();
    this.framesInEncoder++;
    this.waitingSinceMs = undefined;
    this.needsKeyframe = false;
  }
}
