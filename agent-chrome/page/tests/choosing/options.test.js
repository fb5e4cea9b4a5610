import assert from "node:assert/strict";
import test from "node:test";
import { pageBeside } from "../support/page.js";

const inPage = pageBeside(import.meta.url, "options.html");

for (const [sentence, selector, wanted, expected] of [
  ["a drawn option is found by its value", "#tax", "gross", "含税"],
  ["an option is not taken for the one whose end it is", "#tax", "含税", "含税"],
  ["a list that draws only some options is scrolled through", "#long", "Item 20", "Item 20"],
  ["a list with no roles is known by appearing beside its field", "#bare", "Two", "Two"],
]) {
  test(sentence, async () => {
    const { chosen } = await inPage(([it, text]) => job(it, { kind: "choose", options: [text] }), [selector, wanted]);
    assert.deepEqual(
      chosen.map(({ text }) => text),
      [expected],
    );
  });
}

for (const [sentence, selector, wanted, expected] of [
  ["a disabled drawn option is refused", "#tax", "免税", /^VALUE_REJECTED.*disabled/],
  ["a missing option's error lists those on offer", "#bare", "Three", /"One", "Two"/],
  ["a field that opens no list says so", "#dead", "Two", /no list/],
  [
    "a drop-down that still shows a longer option has not taken the choice",
    "#tax",
    "不征税",
    /^VALUE_REJECTED.*暂不征税/,
  ],
]) {
  test(sentence, async () => {
    const choose = ([it, text]) => refusal(() => job(it, { kind: "choose", options: [text] }));
    assert.match(await inPage(choose, [selector, wanted]), expected);
  });
}
