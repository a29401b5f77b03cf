import { DATABASE_NAME } from '../../persistence/ring/database.ts';
import type { FootageKey, Report, StoreName } from '../../persistence/ring/schema.ts';
import type { Rig } from './rig.ts';

/** Reaches the extension's database from outside, as a second opinion on what it says of itself. */

export interface OpenStore {
  store: IDBObjectStore;
  answer<Result>(request: IDBRequest<Result>): Promise<Result>;
}

/** Runs in a page of the extension. */
async function transact(
  databaseName: string,
  storeName: string,
  mode: IDBTransactionMode,
  work: (opened: OpenStore) => Promise<unknown>,
): Promise<unknown> {
  const answer: OpenStore['answer'] = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  const database = await answer(indexedDB.open(databaseName));
  const transaction = database.transaction(storeName, mode);
  database.close();
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const store = transaction.objectStore(storeName);
  const [result] = await Promise.all([work({ store, answer }), committed]);
  return result;
}

/** Runs `work` in one transaction. It goes to the page as text, with JSON arguments. */
export function inStore<Args extends unknown[], Result>(
  rig: Rig,
  [storeName, mode]: [StoreName, IDBTransactionMode],
  work: (opened: OpenStore, ...args: Args) => Promise<Result>,
  ...args: Args
): Promise<Result> {
  const where = JSON.stringify([DATABASE_NAME, storeName, mode]);
  const bound = `(opened) => (${work})(opened, ...${JSON.stringify(args)})`;
  const script = new Function(`return (${transact})(...${where}, ${bound})`);
  return rig.client.evaluate(script as () => Promise<Result>);
}

export const storedReports = (rig: Rig): Promise<Report[]> =>
  inStore(rig, ['reports', 'readonly'], ({ store, answer }) => answer(store.getAll()));

export const storedFootageKeys = (rig: Rig, name: 'slices' | 'segments'): Promise<FootageKey[]> =>
  inStore(
    rig,
    [name, 'readonly'],
    ({ store, answer }) => answer(store.getAllKeys()) as Promise<FootageKey[]>,
  );
