/** A worker's own API, which the DOM's types lack. */
declare const FileReaderSync: new () => { readAsDataURL(blob: Blob): string };

async function encode(frame: VideoFrame): Promise<string> {
  const canvas = new OffscreenCanvas(frame.displayWidth, frame.displayHeight);
  canvas.getContext('2d', { alpha: false, willReadFrequently: true })?.drawImage(frame, 0, 0);
  frame.close();
  return new FileReaderSync().readAsDataURL(await canvas.convertToBlob());
}

addEventListener('message', ({ data }) => encode(data).then(postMessage, reportError));

export {};
