import assert from "node:assert/strict";
import test from "node:test";
import { pageBeside, tab } from "../support/page.js";

const inPage = pageBeside(import.meta.url, "naming.html");

for (const [sentence, method, selector, expected] of [
  ["a field is named by its label", "nameOf", "#labelled", "Name"],
  ["a stated label beats the words beside a field", "nameOf", "#aria", "City"],
  ["a field is named by the cell before it", "nameOf", "#beside", "税号"],
  ["a check box is named by the words after it", "nameOf", "#tick", "Remember me"],
  ["a heading is no label, so the placeholder names the field", "nameOf", "#hinted", "Invoice number"],
  ["a button with only a picture is named by it", "nameOf", "#icon", "Print"],
  ["a submit input with no value is named by its type", "nameOf", "#submit", "submit"],
  ["a box that shows a hand is clickable", "roleOf", "#hand", "clickable"],
  ["what only inherits the hand is not clickable", "roleOf", "#in-hand", "generic"],
  ["a listening container of controls is not clickable", "roleOf", "#container", "generic"],
  ["editable content is a text box", "roleOf", "#editor", "textbox"],
  ["a hidden check box is shown by its label", "isShown", "#styled", true],
  ["a drawn field's value is what its box shows", "shownValue", "#drawn", "上海"],
  ["a faint placeholder is no value", "shownValue", "#unchosen", ""],
  ["a password is masked", "shownValue", "#password", "••••"],
  ["a field named as a one-time code is masked", "shownValue", "#code", "••••"],
  ["a field marked as a card number is masked", "shownValue", "#card", "••••"],
  ["an ordinary value is shown", "shownValue", "#labelled", "Ann"],
  ["a disabled fieldset disables its fields", "isDisabled", "#in-fieldset", true],
  ["a class can make a link look disabled", "looksDisabled", "#dimmed", true],
  ["a drawn check box can be partly ticked", "checkedOf", "#mixed", "mixed"],
  ["a text field is neither ticked nor not", "checkedOf", "#labelled", null],
]) {
  test(sentence, async () => {
    assert.equal(await inPage(([name, it]) => engine[name]($(it)), [method, selector]), expected);
  });
}

test("a listener that the driver hands in makes a box clickable", async () => {
  const role = await inPage(() => {
    engine.addListening($("#plain"));
    return engine.roleOf($("#plain"));
  });
  assert.equal(role, "clickable");
});

test("a password stays masked after it is switched to text", async () => {
  await inPage(() => ($("#password").type = "text"));
  assert.equal(await tab.evaluate(() => engine.shownValue($("#password"))), "••••");
});

test("an element keeps its number", async () => {
  assert.deepEqual(await inPage(() => [ref("#delete"), ref("#like"), ref("#delete")]), [1, 2, 1]);
});

test("the ref of a removed element is stale", async () => {
  const refused = await inPage(() => {
    const id = ref("#like");
    $("#like").remove();
    return refusal(() => engine.elementOf(id));
  });
  assert.match(refused, /^STALE_REF: button "Likes 3" is no longer on the page/);
});

test("the ref of a button is stale once its row shows another record", async () => {
  const refused = await inPage(() => {
    const id = ref("#delete");
    $("#who").textContent = "Bob";
    return refusal(() => engine.unchangedElement(id));
  });
  assert.match(refused, /^STALE_REF: what was button "Delete" in the row "Ann" has changed/);
});

test("a button keeps its ref when our own click moves its counter", async () => {
  const ids = await inPage(() => {
    const before = ref("#like");
    $("#like").textContent = "Likes 4";
    engine.acceptNewCount($("#like"));
    return [before, ref("#like")];
  });
  assert.deepEqual(ids, [1, 1]);
});

test("a message names an element with no role by its tag and id", async () => {
  assert.equal(await inPage(() => engine.mention($("#plain"))), '[\u00011\u0002] <div#plain> "Plain"');
});
