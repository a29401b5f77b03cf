import { createQueue } from '../../persistence/queue.ts';
import type { Rates } from './av1.ts';
import type { Frames } from './frames.ts';
import { type EncoderEvents, tickNowMs } from './packet.ts';
import { RestingEncoder } from './resting-encoder.ts';

/** A death loses the frames that wait. */
const MAX_WAIT_MS = 130;
/** A segment's keyframe, and the save that may have asked for it, hold the encoder up for part of this. */
const KEYFRAME_GRACE_MS = 1000;

interface Job {
  frame: VideoFrame;
  tickMs: number;
  /** From then on it gives way to a newer frame. */
  lateTickMs: number;
  wantsKeyframe: boolean;
  isRepeat: boolean;
  /** A newer frame of the same segment waits behind it. */
  isSuperseded?: boolean;
}

/** Times the frames and feeds them to the encoder, which skips some where it falls behind. */
export class VideoEncoding {
  private readonly encoder: RestingEncoder;
  private readonly queue = createQueue();
  private lastJob?: Job;
  private needsKeyframe = false;
  /** No frame is skipped for a load that is known to pass. */
  private patientUntilTickMs = 0;

  constructor(
    private readonly frames: Pick<Frames, 'newest'>,
    rates: Rates,
    private readonly events: EncoderEvents,
  ) {
    this.encoder = new RestingEncoder(rates);
  }

  noteFrame(): void {
    this.enqueue({ isRepeat: false });
  }

  /** Repeats the newest frame as a keyframe. With none, the next frame is the keyframe. */
  encodeKeyframe(): void {
    this.needsKeyframe = true;
    this.patientUntilTickMs = tickNowMs() + KEYFRAME_GRACE_MS;
    this.enqueue({ isRepeat: true });
  }

  /** Settles once every frame so far has come out as a packet, or never will. */
  drain(): Promise<void> {
    return this.queue(async () => {});
  }

  close(): void {
    this.encoder.close();
  }

  private enqueue({ isRepeat }: Pick<Job, 'isRepeat'>): void {
    const { newest } = this.frames;
    if (!newest) return;
    // WebM counts in milliseconds, and no two frames may share one.
    const tickMs = Math.max(tickNowMs(), (this.lastJob?.tickMs ?? 0) + 1);
    const frame = new VideoFrame(newest, { timestamp: tickMs * 1000 });
    const lateTickMs = Math.max(tickMs + MAX_WAIT_MS, this.patientUntilTickMs);
    const job: Job = { frame, tickMs, lateTickMs, isRepeat, wantsKeyframe: this.needsKeyframe };
    if (this.lastJob) this.lastJob.isSuperseded = !job.wantsKeyframe;
    this.lastJob = job;
    this.needsKeyframe = false;
    this.queue(() => this.encode(job))
      .catch(this.events.onError)
      .finally(() => frame.close());
  }

  private async encode(job: Job): Promise<void> {
    const { frame, tickMs, wantsKeyframe, isRepeat } = job;
    if (tickNowMs() > job.lateTickMs && job.isSuperseded && !wantsKeyframe) return;
    const encoded = await this.encoder.encode(frame, wantsKeyframe);
    this.events.onPacket({ ...encoded, track: 'video', tickMs, isRepeat });
  }
}
