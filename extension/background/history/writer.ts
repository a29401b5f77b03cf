import type { Note, NoteKey } from '../../../persistence/archive/notes.ts';
import {
  appendHistory,
  type HistoryBatch,
  trimHistory,
} from '../../../persistence/ring/history.ts';
import type { HistoryKind } from '../../../persistence/ring/history-trim.ts';
import { DROP_NOTES } from '../../page-protocol.ts';

const WRITE_DELAY_MS = 300;
const TRIM_EVERY_MS = 30_000;
const TRIM_EVERY_SIZE = 500_000;
/** What may wait for a slow or failing disk. */
const MAX_WAITING_SIZE = 24_000_000;
const MAX_WAITING_ITEMS = 2000;
const REPEAT_NOTE_MS = 30_000;

const OVERFLOW_NOTES: Partial<Record<HistoryKind, NoteKey>> = {
  ...DROP_NOTES,
  navigations: 'stepsDropped',
  requests: 'requestsDropped',
  failedRequests: 'requestsDropped',
  replay: 'replayDropped',
};

export interface Timed {
  timeMs: number;
}

export type Batch = Omit<HistoryBatch, 'recordingId'>;

const batchOf = (kind: HistoryKind, items: Timed[]): Batch => ({
  kind,
  endMs: items.at(-1)?.timeMs ?? 0,
  json: JSON.stringify(items),
});

export const batchesByKind = (items: Iterable<{ kind: HistoryKind; item: Timed }>): Batch[] =>
  [...Map.groupBy(items, ({ kind }) => kind)].map(([kind, all]) =>
    batchOf(
      kind,
      all.map(({ item }) => item),
    ),
  );

/** What goes into the next transaction. */
class Load {
  readonly batches: Batch[] = [];
  readonly items = new Map<unknown, { kind: HistoryKind; item: Timed }>();
  readonly stored = Promise.withResolvers<boolean>();
  size = 0;

  toBatches(): Batch[] {
    return [...this.batches, ...batchesByKind(this.items.values())];
  }
}

/** Gathers a recording's history and stores it, one transaction at a time. */
export class Writer {
  private load = new Load();
  private timer?: ReturnType<typeof setTimeout>;
  private lastWrite: Promise<boolean> = Promise.resolve(true);
  private trimmedAtMs = Number.NEGATIVE_INFINITY;
  private sizeSinceTrim = 0;
  /** Goes with every write until one succeeds. */
  private loss?: Note;
  private readonly notedAtMs = new Map<NoteKey, number>();

  constructor(readonly recordingId: string) {}

  /** For what a frame holds until it is told that it is on disk. Gives whether it is. */
  async deliver(batches: Batch[]): Promise<boolean> {
    if (this.load.size > MAX_WAITING_SIZE) return false;
    this.load.batches.push(...batches);
    for (const { json } of batches) this.load.size += json.length;
    this.schedule();
    return this.load.stored.promise;
  }

  /** For what the worker sees itself. An item added again before it is written is written once. */
  add(kind: HistoryKind, item: Timed): void {
    const { items } = this.load;
    const isFull = items.size >= MAX_WAITING_ITEMS && !items.has(item);
    if (isFull && kind === 'requests') this.note('requestsDropped');
    else if (items.size < 2 * MAX_WAITING_ITEMS) items.set(item, { kind, item });
    this.schedule();
  }

  note(key: NoteKey): void {
    const note: Note = { key, timeMs: Date.now() };
    if (note.timeMs - (this.notedAtMs.get(key) ?? 0) < REPEAT_NOTE_MS) return;
    this.notedAtMs.set(key, note.timeMs);
    this.add('notes', note);
  }

  /** Gives whether all that was waiting is on disk. */
  flush(): Promise<boolean> {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.lastWrite = this.lastWrite.then(() => this.write());
    return this.lastWrite;
  }

  private schedule(): void {
    this.timer ??= setTimeout(() => this.flush().then(() => this.trimIfDue()), WRITE_DELAY_MS);
  }

  private takeLoad(): Load {
    const { load } = this;
    this.load = new Load();
    return load;
  }

  private async write(): Promise<boolean> {
    const { recordingId } = this;
    const load = this.takeLoad();
    if (this.loss) load.batches.push(batchOf('notes', [this.loss]));
    const batches = load.toBatches().map((batch) => ({ ...batch, recordingId }));
    try {
      if (batches.length > 0) await appendHistory(recordingId, batches);
      for (const { json } of batches) this.sizeSinceTrim += json.length;
      this.loss = undefined;
      load.stored.resolve(true);
    } catch {
      // What came meanwhile goes too, or frames would send again what belongs before it.
      const lost = [load, this.takeLoad()];
      for (const { stored } of lost) stored.resolve(false);
      if (lost.some(({ items }) => items.size > 0))
        this.loss = { key: 'storageFailed', timeMs: Date.now() };
      this.notedAtMs.clear();
    }
    return load.stored.promise;
  }

  private async trimIfDue(): Promise<void> {
    const isDue =
      performance.now() - this.trimmedAtMs > TRIM_EVERY_MS || this.sizeSinceTrim > TRIM_EVERY_SIZE;
    if (!isDue) return;
    this.trimmedAtMs = performance.now();
    this.sizeSinceTrim = 0;
    // What a failed trim leaves, the next one takes.
    for (const kind of await trimHistory(this.recordingId).catch(() => [])) {
      const key = OVERFLOW_NOTES[kind];
      if (key) this.note(key);
    }
  }
}

let latest: Writer | undefined;

export function writerFor({ recordingId }: { recordingId: string }): Writer {
  if (latest?.recordingId !== recordingId) latest = new Writer(recordingId);
  return latest;
}

/** Also after the scope has ended, as the last of its history may still wait. */
export const flushWriter = async (): Promise<boolean> => latest?.flush() ?? true;
