/** Measures by name, each with its unit in the name. */
export type Figures = Record<string, number>;

/** In milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}
