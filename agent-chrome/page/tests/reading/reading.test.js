import assert from "node:assert/strict";
import test from "node:test";
import { pageBeside, tab } from "../support/page.js";

const inPage = pageBeside(import.meta.url, "reading.html");

/** The lines of a part, with each ref as `[n]`. */
function linesOf({ text }) {
  return text
    .replace(/\[\p{Cc}\d+\p{Cc}\]/gu, "[n]")
    .trimEnd()
    .split("\n");
}

for (const [sentence, selector, expected] of [
  ["prose keeps its headings, and cannot fake a ref", "#prose", ["# 发票", "Plain text ［9］ button"]],
  ["a label is said once, in its field's line", "#label", ['[n] textbox "Name" value="Ann" required']],
  ["a select lists its options", "#select", ['[n] combobox "Year" value="2026" options=("2025", "2026")']],
  ["a control's states follow its name", "#states", ['[n] checkbox "All" checked disabled']],
  [
    "nameless buttons are told apart by their own classes",
    "#nameless",
    ['[n] button hint="trash"', '[n] button hint="pen"'],
  ],
  ["closed details show only their summary", "#details", ['[n] button "More" collapsed']],
  ["preformatted text keeps its lines", "#pre", ["one", "two"]],
  ["pictures and videos are noted", "#media", ["(image: Logo) (video: its content cannot be read)"]],
  ["a table's row is one line", "#table", ['| 001 | [n] link "查看" |']],
]) {
  test(sentence, async () => {
    assert.deepEqual(
      linesOf(await inPage((it) => engine.beginReading(ref(it), false, null, 1000), selector)),
      expected,
    );
  });
}

test("plain text has tabs between cells, and no refs", async () => {
  assert.equal((await inPage(() => engine.beginReading(ref("#table"), true, null, 1000))).text, "001\t查看\n");
});

test("an open modal and error messages come first", async () => {
  const part = await inPage(() => {
    $("dialog").showModal();
    return engine.beginReading(null, false, null, 1000);
  });
  assert.deepEqual(linesOf(part).slice(0, 4), [
    'dialog "Sure?":',
    '[n] button "Yes"',
    "end of dialog",
    "alert: 金额不能为空",
  ]);
});

test("only the lines that hold a sought text are kept", async () => {
  assert.deepEqual(linesOf(await inPage(() => engine.beginReading(null, true, "PLAIN", 1000))), [
    "Plain text [9] button",
  ]);
});

test("a reading stops at its budget, and goes on from there", async () => {
  const parts = await inPage(() => [engine.beginReading(ref("#pre"), true, null, 1), engine.readOn(1000)]);
  assert.deepEqual(
    parts.map(({ text, done }) => [text, done]),
    [
      ["one\n", false],
      ["two\n", true],
    ],
  );
});

test("a reading stops at a frame", async () => {
  const { text, frame } = await inPage(() => engine.beginReading(ref("#framed"), true, null, 1000));
  assert.deepEqual([text, frame], ["Before\n", await tab.evaluate(() => ref("iframe"))]);
});

test("a cursor is stale once what it was reading is gone", async () => {
  const refused = await inPage(() => {
    engine.beginReading(ref("#prose"), true, null, 1);
    $("#prose").remove();
    return refusal(() => engine.readOn(1000));
  });
  assert.match(refused, /^STALE_REF/);
});

test("a control out of view is labelled only on the whole page", async () => {
  const labelled = await inPage(() =>
    [false, true].map((whole) => engine.labelSpots(whole).some(({ id }) => id === ref("#far"))),
  );
  assert.deepEqual(labelled, [false, true]);
});

test("marks are drawn, and taken away without a trace", async () => {
  const [before, marked, after] = await inPage(() =>
    [[], [{ label: "1", box: new DOMRect(0, 0, 50, 50) }], []].map((marks) => {
      engine.drawMarks(marks);
      return document.documentElement.outerHTML;
    }),
  );
  assert.notEqual(marked, before);
  assert.equal(after, before);
});

test("an element's box is given once it has been brought into view", async () => {
  const { box, shown } = await inPage(() => ({ box: engine.elementBox(ref("#far"), true), ...engine.pageBoxes() }));
  assert.deepEqual([box.x, box.y + shown.y, box.bottom], [10, 2000, 700]);
});
