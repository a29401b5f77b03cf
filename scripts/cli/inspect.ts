import { openAsBlob } from 'node:fs';
import { stat } from 'node:fs/promises';
import { readArchive } from '../../persistence/archive/read.ts';
import { summarize } from '../../persistence/archive/summary.ts';
import { print } from './terminal.ts';

/** Of a damaged archive it prints what can be read, and then throws. */
export async function inspect(path: string, asJson: boolean): Promise<void> {
  if ((await stat(path)).isDirectory()) {
    throw new Error(`${path} is a folder. Give the zip, or read the report.md inside.`);
  }
  const contents = await readArchive(await openAsBlob(path));
  const { meta, events, requests, damage } = contents;
  const json = (): string => JSON.stringify({ meta, events, requests, damage }, null, 2);
  print(asJson ? json() : summarize(contents).trimEnd());
  if (damage.length > 0) throw new Error(`The archive is damaged. ${damage.join(' ')}`);
}
