import assert from "node:assert/strict";
import test from "node:test";
import { pageBeside } from "../support/page.js";

const inPage = pageBeside(import.meta.url, "lasting-tables.html");

async function targetOf(selector) {
  const [table] = await tablesIn(selector);
  return engine.lastingTarget(engine.elementOf(table.id));
}

/** Gives every table other rows, then follows the target as `extract.table` does. */
async function headersAt(target) {
  for (const cell of engine.queryAll("td,[role=gridcell]")) cell.textContent = "0";
  const element = engine.findTarget(target).elements[target.nth ?? 0];
  const tables = await engine.findTables(element.id, { fields: [], like: [], shape: null });
  return tables.map((table) => table.headers);
}

for (const [sentence, selector, expected, headers] of [
  ["a table is found again by its caption", ".captioned", { role: "table", name: "Invoices" }, ["A", "B"]],
  ["a table is found again by its stated name", ".labelled", { role: "table", name: "Payments" }, ["C", "D"]],
  [
    "a table that shares its name is found again by its id",
    ".shared-name",
    { selector: 'table[id="open"]' },
    ["E", "F"],
  ],
  ["a bare table is found again by its place", ".bare", { selector: "table", nth: 4 }, ["I", "J"]],
  ["a bare ARIA grid is found again by its place", ".grid", { selector: 'div[role="grid"]', nth: 0 }, ["K", "L"]],
]) {
  test(sentence, async () => {
    const target = await inPage(targetOf, selector);
    assert.deepEqual(target, expected);
    assert.deepEqual(await inPage(headersAt, target), [headers]);
  });
}
