import assert from "node:assert/strict";
import test from "node:test";
import { pageBeside, tab } from "../support/page.js";

const inPage = pageBeside(import.meta.url, "targets.html");

function idsFound(target) {
  return engine.findTarget(target).elements.map(({ id }) => engine.elementOf(id).id);
}

for (const [sentence, target, expected] of [
  ["a hidden exact match beats a visible partial one", { text: "Pay" }, ["pay"]],
  ["text finds the control around it", { text: "查询" }, ["search"]],
  ["a control beats plain text that reads the same", { text: "Save" }, ["save"]],
  ["text finds a control that has only a name", { text: "Print" }, ["print"]],
  ["a field beats the group that shares its label", { label: "Amount" }, ["amount"]],
  ["equally good matches are all listed", { role: "button", name: "Delete" }, ["first", "second"]],
  ["a hidden select is found as what is drawn for it", { label: "Year" }, ["year"]],
  ["a text that is not on the page finds nothing", { text: "Refund" }, []],
]) {
  test(sentence, async () => assert.deepEqual(await inPage(idsFound, target), expected));
}

test("matches of one name are told apart by their rows", async () => {
  const { elements } = await inPage(() => engine.findTarget({ text: "Delete" }));
  assert.deepEqual(
    elements.map(({ near }) => near),
    ["Ann", "Bob"],
  );
});

test("what is in an open modal beats what is behind it", async () => {
  await inPage(() => $("#modal").showModal());
  assert.deepEqual(await tab.evaluate(idsFound, { text: "Save" }), ["in-modal"]);
});

test("a box on a see-through sheet is a modal", async () => {
  await inPage(() => ($("#backdrop").hidden = false));
  assert.deepEqual(await tab.evaluate(() => engine.openModals().map((el) => el.id)), ["floating"]);
});

test("a selector cannot spell out a password", async () => {
  assert.match(await inPage(() => refusal(() => engine.findTarget({ selector: "[value^=h]" }))), /^POLICY_DENIED/);
});

test("a point outside the viewport finds nothing", async () => {
  assert.match(await inPage(() => refusal(() => engine.findAt(5000, 5))), /^ELEMENT_NOT_FOUND: .* 1000 by 700/);
});

for (const [sentence, selector, expected] of [
  ["a label's words stand for its field", "#caption", "city"],
  ["a box stands for the only field in it", "#wrapper", "only"],
]) {
  test(sentence, async () => {
    assert.equal(await inPage((it) => engine.elementOf(engine.controlOf(ref(it), "input").id).id, selector), expected);
  });
}

for (const [sentence, selector, expected] of [
  ["a field's lasting target is its label", "#city", { label: "City", exact: true }],
  ["a button's lasting target is its role and name", "#later", { role: "button", name: "Pay later", exact: true }],
  ["a nameless button's lasting target is its test id", "[data-testid]", { selector: 'button[data-testid="close"]' }],
]) {
  test(sentence, async () => assert.deepEqual(await inPage((it) => engine.lastingTarget($(it)), selector), expected));
}

test("a button that only its place tells apart gets that place", async () => {
  const target = await inPage(() => {
    const button = $("#second");
    button.removeAttribute("id");
    return engine.lastingTarget(button);
  });
  assert.deepEqual(target, { role: "button", name: "Delete", exact: true, nth: 1 });
});

for (const count of [12, 80]) {
  test(`${count} matches in and between shadow roots are counted in the order of the page`, async () => {
    const found = await inPage((count) => {
      const cards = Array.from({ length: count }, () => document.createElement("div"));
      // The last card's root is made first, so that their age says nothing of their order.
      for (const [at, card] of [...cards.entries()].reverse()) {
        const root = at % 3 ? card.attachShadow({ mode: "open" }) : card;
        root.innerHTML = `<button id=${at}>Archive</button>`;
      }
      document.body.replaceChildren(...cards);
      const buttons = cards.map((card) => (card.shadowRoot ?? card).firstElementChild);
      const [second] = engine.findTarget({ text: "Archive", nth: 1 }).elements.slice(1);
      return [engine.elementOf(second.id).id, engine.inDocumentOrder(buttons.reverse()).map(({ id }) => Number(id))];
    }, count);
    assert.deepEqual(found, ["1", [...Array(count).keys()]]);
  });
}
