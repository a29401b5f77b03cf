import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import JSZip from 'jszip';
import { EXTENSION_DIR } from './host/extension.ts';

/** The same source then gives the same bytes, which anyone can check. */
const FILE_OPTIONS = { date: new Date('2000-01-01T00:00:00Z'), createFolders: false };

const zip = new JSZip();
for (const file of (await readdir(EXTENSION_DIR, { recursive: true })).sort()) {
  const path = join(EXTENSION_DIR, file);
  if ((await stat(path)).isDirectory()) continue;
  zip.file(file.replaceAll(sep, '/'), await readFile(path), FILE_OPTIONS);
}

// The key fixes the id of an unpacked extension. The store signs with its own, and refuses another.
const manifest = JSON.parse(await readFile(join(EXTENSION_DIR, 'manifest.json'), 'utf8'));
zip.file('manifest.json', JSON.stringify({ ...manifest, key: undefined }, null, 2), FILE_OPTIONS);

const zipPath = resolve(EXTENSION_DIR, `../afterimage-${manifest.version}.zip`);
await writeFile(zipPath, await zip.generateAsync({ type: 'uint8array', compression: 'DEFLATE' }));
console.log(zipPath);
