import { type Recording, SEGMENT_MS } from '../../persistence/ring/schema.ts';
import type { CaptureOptions, RecorderEnd } from '../recorder-protocol.ts';
import { Frames } from './frames.ts';
import { type EncoderEvents, type Packet, tickNowMs } from './packet.ts';
import { Segment } from './segment.ts';
import { encodeSound, keepAudible } from './sound.ts';
import { VideoEncoding } from './video-encoding.ts';
import { Watchdog } from './watchdog.ts';
import { FootageWriter } from './writer.ts';

/** A capture that has only just begun needs this long to get its first frame through the encoder. */
const WARM_UP_MS = 600;
/** At the end, an encoder that hangs is given this long. */
const DRAIN_MS = 1000;
/** Chrome shows the old page until the new one paints, for up to half a second. */
const REVEAL_DELAY_MS = 800;
/** Sound that is on its way when its track is silenced keeps coming for this long. */
const SILENCING_MS = 200;

export interface CaptureEvents {
  onFirstStored(): void;
  /** Called once, when all that could be stored has been. */
  onEnd(end: RecorderEnd, detail?: string): void;
}

/** Records one stream as a chain of segments, until the stream ends or something fails. */
export class Capture {
  private readonly running = new AbortController();
  private readonly writer: FootageWriter;
  private readonly watchdog: Watchdog;
  private readonly frames: Frames;
  private readonly video: VideoEncoding;
  /** The open segment, last, after any whose frames are still in the encoder. */
  private segments: Segment[] = [];
  private rotationTimer?: ReturnType<typeof setTimeout>;
  private revealTimer?: ReturnType<typeof setTimeout>;
  private hasStored = false;
  /** The segment with which the latest blackout began. */
  private firstBlackNumber = 0;
  private audibleFromTickMs = 0;
  private readonly warm = Promise.withResolvers<void>();

  constructor(
    private readonly stream: MediaStream,
    recording: Recording,
    private nextSegmentNumber: number,
    options: CaptureOptions,
    private readonly events: CaptureEvents,
  ) {
    this.writer = new FootageWriter(recording, () => this.noteStored());
    this.watchdog = new Watchdog(
      {
        areWritesFailing: () => this.writer.failure !== undefined,
        onJump: (lastGoodMs) => this.resumeAfterJump(lastGoodMs),
        onNoVideo: () => void this.end('failed', 'No video arrived for 5 s.'),
        onNothingStored: () => void this.end('storage-failed', this.writer.failure),
      },
      this.running.signal,
    );
    const encoderEvents: EncoderEvents = {
      onPacket: (packet) => this.route(packet),
      onError: ({ message }) => void this.end('failed', message),
    };

    const [picture] = stream.getVideoTracks();
    if (!picture) throw new Error('The stream has no video.');
    picture.addEventListener('ended', () => void this.end('source-ended'));
    this.frames = new Frames(picture, () => this.video.noteFrame(), encoderEvents.onError);
    this.video = new VideoEncoding(this.frames, options, encoderEvents);
    for (const sound of stream.getAudioTracks()) {
      keepAudible(sound, this.running.signal);
      void encodeSound(sound, encoderEvents);
    }
    this.setConcealed(options.isConcealed);
    setTimeout(this.warm.resolve, WARM_UP_MS);
    void this.rotate();
  }

  /** What is being recorded now. The caller closes it. */
  async currentFrame(): Promise<VideoFrame | undefined> {
    await this.catchUp();
    return this.frames.newest?.clone();
  }

  async flush(): Promise<void> {
    await this.catchUp();
    await this.rotate();
    await this.writer.drained;
    if (this.writer.failure) throw new Error(this.writer.failure);
  }

  conceal(sinceMs: number): void {
    clearTimeout(this.revealTimer);
    this.revealTimer = undefined;
    if (!this.frames.isConcealed) {
      this.setConcealed(true);
      this.audibleFromTickMs = tickNowMs() + SILENCING_MS;
      this.firstBlackNumber = this.nextSegmentNumber;
      void this.rotate();
    }
    for (const segment of this.segments)
      if (segment.segmentNumber < this.firstBlackNumber) segment.cutAt(sinceMs);
    this.writer.cut(sinceMs, this.firstBlackNumber);
  }

  reveal(): void {
    if (this.frames.isConcealed)
      this.revealTimer ??= setTimeout(() => this.setConcealed(false), REVEAL_DELAY_MS);
  }

  async end(end: RecorderEnd, detail?: string): Promise<void> {
    if (end === 'stopped') await this.catchUp();
    if (this.running.signal.aborted) return;
    this.watchdog.checkClock();
    this.running.abort();
    clearTimeout(this.rotationTimer);
    for (const track of this.stream.getTracks()) track.stop();
    setTimeout(() => this.video.close(), DRAIN_MS);
    await this.seal(this.segments.at(-1));
    this.frames.forget();
    // Writes that hang are why a capture ends as `storage-failed`.
    if (end !== 'storage-failed') await this.writer.drained;
    this.events.onEnd(end, detail);
  }

  private async catchUp(): Promise<void> {
    await this.warm.promise;
    // A jump forgets the newest frame, so it has to be found before a frame is asked for.
    this.watchdog.checkClock();
    await this.frames.catchUp();
  }

  private setConcealed(isConcealed: boolean): void {
    this.frames.setConcealed(isConcealed);
    for (const sound of this.stream.getAudioTracks()) sound.enabled = !isConcealed;
  }

  /** Frames leave the encoder in order, so they belong to the oldest segment. Sound does not wait. */
  private route(packet: Packet): void {
    if (packet.track === 'audio') {
      if (packet.tickMs >= this.audibleFromTickMs) this.segments.at(-1)?.add(packet);
      return;
    }
    if (!packet.isRepeat) this.watchdog.noteVideo();
    this.segments[0]?.add(packet);
  }

  /** Opens a segment. Settles once the one before it is with the writer. */
  private async rotate(): Promise<void> {
    this.watchdog.checkClock();
    if (this.running.signal.aborted) return;
    const previous = this.segments.at(-1);
    this.segments.push(new Segment(this.nextSegmentNumber++, (grown) => this.writer.append(grown)));
    const sealing = this.seal(previous);
    this.video.encodeKeyframe();
    clearTimeout(this.rotationTimer);
    this.rotationTimer = setTimeout(() => void this.rotate(), SEGMENT_MS);
    await sealing;
  }

  private async seal(segment: Segment | undefined): Promise<void> {
    if (!segment) return;
    segment.endAt();
    await this.video.drain();
    this.segments = this.segments.filter((other) => other !== segment);
    segment.finish();
    this.writer.seal(segment);
  }

  /** After a sleep or a change of the clock, the frame from before it must not pass for a new one. */
  private resumeAfterJump(lastGoodMs: number): void {
    for (const segment of this.segments) segment.endAt(lastGoodMs);
    this.frames.forget();
    void this.rotate();
    void this.frames.catchUp();
  }

  private noteStored(): void {
    this.watchdog.noteStored();
    if (!this.hasStored) this.events.onFirstStored();
    this.hasStored = true;
    this.warm.resolve();
  }
}
