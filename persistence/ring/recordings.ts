import { read, write } from './database.ts';
import { emptyRing, RING_STORES } from './footage.ts';
import type { Recording, Transaction } from './schema.ts';

/** The recording that holds the ring: the running one, or else the last that stored anything. */
export function readRecording(): Promise<Recording | undefined> {
  return read(['recordings'], async (transaction) => {
    const [recording] = await transaction.objectStore('recordings').getAll();
    return recording;
  });
}

/** Does nothing to a recording that has stored no footage. */
export function updateRecording(
  id: string,
  change: Partial<Pick<Recording, 'page' | 'ending'>>,
): Promise<void> {
  return write(['recordings'], async (transaction) => {
    const recordings = transaction.objectStore('recordings');
    const recording = await recordings.get(id);
    if (recording) await recordings.put({ ...recording, ...change });
  });
}

async function clear(transaction: Transaction): Promise<void> {
  await emptyRing(transaction);
  await transaction.objectStore('recordings').clear();
}

export const deleteRecording = (): Promise<void> => write(RING_STORES, clear);

/** Spares a recording that has taken the ring over since the caller looked. */
export function deleteEndedRecording(): Promise<void> {
  return write(RING_STORES, async (transaction) => {
    const [recording] = await transaction.objectStore('recordings').getAll();
    if (recording?.ending) await clear(transaction);
  });
}

/** Drops history that no recording owns, as of one that ended before its first slice. */
export function deleteStrayHistory(): Promise<void> {
  return write(RING_STORES, async (transaction) => {
    const [holderId = ''] = await transaction.objectStore('recordings').getAllKeys();
    await emptyRing(transaction, { except: holderId });
  });
}
