// Starts the engine, and offers it to the driver as `agentNode`. It runs in an isolated world, out of the page's reach.

import { API } from "./api.ts";
import { watchChanges } from "./dom/changes.ts";
import { possibleHosts } from "./dom/hosts.ts";
import { addClosedRoot } from "./dom/tree.ts";
import { addListeners, removeListeners } from "./input/listeners.ts";
import { elementOf, idOf } from "./naming/refs.ts";
import { addListening } from "./naming/roles.ts";
import { watchPasswords } from "./naming/secrets.ts";
import { type ErrorCode, Refusal } from "./refusal.ts";

type Answer = { value: unknown } | { code: ErrorCode; message: string };

let begunOn: Document | null = null;

/** Starts on a document. A popup's or frame's first page takes over the window of the blank one, engine included. */
function begin(): void {
  if (begunOn === document) return;
  begunOn = document;
  watchChanges(document);
  watchPasswords();
  // The listeners are still on the window, but the new document does not know of them until they are added anew.
  removeListeners();
  addListeners();
}

async function call(name: string, args: never[]): Promise<Answer> {
  try {
    begin();
    const value = await API[name](...args);
    return { value: value ?? null };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { code: error.code, message: error.message };
  }
}

begin();

// All but `begin` and `call` take or give elements themselves, which JSON cannot carry.
globalThis.agentNode = { begin, call, elementOf, idOf, possibleHosts, addListening, addRoot: addClosedRoot };
