import { createRequire } from 'node:module';
import type { Plugin } from 'esbuild';

const { resolve } = createRequire(import.meta.url);

const CHECKSUM = `const { bstr, buf } = require('crc-32');
module.exports = (data, crc) => (typeof data === 'string' ? bstr : buf)(data, crc);`;

const exactly = (path: string): RegExp => new RegExp(`^${resolve(path).replace(/\W/g, '\\$&')}$`);

/** An esbuild plugin that takes JSZip's source, and not its ready bundle, whose parts are out of reach. */
export const jszipFromSource: Plugin = {
  name: 'jszip-from-source',
  setup(bundler) {
    bundler.onResolve({ filter: /^jszip$/ }, () => ({ path: resolve('jszip') }));
    bundler.onLoad({ filter: exactly('jszip/lib/readable-stream-browser.js') }, () => ({
      contents: '',
    }));
    // Its own checksum goes a byte at a time, which would be the dearest step of a save.
    bundler.onLoad({ filter: exactly('jszip/lib/crc32.js') }, () => ({ contents: CHECKSUM }));
  },
};
