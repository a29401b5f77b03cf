import { readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { type ChromeOptions, textOf } from './bundles.ts';

/** What rrweb has no option for. `extension/page/replay/rrweb-hooks.ts` has the other half. */
const RRWEB_PATCHES: [original: string, patched: string][] = [
  // Lets a change be weighed before rrweb spends time on it.
  ['mutationBuffer.processMutations.bind(mutationBuffer)', 'meterMutations($&)'],
  [
    'function onceIframeLoaded(iframeEl, listener, iframeLoadTimeout) {',
    '$& listener = untilStopped(listener);',
  ],
  // rrweb takes two methods for getters, so it finds every page tampered with and adds a frame to it.
  ['"shadowRoot",\n\t\t"querySelector",\n\t\t"querySelectorAll"', '"shadowRoot"'],
  // rrweb would mark the page's own element, and never take the mark away.
  ['target.setAttribute("data-rr-is-password", "true");', ';'],
];

const patchRrweb: Plugin = {
  name: 'patch-rrweb',
  setup(bundler) {
    bundler.onLoad({ filter: /@rrweb[\\/]record[\\/]dist[\\/]record\.js$/ }, async ({ path }) => {
      let source = await readFile(path, 'utf8');
      for (const [original, patched] of RRWEB_PATCHES) {
        if (!source.includes(original)) throw new Error(`rrweb no longer has "${original}".`);
        source = source.replace(original, patched);
      }
      const hooks = JSON.stringify(resolve('extension/page/replay/rrweb-hooks.ts'));
      return { contents: `import { meterMutations, untilStopped } from ${hooks};${source}` };
    });
  },
};

/**
 * With every source on the map's ignore list, DevTools attributes a log line to the page's code
 * rather than to our wrapper. The map is inline, as a page may not load the extension's files.
 */
function withIgnoredSources(code: string, mapJson: string): string {
  const map: { sources: string[] } = JSON.parse(mapJson);
  const ignoreList = map.sources.map((_, index) => index);
  const json = JSON.stringify({ ...map, ignoreList, x_google_ignoreList: ignoreList });
  // Under its real URL, Chrome would file the page's log lines as errors of the extension.
  const name = '//# sourceURL=afterimage:///console.js';
  return `${code}${name}\n//# sourceMappingURL=data:application/json;base64,${btoa(json)}\n`;
}

/** Content scripts cannot be modules, so each is one self-contained file. */
export async function buildPageScripts(forChrome: ChromeOptions): Promise<void> {
  const optionsFor = (name: string): BuildOptions => ({
    ...forChrome,
    entryPoints: { [`page/${name}`]: `extension/page/${name}/main.ts` },
    format: 'iife',
    plugins: [...forChrome.plugins, patchRrweb],
  });
  const [{ outputFiles }] = await Promise.all([
    build({ ...optionsFor('console'), sourcemap: 'external', sourcesContent: false, write: false }),
    build(optionsFor('relay')),
    build(optionsFor('replay')),
  ]);
  await writeFile(
    join(forChrome.outdir, 'page/console.js'),
    withIgnoredSources(textOf(outputFiles, '.js'), textOf(outputFiles, '.map')),
  );
}
