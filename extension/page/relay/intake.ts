import { DROP_NOTES, type ItemKind, MAX_URL_LENGTH } from '../../page-protocol.ts';
import { Allowance } from '../allowance.ts';
import type { Outbox } from './outbox.ts';

const KB = 1000;
/** About what an item weighs in the ring beyond its own text. */
const ITEM_OVERHEAD = 100;

/**
 * In characters: at once, and each second. For steps and errors, five minutes at the full rate still
 * fit their room in the ring, so a flood cannot push out what came before it.
 */
const LIMITS: Record<ItemKind, [burst: number, perSecond: number]> = {
  steps: [100 * KB, 1.2 * KB],
  errors: [300 * KB, 2 * KB],
  violations: [60 * KB, 0.5 * KB],
  consoleErrors: [300 * KB, 2 * KB],
  console: [350 * KB, 30 * KB],
  replay: [10_000 * KB, 200 * KB],
  notes: [5 * KB, 0.2 * KB],
};

const URGENT_KINDS: ItemKind[] = ['steps', 'errors', 'consoleErrors'];

export interface Circumstances {
  timeMs?: number;
  /** A script can cause it at will, so it may use only half of the allowance. */
  isScripted?: boolean;
}

/** The one door for all that a frame records. It tells the time and keeps the limits. */
export class Intake {
  private readonly allowances = new Map<ItemKind, Allowance>();
  private readonly lastJson = new Map<ItemKind, string>();
  private lastTimeMs = 0;
  private isLeaving = false;

  constructor(private readonly outbox: Outbox) {}

  now(): number {
    const timeMs = Date.now();
    const isSameMs = Math.floor(this.lastTimeMs) === timeMs;
    this.lastTimeMs = isSameMs ? Math.min(this.lastTimeMs + 0.001, timeMs + 0.999) : timeMs;
    return this.lastTimeMs;
  }

  /** Once the page is being left, no timer will fire again. */
  hurry(): void {
    this.isLeaving = true;
    this.outbox.flush();
  }

  /** Whether it was taken. */
  offer(kind: ItemKind, json: string, { timeMs, isScripted }: Circumstances = {}): boolean {
    const url = kind === 'replay' ? '' : location.href.slice(0, MAX_URL_LENGTH);
    const allowance = this.allowances.get(kind) ?? new Allowance(...LIMITS[kind]);
    this.allowances.set(kind, allowance);
    const isRepeat = json === this.lastJson.get(kind);
    const reserve = isScripted || isRepeat ? allowance.capacity / 2 : 0;
    const size = json.length + url.length + ITEM_OVERHEAD;
    const hasRoom = (this.outbox.held.get(kind) ?? 0) + size <= 2 * allowance.capacity;
    if (!hasRoom || !allowance.take(size, reserve)) {
      if (kind !== 'notes') this.offer('notes', JSON.stringify(DROP_NOTES[kind]));
      return false;
    }
    if (kind !== 'replay') this.lastJson.set(kind, json);
    const isUrgent = this.isLeaving || URGENT_KINDS.includes(kind);
    this.outbox.add({ kind, timeMs: timeMs ?? this.now(), url, json }, isUrgent);
    return true;
  }
}
