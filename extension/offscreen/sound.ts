import { type EncoderEvents, tickNowMs } from './packet.ts';

/** A second of the 10 ms pieces that Chrome sends, for while this thread is busy. */
const BUFFERED_PIECES = 100;
const MAX_DRIFT_MS = 100;
/** More 20 ms packets than that buffer holds. */
const MAX_PACKETS_ADRIFT = 60;

/**
 * Times each packet from the end of the one before. Where that stays off the time of arrival, for
 * longer than a busy thread explains, it is set right.
 */
export function createSoundClock(): (arrivedAtMs: number, lengthMs: number) => number {
  let endMs: number | undefined;
  let packetsAdrift = 0;
  return (arrivedAtMs, lengthMs) => {
    endMs = endMs === undefined ? arrivedAtMs : endMs + lengthMs;
    packetsAdrift = Math.abs(arrivedAtMs - endMs) > MAX_DRIFT_MS ? packetsAdrift + 1 : 0;
    if (packetsAdrift > MAX_PACKETS_ADRIFT) endMs = arrivedAtMs;
    return endMs - lengthMs;
  };
}

/** Encodes a track as Opus, until it ends. */
export async function encodeSound(
  track: MediaStreamAudioTrack,
  { onPacket, onError }: EncoderEvents,
): Promise<void> {
  let decoderConfig: AudioDecoderConfig | undefined;
  const timePacket = createSoundClock();
  const encoder = new AudioEncoder({
    output(chunk, metadata) {
      decoderConfig = metadata?.decoderConfig ?? decoderConfig;
      const tickMs = timePacket(tickNowMs(), Math.round((chunk.duration ?? 0) / 1000));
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
