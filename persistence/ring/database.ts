import { openDB } from 'idb';
import {
  type Database,
  MIGRATIONS,
  type RingSchema,
  type StoreName,
  type Transaction,
} from './schema.ts';

export const DATABASE_NAME = 'afterimage';

let connection: Promise<Database> | undefined;

/** This context's connection. One that was closed or deleted under us is opened anew. */
function connect(): Promise<Database> {
  const forget = (): void => {
    connection = undefined;
  };
  if (!connection) {
    connection = openDB<RingSchema>(DATABASE_NAME, MIGRATIONS.length, {
      upgrade(database, oldVersion) {
        for (const migrate of MIGRATIONS.slice(oldVersion)) migrate(database);
      },
      blocking(_current, _wanted, event) {
        (event.target as IDBDatabase).close();
        forget();
      },
      terminated: forget,
    });
    connection.catch(forget);
  }
  return connection;
}

/** Runs `work` in one transaction, all or nothing. It may await only that transaction's requests. */
async function transact<Mode extends IDBTransactionMode, Result>(
  stores: StoreName[],
  mode: Mode,
  work: (transaction: Transaction<Mode>) => Promise<Result>,
): Promise<Result> {
  const transaction = (await connect()).transaction(stores, mode);
  const [outcome, commit] = await Promise.allSettled([
    work(transaction).catch((error: unknown) => {
      if (!transaction.error) transaction.abort();
      throw error;
    }),
    transaction.done,
  ]);
  // When the transaction fails first, as on a full disk, its requests only say "aborted".
  if (outcome.status === 'rejected') throw transaction.error ?? outcome.reason;
  if (commit.status === 'rejected') throw commit.reason;
  return outcome.value;
}

export const read = <Result>(
  stores: StoreName[],
  work: (transaction: Transaction<'readonly'>) => Promise<Result>,
): Promise<Result> => transact(stores, 'readonly', work);

export const write = <Result>(
  stores: StoreName[],
  work: (transaction: Transaction) => Promise<Result>,
): Promise<Result> => transact(stores, 'readwrite', work);
