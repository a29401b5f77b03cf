import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { type ChromeOptions, textOf } from './bundles.ts';

/** Only the viewer's own script runs, and only the files beside the page load. */
const policyFor = (script: string): string =>
  [
    "default-src 'none'",
    `script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`,
    "style-src 'unsafe-inline'",
    "img-src 'self' data:",
    "media-src 'self'",
    'font-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');

/** Builds the one page, with its script and styles inside, that becomes each `report.html`. */
export async function buildViewerTemplate(options: ChromeOptions): Promise<void> {
  const { outputFiles } = await build({
    ...options,
    entryPoints: ['extension/viewer/standalone.tsx'],
    format: 'esm',
    write: false,
  });
  const script = textOf(outputFiles, '.js');
  const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policyFor(script)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Afterimage report</title>
<style>${textOf(outputFiles, '.css')}</style>
<body>
<noscript>This page needs JavaScript. report.md, beside it, has the summary.</noscript>
<div id="root"></div>
<!--archive-->
<script type="module">${script}</script>
</html>
`;
  await writeFile(join(options.outdir, 'report-template.html'), page);
}
