/** A worker's own API, which the DOM's types lack. */
declare const FileReaderSync: new () => { readAsDataURL(blob: Blob): string };

async function encode(frame: ImageBitmap): Promise<string> {
  const canvas = new OffscreenCanvas(frame.width, frame.height);
  canvas.getContext('2d', { alpha: false, willReadFrequently: true })?.drawImage(frame, 0, 0);
  return new FileReaderSync().readAsDataURL(await canvas.convertToBlob());
}

addEventListener('message', ({ data }) => encode(data).then(postMessage, reportError));

export {};
