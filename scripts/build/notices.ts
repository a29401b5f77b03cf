import { existsSync } from 'node:fs';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Plugin } from 'esbuild';

const PACKAGE_DIR = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LICENSE_FILE = /^(licen[cs]e|copying|notice)/i;
const INTRODUCTION = `Afterimage includes the following software.
The source code of each is in the npm package of that name and version.`;

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
  repository?: string | { url: string };
  dependencies?: Record<string, string>;
}

const bundledDirs = new Set<string>();

/** An esbuild plugin, which notes each package that gives bytes to a bundle. */
export const noteBundledPackages: Plugin = {
  name: 'note-bundled-packages',
  setup(build) {
    build.initialOptions.metafile = true;
    build.onEnd(({ metafile }) => {
      for (const { inputs } of Object.values(metafile?.outputs ?? {})) {
        for (const [path, { bytesInOutput }] of Object.entries(inputs)) {
          const packageDir = path.match(PACKAGE_DIR)?.[0];
          if (packageDir && bytesInOutput > 0) bundledDirs.add(resolve(packageDir));
        }
      }
    });
  },
};

function findPackage(name: string, fromDir: string): string {
  const packageDir = join(fromDir, 'node_modules', name);
  if (existsSync(packageDir)) return packageDir;
  if (dirname(fromDir) === fromDir) throw new Error(`The package ${name} is not installed.`);
  return findPackage(name, dirname(fromDir));
}

async function noticeOf(packageDir: string, manifest: Manifest): Promise<string> {
  const { name, version, license, author, repository } = manifest;
  const files = (await readdir(packageDir)).filter((file) => LICENSE_FILE.test(file));
  if (!license && files.length === 0) throw new Error(`The package ${name} states no licence.`);
  const texts = await Promise.all(files.map((file) => readFile(join(packageDir, file), 'utf8')));
  const facts = [
    `${name} ${version}`,
    license && `Licence: ${license}`,
    author && `Author: ${typeof author === 'string' ? author : author.name}`,
    repository && `Source: ${typeof repository === 'string' ? repository : repository.url}`,
  ];
  return [facts.filter(Boolean).join('\n'), ...texts.map((text) => text.trim())].join('\n\n');
}

/** Call it once every bundle is built. */
export async function writeNotices(extensionDir: string): Promise<void> {
  const notices: string[] = [];
  for (const packageDir of bundledDirs) {
    const manifest: Manifest = JSON.parse(await readFile(join(packageDir, 'package.json'), 'utf8'));
    notices.push(await noticeOf(packageDir, manifest));
    // JSZip and rrweb come with their dependencies built in, where esbuild cannot see them.
    for (const name of Object.keys(manifest.dependencies ?? {})) {
      if (!name.startsWith('@types/')) bundledDirs.add(findPackage(name, packageDir));
    }
  }
  const text = [INTRODUCTION, ...notices.sort()].join(`\n\n${'-'.repeat(80)}\n\n`);
  await writeFile(join(extensionDir, 'THIRD_PARTY_NOTICES.txt'), `${text}\n`);
}
