import { type Footage, SEGMENT_MS } from '../../persistence/ring/schema.ts';
import type { Rig } from '../rig/rig.ts';
import { inStore, type OpenStore } from '../rig/stored.ts';

/** Runs in a page of the extension. It replaces the one sealed segment with that many copies. */
async function copySegment(
  { store, answer }: OpenStore,
  count: number,
  lengthMs: number,
): Promise<void> {
  const [model] = await answer<Footage[]>(store.getAll());
  if (!model) throw new Error('No segment has been sealed.');
  store.clear();
  for (let index = 0; index < count; index++) {
    const startMs = model.startMs - (count - 1 - index) * lengthMs;
    // Numbers below 1 put the copies before the open segment.
    store.put({ ...model, segmentNumber: index / count, startMs, endMs: startMs + lengthMs });
  }
}

/** Leaves a recording running whose window is full, without waiting out the window. */
export async function recordFullWindow(rig: Rig, windowSeconds: number): Promise<void> {
  await rig.client.configure({ windowSeconds });
  await rig.record('/clock?busy');
  await rig.waitForFootage(SEGMENT_MS / 1000 + 0.5);
  await inStore(
    rig,
    ['segments', 'readwrite'],
    copySegment,
    (windowSeconds * 1000) / SEGMENT_MS,
    SEGMENT_MS,
  );
  await rig.waitForFootage(windowSeconds);
}
