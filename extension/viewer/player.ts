import { clamp } from './format.ts';
import type { View } from './views.ts';

export const SPEEDS = [0.25, 0.5, 1, 1.5, 2, 4];
/** One frame at the highest rate that is recorded. */
export const FRAME_MS = 1000 / 30;
/** A row may be stamped a little after the last frame, and still belongs to the video. */
const LATE_ROW_MS = 2000;

export interface PlayerState {
  view: View;
  /** Wall-clock. */
  timeMs: number;
  isPlaying: boolean;
  speed: number;
  isMuted: boolean;
}

/** The video or replay on the stage. */
export interface Medium {
  /** Called at each command, but not as time passes. */
  cue(state: PlayerState): void;
  /** A medium that can stall keeps the time itself. */
  readTimeMs?(): number;
  /** A medium that has frames knows where they are. */
  stepFrame?(direction: 1 | -1): void;
}

/** The one clock that the stage, the timeline and the list follow. */
export class Player {
  state: PlayerState;
  /** Shown times count from here: the video's first frame, where there is a video. */
  readonly originMs: number;
  private medium?: Medium;
  private frameRequest = 0;
  private readonly listeners = new Set<() => void>();

  constructor(readonly views: [View, ...View[]]) {
    const [view] = views;
    this.originMs = view.startMs;
    this.state = { view, timeMs: view.startMs, isPlaying: false, speed: 1, isMuted: false };
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  attach(medium: Medium): () => void {
    this.medium = medium;
    medium.cue(this.state);
    return () => {
      if (this.medium === medium) this.medium = undefined;
    };
  }

  set(change: Partial<PlayerState>): void {
    if (change.view && change.view !== this.state.view) this.medium = undefined;
    this.publish(change);
    this.medium?.cue(this.state);
    cancelAnimationFrame(this.frameRequest);
    if (this.state.isPlaying) this.tickFrom(performance.now());
  }

  toggle(): void {
    const { view, timeMs, isPlaying } = this.state;
    const isOver = timeMs >= view.endMs;
    this.set({ isPlaying: !isPlaying, timeMs: isOver ? view.startMs : timeMs });
  }

  skip(byMs: number): void {
    this.set({ timeMs: this.state.timeMs + byMs });
  }

  stepFrame(direction: 1 | -1): void {
    if (this.medium?.stepFrame) this.medium.stepFrame(direction);
    else this.set({ timeMs: this.state.timeMs + direction * FRAME_MS, isPlaying: false });
  }

  stepSpeed(direction: 1 | -1): void {
    this.set({ speed: SPEEDS[SPEEDS.indexOf(this.state.speed) + direction] ?? this.state.speed });
  }

  /** Goes to a moment, in another view if this one does not reach it. */
  reveal(timeMs: number): void {
    const view = [this.state.view, ...this.views].find(
      ({ kind, startMs, endMs }) =>
        kind !== 'screenshot' && startMs <= timeMs && timeMs <= endMs + LATE_ROW_MS,
    );
    this.set({ view: view ?? this.state.view, timeMs, isPlaying: false });
  }

  switchVideoAndReplay(): void {
    const wanted = this.state.view.kind === 'video' ? 'replay' : 'video';
    const view = this.views.find(({ kind }) => kind === wanted);
    if (view) this.set({ view });
  }

  private publish(change: Partial<PlayerState>): void {
    const next = { ...this.state, ...change };
    this.state = { ...next, timeMs: clamp(next.timeMs, next.view.startMs, next.view.endMs) };
    for (const listener of this.listeners) listener();
  }

  private tickFrom(lastTickMs: number): void {
    this.frameRequest = requestAnimationFrame(() => {
      const nowMs = performance.now();
      const { view, speed } = this.state;
      const timeMs =
        this.medium?.readTimeMs?.() ?? this.state.timeMs + (nowMs - lastTickMs) * speed;
      if (timeMs >= view.endMs) return this.set({ timeMs, isPlaying: false });
      this.publish({ timeMs });
      this.tickFrom(nowMs);
    });
  }
}
