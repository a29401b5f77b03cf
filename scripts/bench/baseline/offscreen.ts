/** The usual recorder: VP9 at 1080p, 30 fps and 2.5 Mbit/s, with three segments kept in memory. */

import { AV1 } from '../../../extension/offscreen/av1.ts';
import { QUALITIES } from '../../../extension/qualities.ts';

/** In its place, only as much as any recorder must do. */
export type Floor = 'capture' | 'encode';

const SEGMENT_MS = 10_000;

let segments: Blob[] = [];
let stream: MediaStream;
let recorder: MediaRecorder;
let timer: ReturnType<typeof setTimeout>;

function openSegment(): void {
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
    openSegment();
  });
}

/** Has Afterimage's codec and rates, but makes no further keyframes and throws the packets away. */
function encodeOnly(track: MediaStreamVideoTrack): void {
  const encoder = new VideoEncoder({ output() {}, error: reportError });
  const { width, height, bitsPerSecond: bitrate, framesPerSecond: framerate } = QUALITIES.standard;
  encoder.configure({ ...AV1, width, height, bitrate, framerate });
  const write = (frame: VideoFrame): void => {
    if (encoder.encodeQueueSize === 0) encoder.encode(frame);
    frame.close();
  };
  void new MediaStreamTrackProcessor({ track }).readable.pipeTo(new WritableStream({ write }));
}

async function record(chromeMediaSourceId: string, floor?: Floor): Promise<object> {
  const mandatory = {
    chromeMediaSource: 'tab',
    chromeMediaSourceId,
    maxWidth: 1920,
    maxHeight: 1080,
    maxFrameRate: floor ? QUALITIES.standard.framesPerSecond : 30,
  };
  stream = await navigator.mediaDevices.getUserMedia({
    video: { mandatory },
  } as MediaStreamConstraints);
  if (!floor) openSegment();
  if (floor === 'encode') stream.getVideoTracks().forEach(encodeOnly);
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

chrome.runtime.onMessage.addListener(({ type, streamId, floor }, _sender, respond) => {
  const answer =
    type === 'record' ? record(streamId, floor) : type === 'collect' ? collect() : undefined;
  void answer?.then(respond);
  return answer !== undefined;
});
