import type { Span } from '../../persistence/ring/schema.ts';

/** A death loses what came after the last slice. */
const SLICE_MS = 200;

export interface Part {
  blob: Blob;
  arrivedAtMs: number;
}

export interface SegmentEvents {
  onPart(segment: Segment): void;
  /** The encoder has stopped, whether it was asked to or not, and every part has arrived. */
  onEnd(segment: Segment): void;
}

/** One MediaRecorder, from its keyframe to its stop. */
export class Segment {
  readonly startMs = Date.now();
  readonly ended: Promise<void>;
  parts: Part[] = [];
  private readonly startTickMs = performance.now();
  private readonly encoder: MediaRecorder;
  private limitMs = Number.POSITIVE_INFINITY;
  private isCut = false;

  constructor(
    readonly segmentNumber: number,
    stream: MediaStream,
    bitsPerSecond: number,
    events: SegmentEvents,
  ) {
    const codecs = stream.getAudioTracks().length > 0 ? 'vp8,opus' : 'vp8';
    this.encoder = new MediaRecorder(stream, {
      mimeType: `video/webm;codecs=${codecs}`,
      videoBitsPerSecond: bitsPerSecond,
    });
    this.encoder.ondataavailable = ({ data: blob }) => {
      if (blob.size === 0 || this.isCut) return;
      this.parts.push({ blob, arrivedAtMs: this.nowMs() });
      events.onPart(this);
    };
    this.ended = new Promise((resolve) => {
      this.encoder.onstop = () => {
        events.onEnd(this);
        resolve();
      };
    });
    this.encoder.start(SLICE_MS);
  }

  /** By the clock as it stood at the start, so that a jump of the clock cannot stretch a segment. */
  private nowMs(): number {
    return this.startMs + Math.round(performance.now() - this.startTickMs);
  }

  get span(): Span {
    const endMs = Math.min(this.parts.at(-1)?.arrivedAtMs ?? this.startMs, this.limitMs);
    return { segmentNumber: this.segmentNumber, startMs: this.startMs, endMs };
  }

  /** Stopping drops the frames that are still being encoded, so `graceMs` lets them through. */
  stop(graceMs: number): void {
    this.endAt(this.nowMs() + graceMs);
    setTimeout(() => this.encoder.stop(), graceMs);
  }

  /** Frames after `atMs` are not to be used. */
  endAt(atMs: number): void {
    this.limitMs = Math.min(this.limitMs, atMs);
  }

  /** Like `endAt`, but also forgets every byte that could hold such a frame. */
  cutAt(atMs: number): void {
    this.isCut = true;
    this.parts = this.parts.filter((part) => part.arrivedAtMs <= atMs);
  }
}
