import assert from "node:assert/strict";
import test from "node:test";
import { pageBeside } from "../support/page.js";

const inPage = pageBeside(import.meta.url, "grids.html");
const PLAIN = ["A B", "1 x", "2 y"];

for (const [sentence, selector, expected, query] of [
  ["a record whose name is a heading cell is a row", "#django", [" Name", " Acme"]],
  ["that holds without a thead too", "#bare-django", [" Name", " Acme"]],
  ["an icon gives its name in a cell, and nothing in a heading", "#icons", ["A B C", "Paid Late Void"]],
  ["plain boxes that line up under headings are a table", "#boxes", PLAIN],
  ["so is a CSS grid of cells", "#flat", PLAIN],
  ["a table of one row over another is its headings", "#unmarked", PLAIN],
  [
    "a layout names the parts of what nothing else shows to be a table",
    "#stacked",
    PLAIN,
    { layout: { rows: ".record", cells: "i", headings: "u" } },
  ],
]) {
  test(sentence, async () => {
    const { headers, rows } = await inPage(([it, asked]) => readTable(it, asked), [selector, query]);
    assert.deepEqual(
      [headers, ...rows].map((cells) => cells.join(" ")),
      expected,
    );
  });
}

for (const [sentence, selector, name] of [
  ["columns that ARIA announces and that are not drawn are a sign against", "#announcing", "columns"],
  ["so is a row that is folded", "#folded", "collapsed"],
]) {
  test(sentence, async () => {
    const { signs } = await inPage((it) => readTable(it), selector);
    assert.deepEqual(
      signs.map((sign) => sign.name),
      [name],
    );
  });
}

test("a grid that draws only the cells in view gives them all", async () => {
  const { headers, rows, signs } = await pageBeside(import.meta.url, "window.html")(() => readTable(null));
  const columns = [...Array(12).keys()];
  assert.deepEqual(
    headers,
    columns.map((column) => `H${column}`),
  );
  assert.deepEqual(
    rows,
    [...Array(40).keys()].map((row) => columns.map((column) => `${row}/${column}`)),
  );
  assert.deepEqual(signs, []);
});
