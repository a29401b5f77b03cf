import { BufferSource, Input, VideoSampleSink, WEBM } from 'mediabunny';
import { type BuildTools, buildArchive, ensureArchive } from '../../persistence/archive/build.ts';
import { peekReport, type SaveRequest } from '../../persistence/ring/pin.ts';
import type { Report } from '../../persistence/ring/schema.ts';
import { loadViewerTemplate } from '../viewer-template.ts';
import { toPngUrl } from './screenshot.ts';

/** A service worker has no video decoder, so a report without a screenshot is built here. */
async function lastFrameOf(video: ArrayBuffer): Promise<Blob> {
  const input = new Input({ source: new BufferSource(video), formats: [WEBM] });
  const track = await input.getPrimaryVideoTrack();
  const sample = track && (await new VideoSampleSink(track).getSample(Number.POSITIVE_INFINITY));
  if (!sample) throw new Error('The last frame could not be decoded.');
  const frame = sample.toVideoFrame();
  sample.close();
  return (await fetch(await toPngUrl(Promise.resolve(frame)))).blob();
}

const loadTools = async (): Promise<BuildTools> => ({
  viewerTemplate: await loadViewerTemplate(),
  lastFrameOf,
});

export const archiveOfReport = async (reportId: string): Promise<Blob> =>
  ensureArchive(reportId, await loadTools());

export async function archiveOfRing(
  reason: Report['reason'],
  request: SaveRequest,
): Promise<{ zip: Blob; report: Report }> {
  const taken = await peekReport(reason, request);
  const { zip } = await buildArchive(taken, await loadTools());
  return { zip, report: taken.report };
}
