// Runs the tests in one process, so that they share one browser. An argument picks the files whose path holds it.

import { readdirSync } from "node:fs";
import { after, describe } from "node:test";
import { closeBrowser } from "./support/browser.js";

const filter = process.argv[2] ?? "";
const all = readdirSync(new URL(".", import.meta.url), { recursive: true });
const files = all.filter((file) => file.endsWith(".test.js") && file.includes(filter));

describe("the page engine", () => {
  after(closeBrowser);
  if (!files.length) throw new Error(`no test file has "${filter}" in its path`);
  for (const file of files.sort()) describe(file, () => import(`./${file}`));
});
