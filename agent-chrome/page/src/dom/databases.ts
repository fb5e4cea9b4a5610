// IndexedDB as JSON, since some sites keep their login there.

import { fromStorable, type Storable, toStorable } from "../text/storable.ts";

export interface Database {
  name: string;
  version: number;
  stores: Store[];
}

interface Store {
  name: string;
  keyPath: string | string[] | null;
  autoIncrement: boolean;
  indexes: { name: string; keyPath: string | string[]; unique: boolean; multiEntry: boolean }[];
  records: [Storable, Storable][];
}

/** A larger database is a cache, and no login. */
const MAX_RECORDS = 2000;
const MAX_CHARACTERS = 1 << 20;
/** A database that another tab is upgrading does not open. */
const READ_MS = 1000;

function answerTo<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = (): void => resolve(request.result);
    request.onerror = (): void => reject(request.error);
  });
}

/** A database that is too large, or holds what cannot be copied, is left out whole. */
export async function exportDatabases(): Promise<Database[]> {
  const late = new Promise<null>((resolve) => setTimeout(resolve, READ_MS, null));
  const names = (await indexedDB.databases()).flatMap(({ name }) => name ?? []);
  const databases = await Promise.all(names.map((name) => Promise.race([readDatabase(name).catch(() => null), late])));
  return databases.flatMap((database) =>
    database && JSON.stringify(database).length <= MAX_CHARACTERS ? database : [],
  );
}

async function readDatabase(name: string): Promise<Database> {
  const database = await answerTo(indexedDB.open(name));
  try {
    const stores = await Promise.all([...database.objectStoreNames].map((store) => readStore(database, store)));
    return { name, version: database.version, stores };
  } finally {
    database.close();
  }
}

async function readStore(database: IDBDatabase, name: string): Promise<Store> {
  const store = database.transaction(name).objectStore(name);
  const indexes = [...store.indexNames].map((index) => {
    const { keyPath, unique, multiEntry } = store.index(index);
    return { name: index, keyPath, unique, multiEntry };
  });
  if ((await answerTo(store.count())) > MAX_RECORDS) throw new Error("it has too many records");
  const [keys, values] = await Promise.all([answerTo(store.getAllKeys()), answerTo(store.getAll())]);
  const records = await Promise.all(keys.map((key, at) => Promise.all([toStorable(key), toStorable(values[at])])));
  return { name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, records };
}

export async function importDatabase({ name, version, stores }: Database): Promise<void> {
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = (): void => {
    for (const store of stores) createStore(opening.result, store);
  };
  (await answerTo(opening)).close();
}

function createStore(database: IDBDatabase, { name, keyPath, autoIncrement, indexes, records }: Store): void {
  const store = database.createObjectStore(name, { keyPath, autoIncrement });
  for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
  for (const [key, value] of records) {
    store.put(fromStorable(value), keyPath === null ? (fromStorable(key) as IDBValidKey) : undefined);
  }
}
