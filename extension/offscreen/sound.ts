import { type EncoderEvents, tickNowMs } from './packet.ts';

/** Two seconds of the 10 ms pieces that Chrome sends, so that a busy thread loses none. */
const BUFFERED_PIECES = 200;
/** Sound is timed by its samples, and by its arrival again once the two are this far apart. */
const MAX_DRIFT_MS = 100;

/** Encodes a track as Opus, until it ends. */
export async function encodeSound(
  track: MediaStreamAudioTrack,
  { onPacket, onError }: EncoderEvents,
): Promise<void> {
  let decoderConfig: AudioDecoderConfig | undefined;
  let nextTickMs = Number.NEGATIVE_INFINITY;
  const encoder = new AudioEncoder({
    output(chunk, metadata) {
      decoderConfig = metadata?.decoderConfig ?? decoderConfig;
      const lengthMs = Math.round((chunk.duration ?? 0) / 1000);
      const heardAtMs = tickNowMs() - lengthMs;
      const tickMs = Math.abs(heardAtMs - nextTickMs) > MAX_DRIFT_MS ? heardAtMs : nextTickMs;
      nextTickMs = tickMs + lengthMs;
      onPacket({ track: 'audio', chunk, tickMs, decoderConfig });
    },
    error: onError,
  });

  const { readable } = new MediaStreamTrackProcessor({ track, maxBufferSize: BUFFERED_PIECES });
  const write = (piece: AudioData): void => {
    const { sampleRate, numberOfChannels } = piece;
    if (encoder.state === 'unconfigured')
      encoder.configure({ codec: 'opus', sampleRate, numberOfChannels });
    encoder.encode(piece);
    piece.close();
  };
  await readable.pipeTo(new WritableStream({ write })).then(() => encoder.close(), onError);
}

/** Capturing a tab's sound mutes the tab, so it is played back for as long as the capture lasts. */
export function keepAudible(recorded: MediaStreamAudioTrack, signal: AbortSignal): void {
  // A clone, which stays audible while the recorded track is silenced on a blocked site.
  const track = recorded.clone();
  const context = new AudioContext();
  context.createMediaStreamSource(new MediaStream([track])).connect(context.destination);
  signal.addEventListener('abort', () => {
    track.stop();
    void context.close();
  });
}
