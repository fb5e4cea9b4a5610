import assert from "node:assert/strict";
import test from "node:test";
import { pageBeside } from "../support/page.js";

async function walkThrough(probe) {
  const { rows } = await readTable(null, {}, probe);
  return rows.map(([first]) => Number(first));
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
