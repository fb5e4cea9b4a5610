// An origin's storage, which is a part of a saved login.

import { type Database, exportDatabases, importDatabase } from "./databases.ts";

interface Stored {
  local: [string, string][];
  session: [string, string][];
  databases?: Database[];
}

export async function exportStorage(): Promise<Stored> {
  const databases = await exportDatabases();
  return { local: Object.entries(localStorage), session: Object.entries(sessionStorage), databases };
}

export async function importStorage({ local, session, databases = [] }: Stored): Promise<void> {
  for (const [key, value] of local) localStorage.setItem(key, value);
  for (const [key, value] of session) sessionStorage.setItem(key, value);
  for (const database of databases) await importDatabase(database);
}
