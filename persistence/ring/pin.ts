import { read, write } from './database.ts';
import { emptyRing, measure, RING_STORES, readFootage } from './footage.ts';
import { readHistory } from './history.ts';
import { readRecording } from './recordings.ts';
import { salvage } from './salvage.ts';
import type {
  Interruption,
  PageInfo,
  Report,
  ReportSource,
  StoreName,
  Transaction,
} from './schema.ts';

const PIN_STORES: StoreName[] = ['reports', 'reportSources'];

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
  transaction: Transaction<'readonly'>,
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

/** What a pin would hold. It is all that a save has where there is no room to store it. */
export function peekReport(reason: Report['reason'], request: SaveRequest): Promise<Taken> {
  return read([...RING_STORES, 'reports'], (transaction) => take(transaction, reason, request));
}

async function put(transaction: Transaction, { report, source }: Taken): Promise<Report> {
  await transaction.objectStore('reports').put(report);
  await transaction.objectStore('reportSources').put(source, report.id);
  return report;
}

/** One Blob whose file is missing fails the whole write, which is then tried without it. */
async function withSalvage<Result>(
  taken: Taken,
  store: (taken: Taken) => Promise<Result>,
): Promise<Result> {
  try {
    return await store(taken);
  } catch (error) {
    const segments = await salvage(taken.source.segments);
    if (!segments) throw error;
    return store({ ...taken, source: { ...taken.source, segments } });
  }
}

/** Copies the ring into a report. The copying holds no lock on the ring, so slices keep landing. */
export async function pinReport(request: SaveRequest): Promise<Report> {
  return withSalvage(await peekReport('saved', request), (taken) =>
    write(PIN_STORES, (transaction) => put(transaction, taken)),
  );
}

/** Ends the ring's recording and moves its footage into a report, unless it has ended already. */
export async function recoverRecording(
  cause: Interruption,
  nowMs: number,
): Promise<Report | undefined> {
  const found = await readRecording();
  if (!found || found.ending) return undefined;
  return withSalvage(await peekReport('recovered', { savedAtMs: nowMs, warnings: [] }), (taken) =>
    write([...RING_STORES, ...PIN_STORES], async (transaction) => {
      const recordings = transaction.objectStore('recordings');
      const recording = await recordings.get(found.id);
      if (!recording || recording.ending) return undefined;
      const ending = {
        kind: 'interrupted',
        atMs: nowMs,
        cause,
        reportId: taken.report.id,
      } as const;
      await recordings.put({ ...recording, ending });
      await emptyRing(transaction);
      return put(transaction, taken);
    }),
  );
}
