import { read, write } from './database.ts';
import { emptyRing, measure, RING_STORES, readFootage } from './footage.ts';
import { readHistory } from './history.ts';
import type {
  Interruption,
  PageInfo,
  Report,
  ReportSource,
  StoreName,
  Transaction,
} from './schema.ts';

const STORES: StoreName[] = [...RING_STORES, 'reports', 'reportSources'];

export interface SaveRequest {
  savedAtMs: number;
  /** What the save already knows to be missing. */
  warnings: string[];
  screenshot?: Blob;
  /** The page as it is now, where there still is one. */
  page?: PageInfo;
}

export interface Taken {
  report: Report;
  source: ReportSource;
}

/** Local time, as the clock on the user's wall shows it. */
function filenameAt(timeMs: number): string {
  const offsetMs = new Date(timeMs).getTimezoneOffset() * 60_000;
  const local = new Date(timeMs - offsetMs).toISOString().slice(0, 19);
  return `afterimage_${local.replace('T', '_').replaceAll(':', '-')}.zip`;
}

/** Saves within one second take the next free seconds, so that Chrome need not rename any. */
function freeFilename(timeMs: number, reports: Report[]): string {
  const name = filenameAt(timeMs);
  const isTaken = reports.some((report) => report.filename === name);
  return isTaken ? freeFilename(timeMs + 1000, reports) : name;
}

async function take(
  transaction: Transaction<'readonly' | 'readwrite'>,
  reason: Report['reason'],
  { savedAtMs, warnings, screenshot, page }: SaveRequest,
): Promise<Taken> {
  const [stored] = await transaction.objectStore('recordings').getAll();
  if (!stored) throw new Error('The ring is empty.');
  const { ending: _, ...recording } = stored;
  const [segments, history, reports] = await Promise.all([
    readFootage(transaction, recording.id),
    readHistory(transaction, recording.id),
    transaction.objectStore('reports').getAll(),
  ]);
  const { footageMs, lastFrameAtMs } = measure(segments, recording);
  const report: Report = {
    ...recording,
    id: crypto.randomUUID(),
    recordingId: recording.id,
    page: page ?? recording.page,
    reason,
    filename: freeFilename(savedAtMs, reports),
    savedAtMs,
    lastFrameAtMs,
    footageMs,
    sizeBytes: segments.reduce((total, { blob }) => total + blob.size, 0),
    warnings,
    delivery: { state: 'waiting' },
  };
  return { report, source: { segments, history, screenshot } };
}

async function store(transaction: Transaction, { report, source }: Taken): Promise<Report> {
  await transaction.objectStore('reports').put(report);
  await transaction.objectStore('reportSources').put(source, report.id);
  return report;
}

/** Copies the ring into a report, which trimming never touches. */
export function pinReport(request: SaveRequest): Promise<Report> {
  return write(STORES, async (transaction) =>
    store(transaction, await take(transaction, 'saved', request)),
  );
}

/** What a pin would hold, for when there is no room to store it. */
export function peekReport(reason: Report['reason'], request: SaveRequest): Promise<Taken> {
  return read(STORES, (transaction) => take(transaction, reason, request));
}

/** Ends the ring's recording and moves its footage into a report, unless it has ended already. */
export function recoverRecording(cause: Interruption, nowMs: number): Promise<Report | undefined> {
  return write(STORES, async (transaction) => {
    const recordings = transaction.objectStore('recordings');
    const [recording] = await recordings.getAll();
    if (!recording || recording.ending) return undefined;

    const taken = await take(transaction, 'recovered', { savedAtMs: nowMs, warnings: [] });
    const reportId = taken.report.id;
    await recordings.put({
      ...recording,
      ending: { kind: 'interrupted', atMs: nowMs, cause, reportId },
    });
    await emptyRing(transaction);
    return store(transaction, taken);
  });
}
