/** Kept, as each frame would leave megabytes of garbage. So only one call may run at a time. */
let pixels = new ArrayBuffer(0);

/** The same for two frames only if they show the same picture. */
export async function fingerprint(frame: VideoFrame): Promise<string> {
  const sizeBytes = frame.allocationSize();
  if (pixels.byteLength !== sizeBytes) pixels = new ArrayBuffer(sizeBytes);
  await frame.copyTo(pixels);
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-1', pixels));
  return `${frame.displayWidth}x${frame.displayHeight} ${digest}`;
}
