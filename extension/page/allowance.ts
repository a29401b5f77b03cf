// Taken now, as a page under test may fake its clocks later.
export const nowMs: () => number = performance.now.bind(performance);

/** A token bucket: of lines, characters or milliseconds. It starts full, and can run into debt. */
export class Allowance {
  private stored: number;
  private storedAtMs = nowMs();

  constructor(
    readonly capacity: number,
    private readonly perSecond: number,
  ) {
    this.stored = capacity;
  }

  get balance(): number {
    const earned = ((nowMs() - this.storedAtMs) / 1000) * this.perSecond;
    return Math.min(this.capacity, this.stored + earned);
  }

  charge(amount: number): void {
    this.stored = this.balance - amount;
    this.storedAtMs = nowMs();
  }

  /** Charges only if at least `reserve` would be left. */
  take(amount: number, reserve = 0): boolean {
    const isAffordable = this.balance - amount >= reserve;
    if (isAffordable) this.charge(amount);
    return isAffordable;
  }
}
