import assert from "node:assert/strict";
import test from "node:test";
import { pageBeside, tab } from "../support/page.js";

const inPage = pageBeside(import.meta.url, "drawn.html");

test("a drop-down says that its list is open", async () => {
  assert.deepEqual(await inPage(() => engine.beginChoice(ref("#tax"))), { native: false, open: true, searches: false });
});

for (const [sentence, selector, wanted, expected] of [
  ["a drawn option is found by its value", "#tax", "gross", ["含税", false]],
  ["a drawn option says that it is chosen already", "#tax", "不含税", ["不含税", true]],
  ["a list that draws only some options is scrolled through", "#long", "Item 20", ["Item 20", false]],
]) {
  test(sentence, async () => {
    const { option, chosen } = await inPage(([it, text]) => engine.findOption(ref(it), text), [selector, wanted]);
    assert.deepEqual([option.name, chosen], expected);
  });
}

test("a disabled drawn option is refused", async () => {
  assert.match(await inPage(() => refusal(() => engine.findOption(ref("#tax"), "免税"))), /^VALUE_REJECTED/);
});

test("a list with no roles is known by appearing beside its field", async () => {
  await inPage(() => {
    engine.beginChoice(ref("#bare"));
    $("#popup").hidden = false;
  });
  assert.equal((await tab.evaluate(() => engine.findOption(ref("#bare"), "Two"))).option.name, "Two");
});

test("a field that opens no list says so", async () => {
  assert.match((await inPage(() => engine.findOption(ref("#bare"), "Two"))).obstacle, /opened no list of options$/);
});

test("a chosen option that is not to be kept is found", async () => {
  assert.equal((await inPage(() => engine.surplusOption(ref("#tax"), ["含税"]))).name, "不含税");
});

test("a drop-down that still shows a longer option has not taken the choice", async () => {
  await inPage(() => engine.beginChoice(ref("#tax")));
  assert.match(
    await tab.evaluate(() => engine.unchosen(ref("#tax"), ["含税"])),
    /shows "不含税" after "含税" was clicked$/,
  );
});

test("ending a choice leaves the field", async () => {
  const focused = await inPage(async () => {
    $("#tax").focus();
    await engine.endChoice(ref("#tax"));
    return document.activeElement.localName;
  });
  assert.equal(focused, "body");
});
