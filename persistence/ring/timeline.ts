import type { Span } from './schema.ts';

/** Segments overlap a little. More than this means the clock was set back. */
const MAX_OVERLAP_MS = 500;

/** Where a segment goes in the video, by the clock as it stood at the last frame. */
export interface Placed<S extends Span> {
  segment: S;
  startMs: number;
  endMs: number;
}

/**
 * Lays a recording's segments out in time, as runs in order of age. A gap longer than the window
 * begins a new run. Where the clock was set back, what came before is moved back with it.
 */
export function layOut<S extends Span>(segments: S[], windowMs: number): Placed<S>[][] {
  const runs: Placed<S>[][] = [];
  let shiftMs = 0;
  let next: Placed<S> | undefined;
  for (const segment of segments.toReversed()) {
    const gapMs = next ? next.startMs - (segment.endMs + shiftMs) : Number.POSITIVE_INFINITY;
    const beginsAfterNext = next && segment.startMs + shiftMs > next.startMs;
    if (gapMs < -MAX_OVERLAP_MS || beginsAfterNext) shiftMs += gapMs;
    if (gapMs > windowMs) runs.unshift([]);
    next = {
      segment,
      startMs: segment.startMs + shiftMs,
      endMs: Math.min(segment.endMs + shiftMs, next?.startMs ?? Number.POSITIVE_INFINITY),
    };
    runs[0]?.unshift(next);
  }
  return runs;
}

export const lengthMs = (run: Placed<Span>[] = []): number =>
  (run.at(-1)?.endMs ?? 0) - (run[0]?.startMs ?? 0);

/**
 * The number of the oldest segment that is needed to cover the window. A gap between runs counts
 * for nothing, so a night's sleep pushes no footage out.
 */
export function oldestNeeded(segments: Span[], windowMs: number): number {
  let neededMs = windowMs;
  for (const run of layOut(segments, windowMs).toReversed()) {
    const endMs = run.at(-1)?.endMs ?? 0;
    const oldest = run.findLast(({ startMs }) => endMs - startMs >= neededMs);
    if (oldest) return oldest.segment.segmentNumber;
    neededMs -= lengthMs(run);
  }
  return 0;
}
