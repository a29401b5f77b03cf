import { setTimeout as sleep } from 'node:timers/promises';

const gaveUp = (what: string, timeoutMs: number): Error =>
  new Error(`Gave up waiting for ${what} after ${timeoutMs / 1000} s.`);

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
    if (performance.now() > deadlineMs) throw gaveUp(what, timeoutMs);
    await sleep(pollMs);
  }
}

/** Stops waiting, not the work. `what` completes "Gave up waiting for …". */
export function withDeadline<Result>(
  what: string,
  work: Promise<Result>,
  timeoutMs: number,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(gaveUp(what, timeoutMs)), timeoutMs);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
