/** Where the viewer's template takes the archive's data. */
export const DATA_MARKER = '<!--archive-->';

/**
 * Makes `report.html`. A page on `file://` cannot read the files beside it, so it carries a copy of
 * each JSON file, by path. With every `<` escaped, no recorded text can end its element.
 */
export function toViewerPage(template: string, jsonFiles: Map<string, string>): string {
  const at = template.indexOf(DATA_MARKER);
  if (at < 0) throw new Error(`The viewer's template has no ${DATA_MARKER}.`);
  const blocks = [...jsonFiles].map(
    ([path, json]) =>
      `<script type="application/json" id="${path}">${json.replaceAll('<', '\\u003c')}</script>\n`,
  );
  return template.slice(0, at) + blocks.join('') + template.slice(at + DATA_MARKER.length);
}
