// Follows the changes of the document and its shadow roots.

import { noteTextChanges } from "./motion.ts";

type ChangeListener = (records: MutationRecord[]) => void;

const changeListeners = new Set<ChangeListener>();
const watchedRoots = new WeakSet<Node>();
const attributesChangedAt = new WeakMap<Node, number>();
const observer = new MutationObserver(noteChanges);
let changes = 0;

function noteChanges(records: MutationRecord[]): void {
  changes++;
  const now = performance.now();
  for (const record of records) {
    if (record.type === "attributes") attributesChangedAt.set(record.target, now);
  }
  // The parser reports every node that it adds, and none of those is a change of text.
  if (document.readyState !== "loading") noteTextChanges(records);
  for (const listener of changeListeners) listener(records);
}

export function watchChanges(root: Document | ShadowRoot): void {
  if (watchedRoots.has(root)) return;
  watchedRoots.add(root);
  observer.observe(root, {
    subtree: true,
    childList: true,
    characterData: true,
    characterDataOldValue: true,
    attributes: true,
  });
}

/** A number that grows whenever the page changes. */
export function changeCount(): number {
  return changes;
}

/** Whether one of the element's attributes has changed in the last `ms`. */
export function wasRestyledWithin(el: Element, ms: number): boolean {
  return (attributesChangedAt.get(el) ?? -Infinity) > performance.now() - ms;
}

/** Resolves at the next change of the page, or after `ms`. */
export function nextChange(ms: number): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(finish, ms);
    changeListeners.add(finish);

    function finish(): void {
      changeListeners.delete(finish);
      clearTimeout(timer);
      resolve();
    }
  });
}
