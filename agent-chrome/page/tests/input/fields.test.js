import assert from "node:assert/strict";
import test from "node:test";
import { pageBeside, tab } from "../support/page.js";

const inPage = pageBeside(import.meta.url, "fields.html");

/** Fills a field of the page that is open, as the driver does. */
async function fill(selector, text) {
  await tab.evaluate(([it, typed]) => engine.beginFill(ref(it), typed, false), [selector, text]);
  await tab.keyboard.insertText(text);
  return tab.evaluate(([it, typed]) => engine.endFill(ref(it), true, typed), [selector, text]);
}

test("typing replaces what a field held", async () => {
  await inPage();
  assert.equal((await fill("#name", "新")).held.value, "新");
});

test("a field is left, so that the page formats it", async () => {
  await inPage();
  const { early, held } = await fill("#amount", "12.5");
  assert.deepEqual([early, held.value], ["12.5", "12.50"]);
});

test("a field that cuts the text says how much it takes", async () => {
  await inPage();
  await fill("#short", "123456");
  const refused = await tab.evaluate(() => refusal(() => engine.readBack(ref("#short"), "123456")));
  assert.match(refused, /^VALUE_REJECTED: .* holds "1234", not what was typed; it takes 4 characters$/);
});

test("a field that was redrawn is read back from its successor", async () => {
  const held = await inPage(() => {
    const id = ref("#name");
    $("#name").replaceWith($("#name").cloneNode());
    return engine.readBack(id, "old");
  });
  assert.equal(held.value, "old");
});

test("a password is not read back", async () => {
  await inPage();
  const { early, held } = await fill("#word", "hunter2");
  assert.deepEqual([early, held.value], [null, null]);
});

test("a typed password is reported, so that it can be redacted", async () => {
  await inPage();
  await fill("#word", "hunter2");
  assert.deepEqual(await tab.evaluate("reportedPasswords"), [[1, "hunter2"]]);
});

test("text does not go to a field that has taken the focus meanwhile", async () => {
  await inPage(async () => {
    await engine.beginFill(ref("#name"), "x", false);
    $("#short").focus();
  });
  await tab.keyboard.insertText("x");
  assert.equal(await tab.evaluate(() => $("#short").value), "");
});

test("a read-only field is an obstacle", async () => {
  assert.deepEqual(await inPage(() => engine.beginFill(ref("#locked"), "x", false)), { obstacle: "it is read-only" });
});

test("a field that is read-only until it has the focus can be typed into", async () => {
  assert.deepEqual(await inPage(() => engine.beginFill(ref("#shy"), "x", false)), { how: "type" });
});

test("a check box takes no text, and names the op that it takes", async () => {
  assert.match(
    await inPage(() => refusal(() => engine.beginFill(ref("#tick"), "x", false))),
    /takes no text; use check$/,
  );
});

test("a date is set whole, and the page is told", async () => {
  const changed = await inPage(() => {
    engine.beginFill(ref("#day"), "2026-01-31", false);
    return new Promise((resolve) => addEventListener("change", (event) => resolve(event.target.value)));
  });
  assert.equal(changed, "2026-01-31");
});

test("a date that does not exist leaves the field as it was", async () => {
  assert.match(
    await inPage(() => refusal(() => engine.beginFill(ref("#day"), "2026-02-31", false))),
    /^VALUE_REJECTED/,
  );
  assert.equal(await tab.evaluate(() => $("#day").value), "2026-01-01");
});

test("a range's start that the page drops is handed back to be typed again", async () => {
  await inPage();
  await fill("#start", "2026-02-01");
  const { dropped } = (await fill("#end", "2026-02-28")).held;
  assert.deepEqual([dropped.field.name, dropped.typed], ["Start", "2026-02-01"]);
});

test("a range that is left halfway, and loses its start, gives a warning", async () => {
  await inPage();
  await fill("#start", "2026-02-01");
  await fill("#name", "x");
  assert.match((await tab.evaluate(() => engine.takeRangeWarnings())).join(), /"Start" has lost what was typed/);
});

test("a key with no target goes to the field that was last filled", async () => {
  await inPage();
  await fill("#name", "x");
  assert.equal(await tab.evaluate(() => engine.keyTarget().name), "Name");
});

test("plain text does not take the focus for a key", async () => {
  assert.match(await inPage(() => refusal(() => engine.takeFocus(ref("#text")))), /^NOT_ACTIONABLE/);
});

test("only a file field says how many files it takes", async () => {
  const answers = await inPage(() => ["#files", "#name"].map((it) => engine.fileField(ref(it))));
  assert.deepEqual(answers, [{ many: true, disabled: false }, null]);
});
