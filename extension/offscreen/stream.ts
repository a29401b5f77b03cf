import type { CaptureOptions } from '../recorder-protocol.ts';

/** Chrome repeats a still picture at this rate, which shows that the capture is alive. */
const MIN_FRAMES_PER_SECOND = 0.5;

function openTab({
  streamId,
  width,
  height,
  framesPerSecond,
  hasAudio,
}: CaptureOptions): Promise<MediaStream> {
  const tab = { chromeMediaSource: 'tab', chromeMediaSourceId: streamId };
  // Equal bounds fix the size. Given a range, Chrome lowers the resolution under load.
  const size = { minWidth: width, maxWidth: width, minHeight: height, maxHeight: height };
  const rate = { minFrameRate: MIN_FRAMES_PER_SECOND, maxFrameRate: framesPerSecond };
  // Tab capture takes only Chrome's legacy `mandatory` constraints, which the DOM's types lack.
  return navigator.mediaDevices.getUserMedia({
    video: { mandatory: { ...tab, ...size, ...rate } },
    audio: hasAudio && { mandatory: tab },
  } as MediaStreamConstraints);
}

async function openScreen({
  width,
  height,
  framesPerSecond,
}: CaptureOptions): Promise<MediaStream> {
  const limits = {
    width: { max: width },
    height: { max: height },
    frameRate: { max: framesPerSecond },
  };
  const stream = await navigator.mediaDevices.getDisplayMedia({
    video: { displaySurface: 'monitor', ...limits },
  });
  // The picker's call takes no minimum.
  const frameRate = { min: MIN_FRAMES_PER_SECOND, max: framesPerSecond };
  await stream.getVideoTracks()[0]?.applyConstraints({ ...limits, frameRate });
  return stream;
}

export function openStream(options: CaptureOptions): Promise<MediaStream> {
  return options.streamId ? openTab(options) : openScreen(options);
}
