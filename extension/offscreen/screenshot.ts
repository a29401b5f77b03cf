/** Gives the stream's next frame as the `data:` URL of a PNG. */
export async function takeScreenshot(stream: MediaStream | undefined): Promise<string> {
  const track = stream?.getVideoTracks()[0];
  if (!track) throw new Error('Nothing is being captured.');
  return toPngUrl(new ImageCapture(track).grabFrame());
}

/** Encodes in a worker, because the recording's frames pass through this thread. */
export async function toPngUrl(frame: Promise<ImageBitmap>): Promise<string> {
  const worker = new Worker('png-worker.js');
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  worker.onmessage = ({ data }) => resolve(data);
  worker.onerror = ({ message }) => reject(new Error(message));
  frame.then((bitmap) => worker.postMessage(bitmap, [bitmap]), reject);
  // Ending the worker frees the pixels now, and not at some later garbage collection.
  return promise.finally(() => worker.terminate());
}
