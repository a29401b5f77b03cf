import { readArchive } from '../../persistence/archive/read.ts';
import { messageOf } from '../../persistence/errors.ts';
import { listReports, readStoredArchive } from '../../persistence/ring/reports.ts';
import { ask } from '../protocol.ts';
import { prepare, type Showing } from '../viewer/viewer.tsx';
import { t } from './text.ts';

export interface Opened extends Showing {
  filename: string;
  /** Lets go of its pictures. */
  close(): void;
}

export async function openZip(zip: Blob, filename: string): Promise<Opened> {
  const { damage, ...contents } = await readArchive(zip).catch((cause) => {
    throw new Error(t('reportsCannotOpen', filename, messageOf(cause)), { cause });
  });
  contents.meta.warnings.push(...damage);
  const urlOf = (blob?: Blob): string | undefined => blob && URL.createObjectURL(blob);
  const urls = {
    video: urlOf(contents.video),
    earlierVideo: urlOf(contents.earlierVideo),
    screenshot: urlOf(contents.screenshot),
  };
  const close = (): void => {
    for (const url of Object.values(urls)) if (url) URL.revokeObjectURL(url);
  };
  return { ...prepare(contents, urls), filename, close };
}

export async function openStored(reportId: string): Promise<Opened> {
  const report = (await listReports()).find(({ id }) => id === reportId);
  if (report) await ask({ type: 'BUILD_REPORT', reportId });
  const zip = await readStoredArchive(reportId);
  if (!report || !zip) throw new Error(t('reportsGone'));
  return openZip(zip, report.filename);
}
