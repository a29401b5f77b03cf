const COLLECT_EVERY_BYTES = 4_000_000;
/** Past V8's allowance for memory outside its heap. Its pages are never touched, so never real. */
const BALLAST_BYTES = 128_000_000;

let uncollectedBytes = 0;

/**
 * A Blob's bytes stay in the browser's process until its handle here is collected. V8 sees only the
 * handle, and would let minutes of footage pile up, so it is given a reason to collect.
 */
export function noteDroppedBlobs(sizeBytes: number): void {
  uncollectedBytes += sizeBytes;
  if (uncollectedBytes < COLLECT_EVERY_BYTES) return;
  uncollectedBytes = 0;
  new ArrayBuffer(BALLAST_BYTES);
}
