import { write } from './database.ts';
import { type BatchLabel, type HistoryKind, planTrim } from './history-trim.ts';
import type { Transaction } from './schema.ts';

/** Items of one kind that were stored together. */
export interface HistoryBatch extends Omit<BatchLabel, 'size'> {
  recordingId: string;
  /** A JSON array. Chrome compresses large values by itself. */
  json: string;
  /** A page sends again what was not acknowledged, so a batch can be stored twice. */
  deliveryId?: string;
}

/** The key holds all that trimming needs, so that trimming never reads a value. */
export type HistoryKey = [
  recordingId: string,
  sequence: number,
  kind: HistoryKind,
  endMs: number,
  size: number,
  tabId: number,
  startsWithSnapshot: 0 | 1,
];

const keyOf = (batch: HistoryBatch, sequence: number): HistoryKey => [
  batch.recordingId,
  sequence,
  batch.kind,
  batch.endMs,
  batch.json.length,
  batch.tabId ?? -1,
  batch.startsWithSnapshot ? 1 : 0,
];

function labelOf(key: HistoryKey): BatchLabel & { key: HistoryKey } {
  const [, , kind, endMs, size, tabId, startsWithSnapshot] = key;
  return { key, kind, endMs, size, tabId, startsWithSnapshot: startsWithSnapshot === 1 };
}

const rangeOf = (recordingId: string): IDBKeyRange =>
  IDBKeyRange.bound([recordingId], [recordingId, Number.POSITIVE_INFINITY]);

/** In the order in which they were stored. */
export const readHistory = (
  transaction: Transaction<'readonly' | 'readwrite'>,
  recordingId: string,
): Promise<HistoryBatch[]> => transaction.objectStore('history').getAll(rangeOf(recordingId));

export const appendHistory = (recordingId: string, batches: HistoryBatch[]): Promise<void> =>
  write(['history'], async (transaction) => {
    const store = transaction.objectStore('history');
    const last = await store.openKeyCursor(rangeOf(recordingId), 'prev');
    const first = last ? last.key[1] + 1 : 0;
    await Promise.all(batches.map((batch, index) => store.add(batch, keyOf(batch, first + index))));
  });

/** Gives the kinds that lost batches to their cap before their time was up. */
export const trimHistory = (recordingId: string): Promise<HistoryKind[]> =>
  write(['history'], async (transaction) => {
    const store = transaction.objectStore('history');
    const keys = await store.getAllKeys(rangeOf(recordingId));
    const { expired, overflowing } = planTrim(keys.map(labelOf));
    await Promise.all([...expired, ...overflowing].map(({ key }) => store.delete(key)));
    return [...new Set(overflowing.map(({ kind }) => kind))];
  });
