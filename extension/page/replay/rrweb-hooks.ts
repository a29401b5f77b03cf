/**
 * rrweb has no option for these, so `scripts/build/page-scripts.ts` makes it call them.
 */
interface Run {
  signal: AbortSignal;
  /** Stands between each of rrweb's MutationObservers and its work. */
  onMutations(records: MutationRecord[], process: () => void): void;
}

let current: Run | undefined;

export function setRun(run: Run): void {
  current = run;
}

export const meterMutations =
  (process: (records: MutationRecord[]) => void) =>
  (records: MutationRecord[]): void =>
    current?.onMutations(records, () => process(records));

/** rrweb waits for frames to load even after its stop, and would then patch them for good. */
export function untilStopped(listener: () => void): () => void {
  const signal = current?.signal;
  return () => {
    if (!signal?.aborted) listener();
  };
}
