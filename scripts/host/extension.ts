import { join } from 'node:path';

/** The unpacked extension. The same relative path holds from the source and from each bundle. */
export const EXTENSION_DIR = join(import.meta.dirname, '../../dist/extension');

/** Follows from the manifest's `key`, so stored footage outlives a move of the folder. */
export const EXTENSION_ID = 'iaalccpobpfnjdegjemjlemhdkcodenp';

export const extensionUrl = (path: string): string => `chrome-extension://${EXTENSION_ID}/${path}`;
