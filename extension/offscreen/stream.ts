import type { CaptureOptions } from '../recorder-protocol.ts';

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
  // Tab capture takes only Chrome's legacy `mandatory` constraints, which the DOM's types lack.
  return navigator.mediaDevices.getUserMedia({
    video: { mandatory: { ...tab, ...size, maxFrameRate: framesPerSecond } },
    audio: hasAudio && { mandatory: tab },
  } as MediaStreamConstraints);
}

function openScreen({ width, height, framesPerSecond }: CaptureOptions): Promise<MediaStream> {
  return navigator.mediaDevices.getDisplayMedia({
    video: {
      displaySurface: 'monitor',
      width: { max: width },
      height: { max: height },
      frameRate: { max: framesPerSecond },
    },
  });
}

export function openStream(options: CaptureOptions): Promise<MediaStream> {
  return options.streamId ? openTab(options) : openScreen(options);
}

/** Capturing a tab's sound mutes the tab, so it is played back for as long as the capture lasts. */
export function keepAudible(stream: MediaStream, signal: AbortSignal): void {
  // A clone, which stays audible while the recorded track is silenced on a blocked site.
  const track = stream.getAudioTracks()[0]?.clone();
  if (!track) return;
  const context = new AudioContext();
  context.createMediaStreamSource(new MediaStream([track])).connect(context.destination);
  signal.addEventListener('abort', () => {
    track.stop();
    void context.close();
  });
}
