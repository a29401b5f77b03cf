import { read, write } from './database.ts';
import type { Footage, Recording, Slice, Span, StoreName, Transaction } from './schema.ts';
import { layOut, lengthMs, oldestNeeded } from './timeline.ts';

type AnyTransaction = Transaction<'readonly' | 'readwrite'>;

export const RING_STORES: StoreName[] = ['recordings', 'slices', 'segments', 'history'];
const FOOTAGE_STORES = ['slices', 'segments'] as const;

/** The keys of segments `from` up to, and not including, `to`. */
const segmentRange = (recordingId: string, from = 0, to = Number.POSITIVE_INFINITY): IDBKeyRange =>
  IDBKeyRange.bound([recordingId, from], [recordingId, to]);

const bySegmentNumber = (a: Span, b: Span): number => a.segmentNumber - b.segmentNumber;

async function deleteFootage(transaction: Transaction, range: IDBKeyRange): Promise<void> {
  await Promise.all(FOOTAGE_STORES.map((name) => transaction.objectStore(name).delete(range)));
}

/** Drops all footage and history, but for one recording's. Every such key begins with the id. */
export async function emptyRing(transaction: Transaction, { except = '' } = {}): Promise<void> {
  for (const name of [...FOOTAGE_STORES, 'history'] as const) {
    const store = transaction.objectStore(name);
    await store.delete(IDBKeyRange.upperBound([except]));
    await store.delete(IDBKeyRange.lowerBound([except, Number.POSITIVE_INFINITY]));
  }
}

/**
 * A recording takes the ring over with its first footage, and not before, so a start that fails
 * costs nothing. This also puts the recording back after the database was deleted under it.
 */
async function claimRing(transaction: Transaction, recording: Recording): Promise<void> {
  const recordings = transaction.objectStore('recordings');
  if (await recordings.getKey(recording.id)) return;
  await emptyRing(transaction, { except: recording.id });
  await recordings.clear();
  await recordings.put(recording);
}

/** One span a segment, sealed or not, oldest first. */
async function readSpans(transaction: AnyTransaction, recordingId: string): Promise<Span[]> {
  const spans = new Map<number, Span>();
  for (const name of FOOTAGE_STORES) {
    const keys = await transaction.objectStore(name).getAllKeys(segmentRange(recordingId));
    for (const [, segmentNumber, startMs, endMs] of keys) {
      spans.set(segmentNumber, { segmentNumber, startMs, endMs });
    }
  }
  return [...spans.values()].sort(bySegmentNumber);
}

/** Every segment, oldest first. One that was never sealed is put together from its slices. */
export async function readFootage(
  transaction: AnyTransaction,
  recordingId: string,
): Promise<Footage[]> {
  const range = segmentRange(recordingId);
  const sealed = await transaction.objectStore('segments').getAll(range);
  const unsealed = new Map<number, Footage>();
  const slices = await transaction.objectStore('slices').getAll(range);
  for (const { sliceNumber: _, ...slice } of slices.sort((a, b) => a.sliceNumber - b.sliceNumber)) {
    const before = unsealed.get(slice.segmentNumber)?.blob;
    unsealed.set(slice.segmentNumber, { ...slice, blob: new Blob([before ?? '', slice.blob]) });
  }
  return [...sealed, ...unsealed.values()].sort(bySegmentNumber);
}

export function appendSlice(
  recording: Recording,
  slice: Omit<Slice, 'recordingId'>,
): Promise<void> {
  return write(RING_STORES, async (transaction) => {
    await claimRing(transaction, recording);
    await transaction.objectStore('slices').put({ ...slice, recordingId: recording.id });
  });
}

/** Replaces a segment's slices with one Blob and trims the ring, all or nothing. */
export function sealSegment(
  recording: Recording,
  segment: Omit<Footage, 'recordingId'>,
): Promise<void> {
  const { id: recordingId, windowMs } = recording;
  const { segmentNumber } = segment;
  return write(RING_STORES, async (transaction) => {
    await claimRing(transaction, recording);
    await deleteFootage(transaction, segmentRange(recordingId, segmentNumber, segmentNumber + 1));
    await transaction.objectStore('segments').put({ ...segment, recordingId });

    // The open segment does not count: a death may leave it without a single whole frame.
    const spans = await readSpans(transaction, recordingId);
    const closed = spans.filter((span) => span.segmentNumber <= segmentNumber);
    await deleteFootage(transaction, segmentRange(recordingId, 0, oldestNeeded(closed, windowMs)));
  });
}

/** Takes back what was recorded after `atMs`, as far as it lies in segments before `beforeNumber`. */
export function cutFootage(recordingId: string, atMs: number, beforeNumber: number): Promise<void> {
  return write(RING_STORES, async (transaction) => {
    for (const name of FOOTAGE_STORES) {
      const store = transaction.objectStore(name);
      for (const key of await store.getAllKeys(segmentRange(recordingId, 0, beforeNumber))) {
        const [, , startMs, endMs] = key;
        if (endMs <= atMs) continue;
        const segment = name === 'segments' && startMs < atMs && (await store.get(key));
        await store.delete(key);
        if (segment) await transaction.objectStore('segments').put({ ...segment, endMs: atMs });
      }
    }
  });
}

export interface Held {
  /** The length of the video that a save would give, up to the window. */
  footageMs: number;
  lastFrameAtMs: number;
  nextSegmentNumber: number;
}

export function measure(spans: Span[], { windowMs, startedAtMs }: Recording): Held {
  const newest = spans.at(-1);
  return {
    footageMs: Math.min(windowMs, lengthMs(layOut(spans, windowMs).at(-1))),
    lastFrameAtMs: newest?.endMs ?? startedAtMs,
    nextSegmentNumber: newest ? newest.segmentNumber + 1 : 0,
  };
}

export async function measureRing(recording: Recording): Promise<Held> {
  const spans = await read([...FOOTAGE_STORES], (transaction) =>
    readSpans(transaction, recording.id),
  );
  return measure(spans, recording);
}
