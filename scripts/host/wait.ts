import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until `probe` gives something truthy. `what` completes "Gave up waiting for …". */
export async function waitFor<Found>(
  what: string,
  probe: () => Found | Promise<Found>,
  timeoutMs = 15_000,
  pollMs = 25,
): Promise<Exclude<NonNullable<Found>, false>> {
  const deadlineMs = performance.now() + timeoutMs;
  for (;;) {
    const found = await probe();
    if (found) return found as Exclude<NonNullable<Found>, false>;
    if (performance.now() > deadlineMs) {
      throw new Error(`Gave up waiting for ${what} after ${timeoutMs / 1000} s.`);
    }
    await sleep(pollMs);
  }
}
