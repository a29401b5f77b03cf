/** The usual recorder: VP9 at 1080p, 30 fps and 2.5 Mbit/s, with three segments kept in memory. */

const SEGMENT_MS = 10_000;

let segments: Blob[] = [];
let recorder: MediaRecorder;
let timer: ReturnType<typeof setTimeout>;

function openSegment(stream: MediaStream): void {
  recorder = new MediaRecorder(stream, {
    mimeType: 'video/webm;codecs=vp9',
    videoBitsPerSecond: 2_500_000,
  });
  recorder.start();
  timer = setTimeout(async () => {
    const sealed = await rotate();
    segments = [...segments, sealed].slice(-3);
  }, SEGMENT_MS);
}

function rotate(): Promise<Blob> {
  return new Promise((resolve) => {
    clearTimeout(timer);
    recorder.ondataavailable = ({ data }) => resolve(data);
    recorder.stop();
    openSegment(recorder.stream);
  });
}

async function record(chromeMediaSourceId: string): Promise<object> {
  const mandatory = {
    chromeMediaSource: 'tab',
    chromeMediaSourceId,
    maxWidth: 1920,
    maxHeight: 1080,
    maxFrameRate: 30,
  };
  openSegment(
    await navigator.mediaDevices.getUserMedia({ video: { mandatory } } as MediaStreamConstraints),
  );
  return {};
}

function toBase64(blob: Blob): Promise<string> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*;base64,/, ''));
    reader.readAsDataURL(blob);
  });
}

const collect = async (): Promise<string[]> =>
  Promise.all([...segments, await rotate()].map(toBase64));

chrome.runtime.onMessage.addListener(({ type, streamId }, _sender, respond) => {
  const answer = type === 'record' ? record(streamId) : type === 'collect' ? collect() : undefined;
  answer?.then(respond);
  return answer !== undefined;
});

export {};
