import { type ArchiveContents, PATHS } from './contents.ts';

/** Where the viewer's template takes the archive's data. */
const DATA_MARKER = '<!--archive-->';
const HAS_SCREENSHOT = 'has-screenshot';

/**
 * Makes `report.html`. A page on `file://` cannot read the files beside it, so it carries a copy of
 * each JSON file, by path. With every `<` escaped, no recorded text can end its element.
 */
export function toViewerPage(
  template: string,
  jsonFiles: Map<string, string>,
  hasScreenshot: boolean,
): string {
  const at = template.indexOf(DATA_MARKER);
  if (at < 0) throw new Error(`The viewer's template has no ${DATA_MARKER}.`);
  const blocks = [...jsonFiles, [HAS_SCREENSHOT, String(hasScreenshot)] as const].map(
    ([id, json]) =>
      `<script type="application/json" id="${id}">${json.replaceAll('<', '\\u003c')}</script>\n`,
  );
  return template.slice(0, at) + blocks.join('') + template.slice(at + DATA_MARKER.length);
}

/** Reads the copies back. They came with the script that reads them, so they need no check. */
export function fromViewerPage(textOf: (id: string) => string | undefined): {
  contents: ArchiveContents;
  hasScreenshot: boolean;
} {
  const parse = (id: string) => JSON.parse(textOf(id) ?? 'null');
  const contents: ArchiveContents = {
    meta: parse(PATHS.meta),
    events: parse(PATHS.events),
    requests: parse(PATHS.network).log.entries,
    replays: [],
  };
  for (let index = 0; ; index++) {
    const stream = parse(PATHS.replay(index));
    if (!stream?.length) return { contents, hasScreenshot: parse(HAS_SCREENSHOT) };
    contents.replays.push(stream);
  }
}
