/** Past V8's allowance for memory outside its heap. Its pages are never touched, so never real. */
const BALLAST_BYTES = 128_000_000;

/**
 * Gives V8 a reason to collect. A context that allocates little may go minutes without one, and
 * holds its dropped buffers meanwhile. A Blob's bytes, which V8 does not see, stay as well.
 */
export function promptCollection(): void {
  new ArrayBuffer(BALLAST_BYTES);
}
