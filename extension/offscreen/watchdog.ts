const CHECK_MS = 1000;
const NO_VIDEO_MS = 5000;
const WRITES_FAILING_MS = 3000;
/** A busy disk gets longer. This is also the most footage that can wait in memory. */
const WRITES_HANGING_MS = 15_000;
const CLOCK_SLACK_MS = 250;

export interface Alarms {
  areWritesFailing(): boolean;
  /** The machine slept or the clock was set. `lastGoodMs` is the last time seen before that. */
  onJump(lastGoodMs: number): void;
  onNoVideo(): void;
  onNothingStored(): void;
}

/** Watches that time runs evenly, that video arrives, and that it reaches the disk. */
export class Watchdog {
  private wallMs = Date.now();
  private tickMs = performance.now();
  private videoTickMs = this.tickMs;
  /** When the oldest frame that is not yet stored arrived. */
  private unstoredTickMs?: number;

  constructor(
    private readonly alarms: Alarms,
    signal: AbortSignal,
  ) {
    const timer = setInterval(() => this.check(), CHECK_MS);
    signal.addEventListener('abort', () => clearInterval(timer));
  }

  noteVideo(): void {
    this.checkClock();
    this.videoTickMs = this.tickMs;
    this.unstoredTickMs ??= this.tickMs;
  }

  noteStored(): void {
    this.unstoredTickMs = undefined;
  }

  /** In sleep the monotonic clock stands still on some systems and runs on in others. */
  checkClock(): void {
    const { wallMs, tickMs } = this;
    this.wallMs = Date.now();
    this.tickMs = performance.now();
    const elapsedMs = this.tickMs - tickMs;
    const driftMs = Math.abs(this.wallMs - wallMs - elapsedMs);
    if (driftMs < CLOCK_SLACK_MS && elapsedMs < NO_VIDEO_MS) return;
    this.videoTickMs = this.tickMs;
    this.unstoredTickMs = undefined;
    this.alarms.onJump(wallMs);
  }

  private check(): void {
    this.checkClock();
    const unstoredForMs = this.tickMs - (this.unstoredTickMs ?? this.tickMs);
    const patienceMs = this.alarms.areWritesFailing() ? WRITES_FAILING_MS : WRITES_HANGING_MS;
    if (this.tickMs - this.videoTickMs > NO_VIDEO_MS) this.alarms.onNoVideo();
    else if (unstoredForMs > patienceMs) this.alarms.onNothingStored();
  }
}
