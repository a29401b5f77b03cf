import type { Recording } from '../../persistence/ring/schema.ts';
import type { CaptureOptions, RecorderEnd } from '../recorder-protocol.ts';
import { Frames } from './frames.ts';
import type { EncoderEvents } from './packet.ts';
import { Segment } from './segment.ts';
import { encodeSound, keepAudible } from './sound.ts';
import { VideoEncoding } from './video-encoding.ts';
import { Watchdog } from './watchdog.ts';
import { FootageWriter } from './writer.ts';

const SEGMENT_MS = 10_000;
/** A capture that has only just begun needs this long to get its first frame through the encoder. */
const WARM_UP_MS = 600;
/** At the end, an encoder that hangs is given this long. */
const DRAIN_MS = 1000;
/** Chrome shows the old page until the new one paints, for up to half a second. */
const REVEAL_DELAY_MS = 800;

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
  private readonly segments: Segment[] = [];
  private rotationTimer?: ReturnType<typeof setTimeout>;
  private revealTimer?: ReturnType<typeof setTimeout>;
  private hasStored = false;
  /** The segment with which the latest blackout began. */
  private firstBlackNumber = 0;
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
        onJump: (lastGoodMs) => {
          for (const segment of this.segments) segment.endAt(lastGoodMs);
          void this.rotate();
        },
        onNoVideo: () => void this.end('failed', 'No video arrived for 5 s.'),
        onNothingStored: () => void this.end('storage-failed', this.writer.failure),
      },
      this.running.signal,
    );
    const encoderEvents: EncoderEvents = {
      onPacket: (packet) => {
        if (packet.track === 'video') this.watchdog.noteVideo();
        this.segments.at(packet.track === 'video' ? 0 : -1)?.add(packet);
      },
      onError: ({ message }) => void this.end('failed', message),
    };

    const [picture] = stream.getVideoTracks();
    if (!picture) throw new Error('The stream has no video.');
    picture.addEventListener('ended', () => void this.end('source-ended'));
    this.frames = new Frames(picture, () => this.video.noteFrame());
    this.video = new VideoEncoding(this.frames, options, encoderEvents);
    for (const sound of stream.getAudioTracks()) {
      keepAudible(sound, this.running.signal);
      void encodeSound(sound, encoderEvents);
    }
    this.setConcealed(options.isConcealed);
    setTimeout(this.warm.resolve, WARM_UP_MS);
    this.openSegment();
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
      for (const segment of this.segments) segment.cutAt(sinceMs);
      this.firstBlackNumber = this.nextSegmentNumber;
      void this.rotate();
    }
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
    await this.sealOpenSegment();
    this.frames.close();
    // Writes that hang are why a capture ends as `storage-failed`.
    if (end !== 'storage-failed') await this.writer.drained;
    this.events.onEnd(end, detail);
  }

  private async catchUp(): Promise<void> {
    await this.warm.promise;
    await this.frames.catchUp();
  }

  private setConcealed(isConcealed: boolean): void {
    this.frames.setConcealed(isConcealed);
    for (const sound of this.stream.getAudioTracks()) sound.enabled = !isConcealed;
  }

  /** Settles once the segment that was open is with the writer. */
  private async rotate(): Promise<void> {
    this.watchdog.checkClock();
    if (this.running.signal.aborted) return;
    const sealing = this.sealOpenSegment();
    this.openSegment();
    await sealing;
  }

  private openSegment(): void {
    this.segments.push(new Segment(this.nextSegmentNumber++, (grown) => this.writer.append(grown)));
    this.video.encodeKeyframe();
    clearTimeout(this.rotationTimer);
    this.rotationTimer = setTimeout(() => void this.rotate(), SEGMENT_MS);
  }

  /** The encoder drains in the order asked, so it is always the oldest segment that is done. */
  private async sealOpenSegment(): Promise<void> {
    this.segments.at(-1)?.endAt();
    await this.video.drain();
    const done = this.segments.shift();
    done?.finish();
    if (done) this.writer.seal(done);
  }

  private noteStored(): void {
    this.watchdog.noteStored();
    if (!this.hasStored) this.events.onFirstStored();
    this.hasStored = true;
    this.warm.resolve();
  }
}
