import assert from "node:assert/strict";
import test from "node:test";
import { pageBeside } from "../support/page.js";

/** Asks for rows until the end, as the driver does, and gives the first cell of each. */
async function walkThrough(probe) {
  const [{ id }] = engine.findTables(null);
  const numbers = [];
  for (;;) {
    const { rows, then } = await engine.nextRows(id, probe);
    numbers.push(...rows.map(([first]) => Number(first)));
    if (then === "end") return numbers;
  }
}

for (const [sentence, name, probe, count] of [
  ["a list that draws only what is in view gives every row, from the first", "virtual.html", false, 60],
  ["a list that only the wheel moves gives every row when it is probed", "wheeled.html", true, 30],
  ["a table that is longer than a batch gives every row once", "long.html", false, 2500],
]) {
  test(sentence, async () => {
    const inPage = pageBeside(import.meta.url, name);
    assert.deepEqual(await inPage(walkThrough, probe), [...Array(count).keys()]);
  });
}
