import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Writes the declarations of the package's public API. Checking types is left to `typecheck`. */
export const writeDeclarations = (): Promise<unknown> =>
  promisify(execFile)(process.execPath, [
    'node_modules/typescript/bin/tsc',
    '--project',
    'scripts/build/tsconfig.types.json',
  ]);
