/** Longer than a change of the page takes to arrive as a frame. */
const CATCH_UP_MS = 100;
/** Longer than the time between two frames at any quality. */
const STILL_AFTER_MS = 200;
/** Two by two pixels of I420. Whatever draws or encodes it scales it to its display size. */
const BLACK = Uint8Array.of(0, 0, 0, 0, 128, 128);

declare global {
  interface MediaStreamVideoTrack {
    /** Chrome's own, which the DOM's types lack. */
    readonly stats: { discardedFrames: number };
  }
}

/** Closes the frame, and gives a black one of its size. */
function blackOut(frame: VideoFrame): VideoFrame {
  const { displayWidth, displayHeight, timestamp } = frame;
  const like = { displayWidth, displayHeight, timestamp, colorSpace: frame.colorSpace.toJSON() };
  frame.close();
  return new VideoFrame(BLACK, { ...like, format: 'I420', codedWidth: 2, codedHeight: 2 });
}

/**
 * Closes the frame, and gives another on the same pixels. Chrome lets a process hold only two of a
 * screen's own, and one that a dead recorder left open would starve the next recorder.
 */
function keep(frame: VideoFrame): VideoFrame {
  const kept = new VideoFrame(frame, { timestamp: frame.timestamp });
  frame.close();
  return kept;
}

/** Holds a track's newest frame. All that is stored of the picture passes through here. */
export class Frames {
  /** Lent until the next arrives. */
  newest?: VideoFrame;
  isConcealed = false;
  private catchingUp?: Promise<void>;
  private stillTimer?: ReturnType<typeof setTimeout>;
  private discardedFrames = 0;

  constructor(
    private readonly track: MediaStreamVideoTrack,
    private readonly onFrame: () => void,
    onError: (error: Error) => void,
  ) {
    const { readable } = new MediaStreamTrackProcessor({ track });
    readable.pipeTo(new WritableStream({ write: (frame) => this.receive(frame) })).catch(onError);
    this.watchForMissedFrame();
  }

  setConcealed(isConcealed: boolean): void {
    this.isConcealed = isConcealed;
    if (isConcealed) this.newest &&= blackOut(this.newest);
    else if (this.newest) void this.catchUp();
  }

  /** Asks for a frame of the present. Settles once one is here, or should have been. */
  catchUp(): Promise<void> {
    this.catchingUp ??= this.askForFrame().finally(() => {
      this.catchingUp = undefined;
    });
    return this.catchingUp;
  }

  forget(): void {
    this.newest?.close();
    this.newest = undefined;
  }

  private receive(frame: VideoFrame): void {
    this.forget();
    this.newest = this.isConcealed ? blackOut(frame) : keep(frame);
    this.onFrame();
    this.watchForMissedFrame();
  }

  /**
   * Chrome discards a frame that follows another too closely, even if it shows the last change. Now
   * and then a still page's first frame does not come either.
   */
  private watchForMissedFrame(): void {
    clearTimeout(this.stillTimer);
    this.stillTimer = setTimeout(() => {
      if (this.track.readyState === 'ended') return;
      const { discardedFrames } = this.track.stats;
      if (!this.newest || discardedFrames > this.discardedFrames) void this.catchUp();
      if (!this.newest) this.watchForMissedFrame();
      this.discardedFrames = discardedFrames;
    }, STILL_AFTER_MS);
  }

  /** Chrome sends every reader a frame, even of a still page, when the track gets a new one. */
  private async askForFrame(): Promise<void> {
    if (this.track.readyState === 'ended') return;
    const reader = new MediaStreamTrackProcessor({ track: this.track }).readable.getReader();
    setTimeout(() => void reader.cancel(), CATCH_UP_MS);
    (await reader.read()).value?.close();
    await reader.cancel();
  }
}
