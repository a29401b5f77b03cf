export type Enqueue = <Result>(step: () => Promise<Result>) => Promise<Result>;

/** Runs steps one at a time, in order. A step that fails does not stop the next. */
export function createQueue(): Enqueue {
  let last: Promise<unknown> = Promise.resolve();
  return (step) => {
    const result = last.then(step);
    last = result.catch(() => {});
    return result;
  };
}
