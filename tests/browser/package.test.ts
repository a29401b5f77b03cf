import { execFileSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import JSZip from 'jszip';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import manifest from '../../package.json';
import { unzip } from '../../scripts/rig/archive.ts';
import { serve } from '../../scripts/rig/server.ts';
import { startNode } from './support/hosts.ts';

const project = realpathSync(mkdtempSync(join(tmpdir(), 'afterimage-user-')));
const installed = join(project, 'node_modules/afterimage');
const site = await serve({ '/': '<title>Out of order</title>' });
afterAll(() => {
  site.close();
  rmSync(project, { recursive: true, maxRetries: 5 });
});

const node = (...args) => startNode(args, { cwd: project }).exited;

/** Copies the first example in the manual that holds `marker`, and points it at the test's site. */
function writeExample(name, marker) {
  const blocks = [...readFileSync('docs/automation.md', 'utf8').matchAll(/```ts\n(.*?)```/gs)];
  const [, code] = blocks.find(([block]) => block.includes(marker));
  writeFileSync(join(project, name), code.replace('http://localhost:3000', site.url('/')));
}

describe('the packed package, outside the checkout', () => {
  // Unpacked as npm would, beside its declared dependencies alone, so that no registry is needed.
  beforeAll(() => {
    execFileSync('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', project]);
    mkdirSync(installed, { recursive: true });
    const tarball = join(project, `afterimage-${manifest.version}.tgz`);
    execFileSync('tar', ['-xzf', tarball, '-C', installed, '--strip-components=1']);
    for (const name of [...Object.keys(manifest.dependencies), 'vitest', '@types/node']) {
      const link = join(project, 'node_modules', name);
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(resolve('node_modules', name), link);
    }
  });

  test('runs the first example', async () => {
    writeExample('example.mjs', 'host.close()');
    expect(await node('example.mjs')).toEqual({ code: 0, stdout: '', stderr: '' });
    const [name, ...others] = readdirSync(join(project, 'reports'));
    expect(others).toEqual([]);
    const { meta } = await unzip(join(project, 'reports', name));
    expect(meta).toMatchObject({ page: { title: 'Out of order' }, video: { codec: 'av1' } });
  });

  test('saves a report when the example’s vitest test fails', async () => {
    writeExample('shop.test.mjs', "from 'vitest'");
    const { code, stdout, stderr } = await node('node_modules/vitest/vitest.mjs', 'run');
    expect(code).toBe(1);
    const [, archivePath] = /Report for "the shop opens": (.*\.zip)/.exec(stdout + stderr);
    expect((await unzip(archivePath)).meta.page.title).toBe('Out of order');
  });

  test('has declarations that accept the example and refuse a mistake', async () => {
    writeExample('good.mts', 'host.close()');
    writeFileSync(
      join(project, 'bad.mts'),
      `import type { HostEvent } from 'afterimage'; export const type: HostEvent['type'] = 'exploded';`,
    );
    const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--types', 'node'];
    const tsc = resolve('node_modules/typescript/bin/tsc');
    const { stdout } = await node(tsc, ...flags, 'good.mts', 'bad.mts');
    expect(stdout.trim().split('\n')).toEqual([expect.stringMatching(/^bad\.mts.*"exploded"/)]);
  });

  test('has the command, which finds the extension', async () => {
    const command = (arg) =>
      execFileSync(join(installed, manifest.bin.afterimage), [arg]).toString().trim();
    expect(command('--version')).toBe(manifest.version);
    expect(command('path')).toBe(join(installed, 'dist/extension'));
    expect(readdirSync(command('path'))).toContain('THIRD_PARTY_NOTICES.txt');
  });
});

test('the zip for the store has the notices, no key and no development files', async () => {
  const zipPath = execFileSync(process.execPath, ['scripts/package.ts']).toString().trim();
  const zip = await JSZip.loadAsync(readFileSync(zipPath));
  const packed = JSON.parse(await zip.file('manifest.json').async('string'));
  expect(packed).toMatchObject({ version: manifest.version, incognito: 'not_allowed' });
  expect(packed).not.toHaveProperty('key');

  const paths = Object.keys(zip.files);
  expect(paths).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/^[\d.]+-background\.js$/),
      '_locales/en/messages.json',
    ]),
  );
  expect(paths.filter((path) => /\.(tsx?|map|md)$|node_modules|test/.test(path))).toEqual([]);

  const notices = await zip.file('THIRD_PARTY_NOTICES.txt').async('string');
  expect(notices).toMatch(/^mediabunny .*\nLicence: MPL-2.0/m);
  expect(notices).toContain('Mozilla Public License Version 2.0');
  expect(notices).not.toMatch(/^(puppeteer|vitest)/m);
});
