import type { DBSchema, IDBPDatabase, IDBPTransaction, StoreNames } from 'idb';
import type { Environment, Meta, Source } from '../archive/meta.ts';
import type { HistoryBatch } from './history.ts';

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
  windowMs: number;
  page: PageInfo;
  environment: Environment;
  /** Absent while it runs, and after a death that nobody has noticed yet. */
  ending?: Ending;
}

/** A stretch of video: a slice of the open segment, or a whole segment. Times are wall-clock. */
export interface Footage {
  recordingId: string;
  /** Rises with each segment of a recording. Order never depends on the clock, which can jump. */
  segmentNumber: number;
  /** When the segment began. */
  startMs: number;
  /** Frames past this time are never used. */
  endMs: number;
  blob: Blob;
}

export interface Slice extends Footage {
  sliceNumber: number;
}

export type Delivery =
  | { state: 'waiting' }
  /** The URL is how the download is found again after a death. */
  | { state: 'downloading'; url: string }
  | { state: 'downloaded'; downloadId: number };

/** What is listed of a report. Its bulk is in `reportSources`, and then in `archives`. */
export interface Report extends Omit<Recording, 'ending'> {
  recordingId: string;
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

export interface RingSchema extends DBSchema {
  recordings: { key: string; value: Recording };
  slices: { key: [string, number, number]; value: Slice };
  segments: { key: [string, number]; value: Footage };
  history: { key: number; value: HistoryBatch; indexes: { recordingId: string } };
  reports: { key: string; value: Report };
  /** Keyed by the report's id, as are `archives`. */
  reportSources: { key: string; value: ReportSource };
  archives: { key: string; value: Blob };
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
    database.createObjectStore('slices', {
      keyPath: ['recordingId', 'segmentNumber', 'sliceNumber'],
    });
    database.createObjectStore('segments', { keyPath: ['recordingId', 'segmentNumber'] });
    database
      .createObjectStore('history', { autoIncrement: true })
      .createIndex('recordingId', 'recordingId');
    database.createObjectStore('reports', { keyPath: 'id' });
    database.createObjectStore('reportSources');
    database.createObjectStore('archives');
  },
];
