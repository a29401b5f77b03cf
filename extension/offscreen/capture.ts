import type { Recording } from '../../persistence/ring/schema.ts';
import type { CaptureOptions, RecorderEnd } from '../recorder-protocol.ts';
import { Segment } from './segment.ts';
import { keepAudible } from './stream.ts';
import { Watchdog } from './watchdog.ts';
import { FootageWriter } from './writer.ts';

const SEGMENT_MS = 10_000;
/** How long a segment runs on beside the next, so that no frame falls between them. */
const HANDOVER_MS = 100;
/** A capture that has only just begun needs this long to get its first frame through the encoder. */
const WARM_UP_MS = 600;
/** Chrome shows the old page until the new one paints, for up to half a second. */
const REVEAL_DELAY_MS = 800;

export interface CaptureEvents {
  onFirstStored(): void;
  /** Called once, when all that could be stored has been. */
  onEnd(end: RecorderEnd, detail?: string): void;
}

/** Records one stream as a chain of segments, until the stream ends or something fails. */
export class Capture {
  private readonly running = new AbortController();
  private readonly writer: FootageWriter;
  private readonly watchdog: Watchdog;
  /** The open segment, last, after any that are handing over to it. */
  private segments: Segment[] = [];
  private rotationTimer?: ReturnType<typeof setTimeout>;
  private revealTimer?: ReturnType<typeof setTimeout>;
  private hasStored = false;
  /** The segment with which the latest blackout began. */
  private firstBlackNumber = 0;
  private readonly warm = Promise.withResolvers<void>();

  constructor(
    readonly stream: MediaStream,
    recording: Recording,
    private nextSegmentNumber: number,
    private readonly options: CaptureOptions,
    private readonly events: CaptureEvents,
  ) {
    this.writer = new FootageWriter(recording, () => this.noteStored());
    this.watchdog = new Watchdog(
      {
        areWritesFailing: () => this.writer.failure !== undefined,
        onJump: (lastGoodMs) => {
          for (const segment of this.segments) segment.endAt(lastGoodMs);
          this.rotate();
        },
        onNoSlice: () => void this.end('failed', 'No video arrived for 5 s.'),
        onNothingStored: () => void this.end('storage-failed', this.writer.failure),
      },
      this.running.signal,
    );
    keepAudible(stream, this.running.signal);
    stream.getVideoTracks()[0]?.addEventListener('ended', () => void this.end('source-ended'));
    this.enableTracks(!options.isConcealed);
    setTimeout(this.warm.resolve, WARM_UP_MS);
    this.rotate();
  }

  private get isConcealed(): boolean {
    return this.stream.getTracks().some((track) => !track.enabled);
  }

  async flush(): Promise<void> {
    await this.warm.promise;
    const sealing = this.segments;
    this.rotate();
    await Promise.all(sealing.map((segment) => segment.ended));
    await this.writer.drained;
    if (this.writer.failure) throw new Error(this.writer.failure);
  }

  conceal(sinceMs: number): void {
    clearTimeout(this.revealTimer);
    this.revealTimer = undefined;
    if (!this.isConcealed) {
      this.enableTracks(false);
      for (const segment of this.segments) segment.cutAt(sinceMs);
      this.firstBlackNumber = this.nextSegmentNumber;
      this.rotate();
    }
    this.writer.cut(sinceMs, this.firstBlackNumber);
  }

  reveal(): void {
    if (this.isConcealed)
      this.revealTimer ??= setTimeout(() => this.enableTracks(true), REVEAL_DELAY_MS);
  }

  async end(end: RecorderEnd, detail?: string): Promise<void> {
    if (end === 'stopped') await this.warm.promise;
    if (this.running.signal.aborted) return;
    this.watchdog.checkClock();
    this.running.abort();
    clearTimeout(this.rotationTimer);
    this.segments.at(-1)?.stop(HANDOVER_MS);
    await Promise.all(this.segments.map((segment) => segment.ended));
    for (const track of this.stream.getTracks()) track.stop();
    // Writes that hang are why a capture ends as `storage-failed`.
    if (end !== 'storage-failed') await this.writer.drained;
    this.events.onEnd(end, detail);
  }

  private enableTracks(isEnabled: boolean): void {
    for (const track of this.stream.getTracks()) track.enabled = isEnabled;
  }

  /** Opens the next segment before the open one stops. */
  private rotate(): void {
    this.watchdog.checkClock();
    if (this.running.signal.aborted || !this.stream.active) return;
    const next = new Segment(this.nextSegmentNumber++, this.stream, this.options.bitsPerSecond, {
      onPart: (segment) => {
        this.watchdog.noteSlice();
        this.writer.append(segment);
      },
      onEnd: (segment) => this.close(segment),
    });
    this.segments.at(-1)?.stop(HANDOVER_MS);
    this.segments = [...this.segments, next];
    clearTimeout(this.rotationTimer);
    this.rotationTimer = setTimeout(() => this.rotate(), SEGMENT_MS);
  }

  private close(segment: Segment): void {
    const wasOpen = segment === this.segments.at(-1);
    this.segments = this.segments.filter((other) => other !== segment);
    this.writer.seal(segment);
    if (wasOpen && this.stream.active) void this.end('failed', 'The encoder stopped.');
  }

  private noteStored(): void {
    this.watchdog.noteStored();
    if (!this.hasStored) this.events.onFirstStored();
    this.hasStored = true;
    this.warm.resolve();
  }
}
