import assert from "node:assert/strict";
import test from "node:test";
import { origin, pageBeside, tab } from "../support/page.js";

const inPage = pageBeside(import.meta.url, "reach.html");

function reachOf(selector) {
  return engine.reachOf(ref(selector));
}

for (const [sentence, selector, key, paths] of [
  ["a click in a link loads its address", "#in-link", "loads", ["/next?a=1"]],
  ["a click on an area loads its address", "#area", "loads", ["/north"]],
  ["a click on a box may load the link in it", "#around-link", "loads", ["/inner"]],
  ["a script is no address", "#script", "loads", []],
  ["a click in a submit button loads its form's action", "#in-pay", "loads", ["/pay"]],
  ["a button's own action beats its form's", "#draft", "loads", ["/draft"]],
  ["a click on a submit button's label loads the action", "#for-pay", "loads", ["/pay"]],
  ["a button outside its form loads the action", "#outside", "loads", ["/pay"]],
  ["a button that does not submit loads nothing", "#help", "loads", []],
  ["a form that closes a dialog loads nothing", "#close", "loads", []],
  ["Enter in a field loads its form's action", "#amount", "enterLoads", ["/pay"]],
  ["Enter loads the default button's own action", "#code", "enterLoads", ["/check"]],
  ["Enter in a form with no action loads the page itself", "#query", "enterLoads", ["/reach/reach.html"]],
  ["Enter in a text area loads nothing", "#note", "enterLoads", []],
  ["Enter in a field with no form loads nothing", "#loose", "enterLoads", []],
]) {
  test(sentence, async () => {
    const expected = paths.map((path) => origin + path);
    assert.deepEqual((await inPage(reachOf, selector))[key], expected);
  });
}

for (const [sentence, selector, key, expected] of [
  ["a button that names its form is in it", "#outside", "inForm", true],
  ["text inside a form is in it", "#in-form", "inForm", true],
  ["a loose button is in no form", "#search", "inForm", false],
  ["a link to another page is plain", "#link", "plainLink", true],
  ["a link to a fragment is not plain", "#fragment", "plainLink", false],
  ["a link with a handler is not plain", "#scripted", "plainLink", false],
  ["a link to a script is not plain", "#script", "plainLink", false],
  ["a button is no plain link", "#pay", "plainLink", false],
  ["Enter reaches the form's first submit button, by name and by text", "#amount", "submits", ["Confirm", "Pay now"]],
  ["with no form, Enter reaches the buttons near the field", "#loose", "submits", ["Search", "Search"]],
  [
    "a form's visible fields are listed, with secrets masked",
    "#pay",
    "form",
    [
      ["Amount", "120"],
      ["Word", "••••"],
      ["Note", ""],
    ],
  ],
]) {
  test(sentence, async () => assert.deepEqual((await inPage(reachOf, selector))[key], expected));
}

test("a click on a label reaches its button", async () => {
  assert.ok((await inPage(reachOf, "#for-pay")).clicks.includes("Pay now"));
});

for (const [sentence, selector, change, changesDigest] of [
  ["a field's value is in the digest", "#pay", () => ($("#amount").value = "9120"), true],
  ["a hidden input's value is in the digest", "#pay", () => ($("#token").value = "two"), true],
  ["the form's method is in the digest", "#pay", () => $("#payment").setAttribute("method", "get"), true],
  ["the form's action is in the digest", "#pay", () => $("#payment").setAttribute("action", "/other"), true],
  ["the button's value is in the digest", "#pay", () => ($("#pay").value = "refund"), true],
  ["the button's name is in the digest of what lies in it", "#in-pay", () => ($("#pay").name = "undo"), true],
  ["the default button's value is in a field's digest", "#amount", () => ($("#pay").value = "refund"), true],
  ["with no form, every field is in the digest", "#search", () => ($("#amount").value = "9120"), true],
  ["the form's text is not in the digest", "#pay", () => ($("#clock").textContent = "12:01"), false],
  ["another form's field is not in the digest", "#pay", () => ($("#query").value = "x"), false],
]) {
  test(sentence, async () => {
    const before = await inPage(reachOf, selector);
    await tab.evaluate(change);
    const after = await tab.evaluate(reachOf, selector);
    assert.equal(before.digest !== after.digest, changesDigest);
  });
}
