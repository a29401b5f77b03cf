import { createRequire } from 'node:module';

const { resolve } = createRequire(import.meta.url);

const CHECKSUM = `const { bstr, buf } = require('crc-32');
module.exports = (data, crc) => (typeof data === 'string' ? bstr : buf)(data, crc);`;

/** An esbuild plugin that fits JSZip to the worker, where someone is waiting for a save. */
export const hurryJszip = {
  name: 'hurry-jszip',
  setup(bundler) {
    // It yields to the event loop every 16 kB, which spares a page and only slows a worker.
    bundler.initialOptions.define = { setImmediate: 'queueMicrotask' };
    // Its source, and not its ready bundle, so that parts can be replaced.
    bundler.onResolve({ filter: /^jszip$/ }, () => ({ path: resolve('jszip') }));
    bundler.onLoad({ filter: /jszip[\\/]lib[\\/]readable-stream-browser\.js$/ }, () => ({
      contents: '',
    }));
    // Its own checksum goes a byte at a time, which would be the dearest step of a save.
    let isReplaced = false;
    bundler.onLoad({ filter: /jszip[\\/]lib[\\/]crc32\.js$/ }, () => {
      isReplaced = true;
      return { contents: CHECKSUM };
    });
    bundler.onEnd(() => ({
      errors: isReplaced ? [] : [{ text: 'JSZip no longer has crc32.js.' }],
    }));
  },
};
