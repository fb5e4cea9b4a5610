import assert from "node:assert/strict";
import test from "node:test";
import { pageBeside } from "../support/page.js";

const inPage = pageBeside(import.meta.url, "dom.html");

test("the ancestors of slotted content lead through its slot", async () => {
  const tags = await inPage(() => engine.ancestorsOf($("#slotted")).map((el) => el.localName));
  assert.deepEqual(tags, ["slot", "p", "div", "body", "html"]);
});

test("the focus is found inside a shadow root", async () => {
  const id = await inPage(() => {
    $("#inner").focus();
    return engine.focusedElement().id;
  });
  assert.equal(id, "inner");
});

test("the element at a point is found inside a shadow root", async () => {
  const id = await inPage(() => {
    const { x, y } = $("#inner").getBoundingClientRect();
    return engine.elementAt(x + 5, y + 5).id;
  });
  assert.equal(id, "inner");
});

test("a closed shadow root is read once it has been handed in", async () => {
  const texts = await inPage(() => {
    const card = $("x-card");
    const root = card.attachShadow({ mode: "closed" });
    root.append("Closed");
    const before = engine.textOf(card);
    engine.addClosedRoot(root);
    return [before, engine.textOf(card)];
  });
  assert.deepEqual(texts, ["", "Closed"]);
});

test("a custom element may be a host, and a known host is not asked about again", async () => {
  const listed = await inPage(() => [$("x-card"), $("#host")].map((el) => engine.possibleHosts().includes(el)));
  assert.deepEqual(listed, [true, false]);
});

test("an element's text leaves out what is not drawn", async () => {
  assert.equal(await inPage(() => engine.textOf($("#mixed"))), "One two three");
});

for (const [sentence, selector, expected] of [
  ["what `visibility` hides is not visible", "#invisible", false],
  ["an element with no box of its own is visible by its content", "#contents", true],
  ["what a box of no height cuts off is not visible", "#folded", false],
  ["a fixed element escapes a box of no height", "#escaped", true],
]) {
  test(sentence, async () => assert.equal(await inPage((it) => engine.isVisible($(it)), selector), expected));
}

test("the box around an element is found and scrolled", async () => {
  const top = await inPage(async () => {
    await engine.scrollBox(engine.scrollerOf($("#tall"), "vertical"), { top: 120 });
    return $("#box").scrollTop;
  });
  assert.equal(top, 120);
});

test("a change inside a shadow root ends a wait, and is counted", async () => {
  const counted = await inPage(async () => {
    const paragraph = $("#frame");
    const before = engine.pageState().changes;
    const changed = engine.nextChange(1e9);
    paragraph.append("More");
    await changed;
    return engine.pageState().changes - before;
  });
  assert.equal(counted, 1);
});

test("work that the page puts off by some frames is waited for", async () => {
  const title = await inPage(async () => {
    requestAnimationFrame(() => requestAnimationFrame(() => (document.title = "Done")));
    await engine.untilQuiet(100);
    return document.title;
  });
  assert.equal(title, "Done");
});

test("storage that was imported is exported again", async () => {
  const stored = { local: [["token", "甲"]], session: [["tab", "1"]], databases: [] };
  const exported = await inPage((it) => {
    engine.importStorage(it);
    return engine.exportStorage();
  }, stored);
  assert.deepEqual(exported, stored);
});
