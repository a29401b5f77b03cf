import type { Transaction } from './schema.ts';

export interface HistoryBatch {
  recordingId: string;
}

export const readHistory = (
  transaction: Transaction<'readonly' | 'readwrite'>,
  recordingId: string,
): Promise<HistoryBatch[]> =>
  transaction.objectStore('history').index('recordingId').getAll(recordingId);

export async function deleteHistory(transaction: Transaction, recordingId: string): Promise<void> {
  const store = transaction.objectStore('history');
  const keys = await store.index('recordingId').getAllKeys(recordingId);
  await Promise.all(keys.map((key) => store.delete(key)));
}
