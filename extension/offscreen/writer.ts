import { messageOf } from '../../persistence/errors.ts';
import { createQueue } from '../../persistence/queue.ts';
import { appendSlice, cutFootage, sealSegment } from '../../persistence/ring/footage.ts';
import type { Recording } from '../../persistence/ring/schema.ts';
import { promptCollection } from '../garbage.ts';
import type { Part, Segment } from './segment.ts';

const COLLECT_EVERY_BYTES = 4_000_000;

const joined = (parts: Part[]): Blob => new Blob(parts.map((part) => part.blob));

/**
 * Writes segments to the ring, one transaction at a time. Each write takes all that its segment has
 * not stored yet, so writes that fall behind merge, and the next one makes up for one that failed.
 */
export class FootageWriter {
  /** Why the latest write failed, if it did. */
  failure?: string;
  private uncollectedBytes = 0;
  private readonly queue = createQueue();
  private readonly storedPartCounts = new WeakMap<Segment, number>();

  constructor(
    private readonly recording: Recording,
    private readonly onStored: () => void,
  ) {}

  /** Settles once every write asked for so far has been tried. */
  get drained(): Promise<void> {
    return this.queue(async () => {});
  }

  append(segment: Segment): void {
    this.enqueue(async () => {
      const sliceNumber = this.storedPartCounts.get(segment) ?? 0;
      const parts = segment.parts.slice(sliceNumber);
      if (parts.length === 0) return;
      await appendSlice(this.recording, { ...segment.span, sliceNumber, blob: joined(parts) });
      this.storedPartCounts.set(segment, sliceNumber + parts.length);
      this.stored();
    });
  }

  seal(segment: Segment): void {
    this.enqueue(async () => {
      const { span, parts } = segment;
      if (span.endMs <= span.startMs) return;
      const blob = joined(parts);
      await sealSegment(this.recording, { ...span, blob });
      this.stored();
      this.uncollectedBytes += blob.size;
      if (this.uncollectedBytes < COLLECT_EVERY_BYTES) return;
      this.uncollectedBytes = 0;
      promptCollection();
    });
  }

  cut(atMs: number, beforeSegmentNumber: number): void {
    this.enqueue(() => cutFootage(this.recording.id, atMs, beforeSegmentNumber));
  }

  private stored(): void {
    this.failure = undefined;
    this.onStored();
  }

  private enqueue(write: () => Promise<void>): void {
    void this.queue(() =>
      write().catch((error: unknown) => {
        this.failure = messageOf(error);
      }),
    );
  }
}
