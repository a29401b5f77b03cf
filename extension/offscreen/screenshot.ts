/**
 * Gives a frame as the `data:` URL of a PNG, and closes it. It is encoded in a worker, because the
 * recording's frames pass through this thread.
 */
export async function toPngUrl(coming?: Promise<VideoFrame | undefined>): Promise<string> {
  const worker = new Worker('png-worker.js');
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  worker.onmessage = ({ data }) => resolve(data);
  worker.onerror = ({ message }) => reject(new Error(message));
  try {
    const frame = await coming;
    if (!frame) throw new Error('There is no frame.');
    worker.postMessage(frame, [frame]);
    return await promise;
  } finally {
    // Ending the worker frees the pixels now, and not at some later garbage collection.
    worker.terminate();
  }
}
