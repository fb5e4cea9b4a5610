// Seeded inputs for property tests. A failure names its input, and comes again on the next run.

const CASES = 500;

/** Calls `check` many times with a source of random values. */
export function forManyCases(seed, check) {
  let state = seed;

  /** A whole number from 0 up to, and not including, `limit`. */
  function below(limit) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  }

  /** Up to 20 characters, among them spaces, controls, Chinese, an emoji and what is special in a pattern. */
  function text() {
    const characters = [..."abAB019 \t\n\u0001\u0002.*:[]()\\$-发票😀"];
    return Array.from({ length: below(21) }, () => characters[below(characters.length)]).join("");
  }

  for (let count = 0; count < CASES; count++) check({ below, text });
}
