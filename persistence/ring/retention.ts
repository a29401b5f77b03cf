import { deleteEndedRecording, readRecording } from './recordings.ts';
import { deleteReports, listReports } from './reports.ts';
import type { Ending, Report } from './schema.ts';

const DAY_MS = 24 * 60 * 60 * 1000;
const REPORTS_MAX_BYTES = 500_000_000;

/**
 * Picks the reports to drop from a list that is newest first. Age counts from when the user was
 * told. Only a downloaded report makes way for space, as any other is the only copy.
 */
export function pickExpired(reports: Report[], nowMs: number, retentionDays: number): Report[] {
  const expired = reports.filter(
    ({ toldAtMs }) => toldAtMs !== undefined && nowMs - toldAtMs > retentionDays * DAY_MS,
  );
  const kept = reports.filter((report) => !expired.includes(report));
  let totalBytes = kept.reduce((total, report) => total + report.sizeBytes, 0);
  for (const report of kept.toReversed()) {
    if (totalBytes <= REPORTS_MAX_BYTES) break;
    if (report.delivery.state !== 'downloaded') continue;
    expired.push(report);
    totalBytes -= report.sizeBytes;
  }
  return expired;
}

function hasLapsed(ending: Ending, keptReports: Report[], nowMs: number): boolean {
  if (ending.kind === 'stopped') return nowMs - ending.atMs > DAY_MS;
  return !keptReports.some(({ id }) => id === ending.reportId);
}

export async function applyRetention(nowMs: number, retentionDays: number): Promise<void> {
  const ending = (await readRecording())?.ending;
  const reports = await listReports();
  const expired = pickExpired(reports, nowMs, retentionDays);
  if (expired.length > 0) await deleteReports(expired.map((report) => report.id));
  const kept = reports.filter((report) => !expired.includes(report));
  if (ending && hasLapsed(ending, kept, nowMs)) await deleteEndedRecording();
}
