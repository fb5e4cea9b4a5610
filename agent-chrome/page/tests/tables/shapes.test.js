import assert from "node:assert/strict";
import test from "node:test";
import { pageBeside } from "../support/page.js";

const inPage = pageBeside(import.meta.url, "shapes.html");

function tableIn(selector) {
  return inPage((it) => readTable(it), selector);
}

for (const [sentence, selector, headers, rows] of [
  [
    "a cell is repeated down its rows, and stands once across its columns",
    "#spans",
    ["地区", "金额 / 不含税", "金额 / 税额"],
    [
      ["华北", "1", "2"],
      ["华北", "30", ""],
    ],
  ],
  [
    "a title and repeated headings are no rows",
    "#titled",
    ["A", "B"],
    [
      ["1", "2"],
      ["3", "4"],
    ],
  ],
  ["headings may be set off by style alone", "#styled", ["A", "B"], [["1", "2"]]],
  ["columns with no headings are numbered", "#headless", ["Column 1", "Column 2"], [["1", "2"]]],
  ["an ARIA grid is a table", "#aria", ["A", "B"], [["1", "2"]]],
  ["headings and a body that are drawn apart are one table", "#parts", ["A", "B"], [["1", "2"]]],
  ["a fixed column joins the table beside it", "#sides", ["No", "A", "B"], [["0", "1", "2"]]],
]) {
  test(sentence, async () => {
    const table = await tableIn(selector);
    assert.deepEqual([table.headers, table.rows], [headers, rows]);
  });
}

for (const [sentence, selector, key, expected] of [
  ["a last row that sums up is a total", "#totals", "totals", [["合计", "1"]]],
  ["a full row in the middle is a record, even if it is named Total", "#totals", "rows", [["Total", "1"]]],
  ["a row of one cell is a note", "#totals", "notes", ["A remark"]],
  ["a table says that it is empty", "#empty", "saysEmpty", true],
  ["an empty table is not busy", "#empty", "busy", false],
  ["a table that says it is loading is busy", "#waiting", "busy", true],
  ["a table under a spinner is busy", "#masked", "busy", true],
  ["a grid's stated count leaves out its headings", "#aria", "announcedRows", 40],
]) {
  test(sentence, async () => assert.deepEqual((await tableIn(selector))[key], expected));
}

for (const [sentence, selector, expected] of [
  ["a cell keeps its lines", "#lines", "one\ntwo\nthree"],
  ["a cell keeps the spaces that are drawn", "#kept", "a  b"],
  ["a cell gets the minus that its style draws", "#signed", "-12.50"],
  ["a cell gives its field's value", "#field", "007"],
  ["a cell shows a ticked box", "#tick", "✓"],
  ["a cell with only a picture gives its name", "#picture", "Paid"],
]) {
  test(sentence, async () => assert.equal(await inPage((it) => engine.cellText($(it)), selector), expected));
}

test("a table with headings scores above one without", async () => {
  const [withHeadings, without] = await inPage(() =>
    Promise.all(["#styled", "#headless"].map(async (it) => (await tablesIn(it))[0].score)),
  );
  assert.ok(withHeadings > without);
});

test("rows that are drawn anew keep their digest, and change their drawing", async () => {
  const [before, after] = await inPage(async () => {
    const [{ id }] = await tablesIn("#styled");
    const first = engine.tableState(id);
    const row = $("#styled tr:last-child");
    row.replaceWith(row.cloneNode(true));
    await engine.nextChange(1000);
    return [first, engine.tableState(id)];
  });
  assert.equal(after.digest, before.digest);
  assert.notEqual(after.drawing, before.drawing);
});

test("a table that was replaced is stale", async () => {
  const refused = await inPage(async () => {
    const [{ id }] = await tablesIn("#styled");
    $("#styled").replaceChildren();
    return refusal(() => engine.tableState(id));
  });
  assert.match(refused, /^STALE_REF/);
});
