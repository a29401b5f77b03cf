import { FRAME_MS, type Player } from './player.ts';
import type { Span } from './views.ts';

/** Puts a video under the player's control, until the returned function is called. */
export function attachVideo(video: HTMLVideoElement, player: Player, span: Span): () => void {
  /** When the frame on show began. Until a seek shows its frame, the time sought. */
  let shownMs = span.startMs;
  let pauseAfterMs = Infinity;

  function onFrame(_: number, { mediaTime }: VideoFrameCallbackMetadata): void {
    frameRequest = video.requestVideoFrameCallback(onFrame);
    shownMs = span.startMs + Math.round(mediaTime * 1000);
    // A seek to a frame's very start may be rounded into the frame before.
    if (shownMs > pauseAfterMs) player.set({ timeMs: shownMs + 1, isPlaying: false });
  }
  let frameRequest = video.requestVideoFrameCallback(onFrame);

  const detach = player.attach({
    cue({ timeMs, isPlaying, speed, isMuted }) {
      pauseAfterMs = Infinity;
      // A seek decodes all that came since the keyframe, which would make Play stutter.
      const offsetMs = timeMs - span.startMs;
      const isThere = isPlaying && Math.abs(offsetMs - video.currentTime * 1000) < FRAME_MS;
      if (!isThere) {
        video.currentTime = offsetMs / 1000;
        shownMs = timeMs;
      }
      video.playbackRate = speed;
      video.muted = isMuted;
      // A pause rejects the play before it; a real failure raises the error event.
      if (isPlaying) video.play().catch(() => undefined);
      else video.pause();
    },
    readTimeMs: () => (video.ended ? span.endMs : span.startMs + video.currentTime * 1000),
    stepFrame(direction) {
      const { timeMs } = player.state;
      if (direction < 0) return player.set({ timeMs: shownMs - 1, isPlaying: false });
      if (timeMs >= span.endMs) return;
      // Frames come at no fixed rate, and a video tells the next one's time only by showing it.
      player.set({ isPlaying: true });
      video.muted = true;
      video.playbackRate = Math.min(video.playbackRate, 1);
      pauseAfterMs = timeMs;
    },
  });
  return () => {
    video.cancelVideoFrameCallback(frameRequest);
    detach();
  };
}
