import { existsSync } from 'node:fs';
import { cp, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { build } from 'esbuild';
import { buildBaseline } from './scripts/build/baseline.ts';
import { writeDeclarations } from './scripts/build/declarations.ts';
import { jszipFromSource } from './scripts/build/jszip.ts';
import { managedSchema } from './scripts/build/managed-schema.ts';
import { noteBundledPackages, writeNotices } from './scripts/build/notices.ts';
import { buildPageScripts } from './scripts/build/page-scripts.ts';
import { buildViewerTemplate } from './scripts/build/viewer.ts';

const EXTENSION_DIR = 'dist/extension';

const readJson = async (path) => JSON.parse(await readFile(path, 'utf8'));
const { version } = await readJson('package.json');
/** Chrome keeps an unpacked extension's old worker across restarts, unless the file's name changes. */
const WORKER_NAME = `${version}-background`;
const sourceFiles = (await readdir('extension', { recursive: true })).map((file) =>
  join('extension', file),
);

const forChrome = {
  outdir: EXTENSION_DIR,
  bundle: true,
  minify: true,
  target: 'chrome120',
  loader: { '.svg': 'dataurl' },
  plugins: [noteBundledPackages, jszipFromSource],
  logLevel: 'warning',
};

/** A page is a folder with `<name>.html`, which loads `<name>.js`, built from its `main.ts(x)`. */
async function buildPages() {
  const entryPoints = {};
  for (const html of sourceFiles.filter((file) => file.endsWith('.html'))) {
    const name = basename(html, '.html');
    if (name !== basename(dirname(html))) continue;
    entryPoints[name] = ['main.ts', 'main.tsx'].map((f) => join(dirname(html), f)).find(existsSync);
    await cp(html, join(EXTENSION_DIR, basename(html)));
  }
  // Each file that a page fetches delays it, so only the recorder, which loads code late, is split.
  const { offscreen, ...others } = entryPoints;
  const forPages = { ...forChrome, format: 'esm', chunkNames: 'chunks/[hash]' };
  await Promise.all([
    build({ ...forPages, entryPoints: others }),
    build({ ...forPages, entryPoints: { offscreen }, splitting: true }),
  ]);
}

const buildWorkers = () =>
  build({
    ...forChrome,
    entryPoints: {
      [WORKER_NAME]: 'extension/background/main.ts',
      'png-worker': 'extension/offscreen/png-worker.ts',
    },
    // JSZip yields to the event loop every 16 kB, which spares a page and only slows a worker.
    define: { setImmediate: 'queueMicrotask' },
    format: 'esm',
  });

async function writeManifest() {
  const manifest = {
    ...(await readJson('extension/manifest.json')),
    version,
    background: { service_worker: `${WORKER_NAME}.js`, type: 'module' },
  };
  await writeFile(join(EXTENSION_DIR, 'manifest.json'), JSON.stringify(manifest, null, 2));
}

/** Each folder keeps its own `strings.json`; Chrome wants them in one file. */
async function writeMessages() {
  const messages = {};
  for (const file of sourceFiles.filter((path) => basename(path) === 'strings.json')) {
    for (const [key, message] of Object.entries(await readJson(file))) {
      if (key in messages) throw new Error(`The string "${key}" in ${file} is defined twice.`);
      messages[key] = { message };
    }
  }
  const localeDir = join(EXTENSION_DIR, '_locales/en');
  await mkdir(localeDir, { recursive: true });
  await writeFile(join(localeDir, 'messages.json'), JSON.stringify(messages));
}

/** Node runs no TypeScript from `node_modules`. Each bundle lies as deep as `scripts/host/` does. */
const buildPackage = () =>
  build({
    entryPoints: { index: 'scripts/host/index.ts', cli: 'scripts/cli/main.ts' },
    outdir: 'dist/node',
    bundle: true,
    splitting: true,
    platform: 'node',
    format: 'esm',
    target: 'node26',
    packages: 'external',
    logLevel: 'warning',
  });

await rm('dist', { recursive: true, force: true });
await mkdir(EXTENSION_DIR, { recursive: true });
await Promise.all([
  buildPages(),
  buildWorkers(),
  buildPageScripts(forChrome),
  buildViewerTemplate(forChrome),
  writeManifest(),
  writeMessages(),
  writeFile(join(EXTENSION_DIR, 'managed-schema.json'), JSON.stringify(managedSchema(), null, 2)),
  cp('LICENSE', join(EXTENSION_DIR, 'LICENSE')),
  cp('extension/icons', join(EXTENSION_DIR, 'icons'), { recursive: true }),
  buildPackage(),
  writeDeclarations(),
  buildBaseline(),
]);
await writeNotices(EXTENSION_DIR);
