import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';

const SOURCE_DIR = 'scripts/bench/baseline';
const OUT_DIR = 'dist/baseline';

/** The benchmark's usual recorder. It has Afterimage's id and messages, so one client drives both. */
export async function buildBaseline(): Promise<void> {
  const entryPoints = ['background', 'offscreen', 'stock-rrweb'].map((name) =>
    join(SOURCE_DIR, `${name}.ts`),
  );
  await build({ entryPoints, outdir: OUT_DIR, bundle: true, minify: true, logLevel: 'warning' });
  const { key } = JSON.parse(await readFile('extension/manifest.json', 'utf8'));
  const manifest = {
    manifest_version: 3,
    name: 'The usual recorder',
    version: '1',
    key,
    action: { default_popup: 'popup.html' },
    background: { service_worker: 'background.js' },
    permissions: ['activeTab', 'downloads', 'offscreen', 'storage', 'tabCapture'],
  };
  await writeFile(join(OUT_DIR, 'manifest.json'), JSON.stringify(manifest));
  await writeFile(join(OUT_DIR, 'popup.html'), 'The usual recorder');
  await writeFile(join(OUT_DIR, 'offscreen.html'), '<script src="offscreen.js"></script>');
}
