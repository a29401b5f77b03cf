import JSZip from 'jszip';
import { type ArchiveContents, PATHS } from './contents.ts';
import { deflate } from './deflate.ts';
import { toHar } from './har.ts';
import { summarize } from './summary.ts';
import { toViewerPage } from './viewer-page.ts';

function toJsonFiles({
  meta,
  events,
  requests,
  replays,
}: ArchiveContents<unknown>): Map<string, string> {
  const [session = [], ...otherSessions] = replays;
  return new Map([
    [PATHS.meta, JSON.stringify(meta, null, 2)],
    [PATHS.events, JSON.stringify(events, null, 1)],
    [PATHS.network, JSON.stringify(toHar(requests, meta))],
    ...[session, ...otherSessions].map(
      (stream, index) => [PATHS.replay(index), JSON.stringify(stream)] as const,
    ),
  ]);
}

/** Every file is made afresh from `contents`: what is not there is nowhere in the zip. */
export async function writeArchive(
  contents: ArchiveContents<Blob | ArrayBuffer>,
  viewerTemplate: string,
): Promise<Blob> {
  const { meta } = contents;
  const zip = new JSZip();
  const options = { date: new Date(meta.savedAt), createFolders: false };

  const jsonFiles = toJsonFiles(contents);
  const textFiles = new Map([
    [PATHS.viewer, toViewerPage(viewerTemplate, jsonFiles, Boolean(contents.screenshot))],
    [PATHS.summary, summarize(contents)],
    ...jsonFiles,
  ]);
  for (const [path, text] of textFiles) {
    zip.file(path, await deflate(text), { ...options, compression: 'DEFLATE' });
  }

  // Video and PNG are compressed already.
  for (const [path, media] of [
    [meta.video?.path, contents.video],
    [meta.earlierVideo?.path, contents.earlierVideo],
    [PATHS.screenshot, contents.screenshot],
  ] as const) {
    if (!path || !media) continue;
    zip.file(path, media instanceof Blob ? await media.arrayBuffer() : media, options);
  }
  return new Blob([await zip.generateAsync({ type: 'arraybuffer' })], { type: 'application/zip' });
}
