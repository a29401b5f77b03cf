import type { HistoryBatch, HistoryKey } from '../../persistence/ring/history.ts';
import type { Rig } from '../rig/rig.ts';
import { inStore, type OpenStore } from '../rig/stored.ts';

/** Runs in a page of the extension. It repeats the stored history until that has the size. */
async function repeatHistory({ store, answer }: OpenStore, wantedSize: number): Promise<void> {
  const keys = (await answer(store.getAllKeys())) as HistoryKey[];
  const batches = await answer<HistoryBatch[]>(store.getAll());
  const size = batches.reduce((total, { json }) => total + json.length, 0);
  const copyCount = Math.round(wantedSize / size) - 1;
  for (const [index, [recordingId, sequence, ...label]] of keys.entries()) {
    for (let copy = 1; copy <= copyCount; copy++) {
      const key = [recordingId, sequence + copy * keys.length, ...label];
      store.put({ ...batches[index], deliveryId: undefined }, key);
    }
  }
}

/** Leaves a recording running that holds about that much history, most of it DOM changes. */
export async function recordLongHistory(rig: Rig, historyMb: number): Promise<void> {
  await rig.record('/light-churn');
  await rig.waitForFootage(6);
  await rig.page.goto(rig.site.url('/still'));
  await rig.waitForFootage(8);
  await inStore(rig, ['history', 'readwrite'], repeatHistory, historyMb * 1e6);
}
