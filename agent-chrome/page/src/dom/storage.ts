// Web storage, which is a part of a saved login.

interface Stored {
  local: [string, string][];
  session: [string, string][];
}

export function exportStorage(): Stored {
  return { local: Object.entries(localStorage), session: Object.entries(sessionStorage) };
}

export function importStorage({ local, session }: Stored): void {
  for (const [key, value] of local) localStorage.setItem(key, value);
  for (const [key, value] of session) sessionStorage.setItem(key, value);
}
