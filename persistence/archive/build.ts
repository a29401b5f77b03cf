import { messageOf } from '../errors.ts';
import type { Taken } from '../ring/pin.ts';
import { readReport, storeArchive } from '../ring/reports.ts';
import type { StoredArchive } from '../ring/schema.ts';
import { isFailedRequest, PATHS } from './contents.ts';
import { isError } from './events.ts';
import { assembleHistory } from './history.ts';
import { FORMAT_VERSION, type Meta } from './meta.ts';
import { assembleVideo } from './video.ts';
import { writeArchive } from './write.ts';

/** What the calling context lends to the build. */
export interface BuildTools {
  viewerTemplate: string;
  /** Gives a video's last frame as a PNG, for a report that has no screenshot. */
  lastFrameOf?: (video: ArrayBuffer) => Promise<Blob>;
}

export async function buildArchive(
  { report, source }: Taken,
  { viewerTemplate, lastFrameOf }: BuildTools,
): Promise<StoredArchive & { errorCount: number }> {
  const [{ video, earlierVideo, ...footage }, { warnings: historyWarnings, ...history }] =
    await Promise.all([
      assembleVideo(source.segments, report),
      assembleHistory(source.history, report.lastFrameAtMs),
    ]);
  const warnings = [...report.warnings, ...footage.warnings, ...historyWarnings];

  let screenshot: Blob | undefined;
  try {
    const png = source.screenshot ?? (video && (await lastFrameOf?.(video.bytes)));
    // Read now, so that a missing file costs the screenshot and not the zip.
    screenshot = png && new Blob([await png.arrayBuffer()], { type: 'image/png' });
  } catch (error) {
    warnings.push(`There is no screenshot: ${messageOf(error)}`);
  }

  const { viewport, ...page } = report.page;
  const meta: Meta = {
    formatVersion: FORMAT_VERSION,
    savedAt: new Date(report.savedAtMs).toISOString(),
    reason: report.reason,
    source: report.source,
    page,
    viewport,
    ...report.environment,
    warnings,
    video: video ? { path: PATHS.video(report.windowMs / 1000), ...video.meta } : null,
    earlierVideo: earlierVideo && { path: PATHS.earlierVideo, ...earlierVideo.meta },
  };
  const contents = {
    ...history,
    meta,
    screenshot,
    video: video?.bytes,
    earlierVideo: earlierVideo?.bytes,
  };
  const zip = await writeArchive(contents, viewerTemplate);
  const errorCount =
    history.events.filter(isError).length + history.requests.filter(isFailedRequest).length;
  return { zip, screenshot, errorCount };
}

/** Gives a report's archive, building it from the database alone if need be. Safe to repeat. */
export async function ensureArchive(reportId: string, tools: BuildTools): Promise<Blob> {
  const { report, source, archive } = await readReport(reportId);
  if (archive) return archive.zip;
  if (!report || !source) throw new Error('That report has been deleted or has expired.');

  const { errorCount, ...built } = await buildArchive({ report, source }, tools);
  // On a full disk the source stays, and the caller still gets the zip.
  await storeArchive(reportId, built, errorCount).catch(console.warn);
  return built.zip;
}
