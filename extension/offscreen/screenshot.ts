/** Gives the stream's next frame as the `data:` URL of a PNG. */
export async function takeScreenshot(stream: MediaStream | undefined): Promise<string> {
  const track = stream?.getVideoTracks()[0];
  if (!track) throw new Error('Nothing is being captured.');
  return toPngUrl(await new ImageCapture(track).grabFrame());
}

/** `toBlob` waits for idle time between frames, which a document that never paints does not have. */
export function toPngUrl(frame: ImageBitmap): string {
  const canvas = document.createElement('canvas');
  canvas.width = frame.width;
  canvas.height = frame.height;
  canvas.getContext('bitmaprenderer', { alpha: false })?.transferFromImageBitmap(frame);
  const url = canvas.toDataURL();
  // Frees the pixels now, and not at the next garbage collection.
  canvas.getContext('bitmaprenderer')?.transferFromImageBitmap(null);
  return url;
}
