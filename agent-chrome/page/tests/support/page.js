import { addressOf, tab } from "./browser.js";

export { origin, tab } from "./browser.js";

/** Gives a function that loads a page beside a test file anew, runs any `work` in it, and returns what that returns. */
export function pageBeside(testFile, name) {
  return async (work, argument) => {
    await tab.goto(addressOf(new URL(name, testFile)));
    return work && tab.evaluate(work, argument);
  };
}
