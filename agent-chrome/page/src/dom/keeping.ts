/** Wraps `make`, so that what it gives is used again until the running script ends, and the page may change. */
export function keptForThisTurn<T>(make: () => T): () => T {
  let kept: T | undefined;
  return () => {
    if (kept === undefined) {
      kept = make();
      queueMicrotask(() => (kept = undefined));
    }
    return kept;
  };
}
