import assert from "node:assert/strict";
import test from "node:test";
import { pageBeside, tab } from "../support/page.js";

const inPage = pageBeside(import.meta.url, "native.html");

function selected(selector) {
  return tab.evaluate((it) => [...$(it).selectedOptions].map((option) => option.value), selector);
}

for (const [sentence, selector, wanted, expected] of [
  ["an option is chosen by its text", "#city", ["上海"], ["sh"]],
  ["an option is chosen by its value", "#city", ["b"], ["b"]],
  ["an option is chosen without the lines that indent it", "#city", ["浦东"], ["pd"]],
  ["several options replace what was chosen", "#many", ["a", "c"], ["a", "c"]],
  ["an option that comes with the focus is chosen", "#lazy", ["Loaded"], ["Loaded"]],
]) {
  test(sentence, async () => {
    await inPage(([it, texts]) => engine.chooseNative(ref(it), texts), [selector, wanted]);
    assert.deepEqual(await selected(selector), expected);
  });
}

for (const method of ["chooseNative", "nativeOptions"]) {
  for (const [what, wanted, expected] of [
    ["a disabled option", ["广州"], /^VALUE_REJECTED: .* is disabled$/],
    ["a text that two options share", ["其他"], /^AMBIGUOUS_TARGET: .* "a", "b"$/],
    ["two options where one is taken", ["北京", "上海"], /^VALUE_REJECTED: .* exactly one option$/],
  ]) {
    test(`${method} refuses ${what}`, async () => {
      assert.match(
        await inPage(([name, texts]) => refusal(() => engine[name](ref("#city"), texts)), [method, wanted]),
        expected,
      );
    });
  }

  test(`${method} lists the options when one is missing`, async () => {
    const { missing } = await inPage((name) => engine[name](ref("#many"), ["z"]), method);
    assert.match(missing, /has no option "z"; its options are "a", "b", "c"$/);
  });
}

test("asking about options chooses none", async () => {
  const answer = await inPage(() => engine.nativeOptions(ref("#city"), ["sh"]));
  assert.deepEqual(answer, { chosen: [{ text: "上海", value: "sh" }] });
  assert.deepEqual(await selected("#city"), ["bj"]);
});

test("the options that were expected are chosen", async () => {
  await inPage(() => engine.chooseNative(ref("#city"), ["sh"], [{ text: "上海", value: "sh" }]));
  assert.deepEqual(await selected("#city"), ["sh"]);
});

test("an option that reads otherwise than was expected is not chosen", async () => {
  const refused = await inPage(() =>
    refusal(() => engine.chooseNative(ref("#city"), ["sh"], [{ text: "深圳", value: "sh" }])),
  );
  assert.match(refused, /^STALE_REF/);
  assert.deepEqual(await selected("#city"), ["bj"]);
});

test("a choice that the page has taken back is refused", async () => {
  const refused = await inPage(() => refusal(() => engine.readNative(ref("#city"), [{ text: "上海", value: "sh" }])));
  assert.equal(refused, 'VALUE_REJECTED: the page changed the choice to "北京"');
});

test("the options of a list that a person has opened are offered", async () => {
  await inPage();
  await tab.click("#city");
  assert.deepEqual(await tab.evaluate(() => engine.openList(null)), ["北京", "上海", "└ 浦东", "其他", "其他"]);
});
