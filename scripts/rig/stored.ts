import { DATABASE_NAME } from '../../persistence/ring/database.ts';
import type { FootageKey, Report } from '../../persistence/ring/schema.ts';
import type { Rig } from './rig.ts';

/** Reads the extension's database from outside, as a second opinion on what it says of itself. */

function readStore<Item>(
  rig: Rig,
  storeName: string,
  method: 'getAll' | 'getAllKeys',
): Promise<Item[]> {
  return rig.client.evaluate(
    (databaseName, name, how) =>
      new Promise<Item[]>((resolve, reject) => {
        const opening = indexedDB.open(databaseName);
        opening.onerror = () => reject(opening.error);
        opening.onsuccess = () => {
          const request = opening.result.transaction(name).objectStore(name)[how]();
          request.onsuccess = () => resolve(request.result as Item[]);
          opening.result.close();
        };
      }),
    DATABASE_NAME,
    storeName,
    method,
  );
}

export const storedReports = (rig: Rig): Promise<Report[]> => readStore(rig, 'reports', 'getAll');

export const storedFootageKeys = (rig: Rig, store: 'slices' | 'segments'): Promise<FootageKey[]> =>
  readStore(rig, store, 'getAllKeys');
