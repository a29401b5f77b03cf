import { read, write } from './database.ts';
import type { Report, ReportSource, StoredArchive, Transaction } from './schema.ts';

const REPORT_STORES = ['reports', 'reportSources', 'archives'] as const;

/** Newest first. */
export async function listReports(): Promise<Report[]> {
  const reports = await read(['reports'], (transaction) =>
    transaction.objectStore('reports').getAll(),
  );
  return reports.sort((a, b) => b.savedAtMs - a.savedAtMs);
}

export interface ReportParts {
  report?: Report;
  source?: ReportSource;
  archive?: StoredArchive;
}

/** A report has its source or its archive, never both and never neither. */
export function readReport(id: string): Promise<ReportParts> {
  return read([...REPORT_STORES], async (transaction) => ({
    report: await transaction.objectStore('reports').get(id),
    source: await transaction.objectStore('reportSources').get(id),
    archive: await transaction.objectStore('archives').get(id),
  }));
}

const readArchiveRecord = (id: string): Promise<StoredArchive | undefined> =>
  read(['archives'], (transaction) => transaction.objectStore('archives').get(id));

export async function readStoredArchive(id: string): Promise<Blob | undefined> {
  return (await readArchiveRecord(id))?.zip;
}

export async function readThumbnail(id: string): Promise<Blob | undefined> {
  return (await readArchiveRecord(id))?.screenshot;
}

/** Says whether the report still exists. */
async function merge(
  transaction: Transaction,
  id: string,
  change: Partial<Report>,
): Promise<boolean> {
  const reports = transaction.objectStore('reports');
  const report = await reports.get(id);
  if (report) await reports.put({ ...report, ...change });
  return report !== undefined;
}

export async function updateReport(
  id: string,
  change: Partial<Pick<Report, 'delivery' | 'toldAtMs'>>,
): Promise<void> {
  await write(['reports'], (transaction) => merge(transaction, id, change));
}

/** Puts the archive in the place of the report's source, all or nothing. */
export function storeArchive(
  id: string,
  archive: StoredArchive,
  errorCount: number,
): Promise<void> {
  const sizeBytes = archive.zip.size;
  return write([...REPORT_STORES], async (transaction) => {
    if (!(await merge(transaction, id, { sizeBytes, errorCount }))) return;
    await transaction.objectStore('archives').put(archive, id);
    await transaction.objectStore('reportSources').delete(id);
  });
}

export function deleteReports(ids: string[]): Promise<void> {
  return write([...REPORT_STORES], async (transaction) => {
    for (const name of REPORT_STORES) {
      await Promise.all(ids.map((id) => transaction.objectStore(name).delete(id)));
    }
  });
}
