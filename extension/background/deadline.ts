export const sleep = (ms: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, ms));

/** Stops waiting, not the work, when the signal aborts: a frozen page never answers. */
export function before<Result>(deadline: AbortSignal, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    work.then(resolve, reject);
    deadline.throwIfAborted();
    deadline.addEventListener('abort', () => reject(deadline.reason));
  });
}

export const within = <Result>(ms: number, work: Promise<Result>): Promise<Result> =>
  before(AbortSignal.timeout(ms), work);
