import type { DBSchema, IDBPDatabase, IDBPTransaction, StoreNames } from 'idb';
import type { Environment, Meta, Source } from '../archive/meta.ts';
import type { HistoryBatch, HistoryKey } from './history.ts';

/** Why capture ended without the user's asking. */
export type Interruption =
  | 'extension-ended'
  | 'recorder-ended'
  | 'recorder-keeps-failing'
  | 'tab-crashed'
  | 'storage-failed'
  | 'user-away';

export type Ending =
  | { kind: 'stopped'; atMs: number }
  /** The footage has moved from the ring to the report. */
  | { kind: 'interrupted'; atMs: number; cause: Interruption; reportId: string };

/** The page in view, already redacted. */
export type PageInfo = Meta['page'] & { viewport: Meta['viewport'] };

export interface Recording {
  id: string;
  source: Source;
  startedAtMs: number;
  windowMs: number;
  page: PageInfo;
  environment: Environment;
  /** Absent while it runs, and after a death that nobody has noticed yet. */
  ending?: Ending;
}

/** A save or a death cuts a segment short. */
export const SEGMENT_MS = 10_000;

/** Where a segment lies in its recording. Times are wall-clock. */
export interface Span {
  /** Rises with each segment. Order never depends on the clock, which can jump. */
  segmentNumber: number;
  startMs: number;
  /** Frames past this time are never used. */
  endMs: number;
}

/** A segment: a whole one, or as much of one as its slices hold. */
export interface Footage extends Span {
  recordingId: string;
  blob: Blob;
}

/** Its span runs from the start of its segment to its own arrival. */
export interface Slice extends Footage {
  sliceNumber: number;
}

export type Delivery =
  | { state: 'waiting' }
  /** The URL is how the download is found again after a death. */
  | { state: 'downloading'; url: string }
  | { state: 'downloaded' };

/** What is listed of a report. Its bulk is in `reportSources`, and then in `archives`. */
export interface Report extends Omit<Recording, 'ending'> {
  reason: Meta['reason'];
  filename: string;
  savedAtMs: number;
  lastFrameAtMs: number;
  footageMs: number;
  sizeBytes: number;
  /** Known once the archive is built. */
  errorCount?: number;
  warnings: string[];
  delivery: Delivery;
  /** When the user was first told of it. Its time to expiry runs from then. */
  toldAtMs?: number;
}

/** What a report took out of the ring. It is dropped once the archive is stored. */
export interface ReportSource {
  segments: Footage[];
  history: HistoryBatch[];
  screenshot?: Blob;
}

export interface StoredArchive {
  zip: Blob;
  screenshot?: Blob;
}

/**
 * The span is in the key so that trimming and status read keys alone. Reading a value opens its
 * Blob, whose file then stays on disk until the reader's next garbage collection.
 */
export type FootageKey = [
  recordingId: string,
  segmentNumber: number,
  startMs: number,
  endMs: number,
  sliceNumber?: number,
];

export interface RingSchema extends DBSchema {
  /** Holds one recording at most: the first slice of the next replaces it. */
  recordings: { key: string; value: Recording };
  slices: { key: FootageKey & IDBValidKey; value: Slice };
  segments: { key: FootageKey & IDBValidKey; value: Footage };
  history: { key: HistoryKey; value: HistoryBatch };
  reports: { key: string; value: Report };
  /** Keyed by the report's id, as are `archives`. */
  reportSources: { key: string; value: ReportSource };
  archives: { key: string; value: StoredArchive };
}

export type Database = IDBPDatabase<RingSchema>;
export type StoreName = StoreNames<RingSchema>;
export type Transaction<Mode extends IDBTransactionMode = 'readwrite'> = IDBPTransaction<
  RingSchema,
  StoreName[],
  Mode
>;

/** Step `n` takes version `n` to `n + 1`. A released step never changes: add another. */
export const MIGRATIONS: ((database: Database) => void)[] = [
  (database) => {
    database.createObjectStore('recordings', { keyPath: 'id' });
    const footageKey = ['recordingId', 'segmentNumber', 'startMs', 'endMs'];
    database.createObjectStore('slices', { keyPath: [...footageKey, 'sliceNumber'] });
    database.createObjectStore('segments', { keyPath: footageKey });
    database.createObjectStore('history');
    database.createObjectStore('reports', { keyPath: 'id' });
    database.createObjectStore('reportSources');
    database.createObjectStore('archives');
  },
];
