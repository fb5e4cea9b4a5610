import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { addressOf, newTab } from "../support/browser.js";

const BUNDLE = readFileSync(new URL("../../dist/engine.js", import.meta.url), "utf8");

/** Evaluates a script in a tab of its own, and gives a function that calls the engine as the driver does. */
async function install(context, script) {
  const tab = await newTab();
  context.after(() => tab.close());
  await tab.goto(addressOf(new URL("bundle.html", import.meta.url)));
  await tab.evaluate(script);
  const call = (name, ...args) => tab.evaluate((request) => globalThis.agentNode.call(...request), [name, args]);
  return { tab, call };
}

test("the bundle works as the body of a function", async (context) => {
  const { call } = await install(context, `(() => { ${BUNDLE} })()`);
  assert.equal((await call("pageState")).value.title, "Bundle");
});

test("a second evaluation keeps the numbers of elements", async (context) => {
  const { tab, call } = await install(context, BUNDLE);
  const [{ id }] = (await call("findTarget", { text: "Pay" })).value.elements;
  await tab.evaluate(BUNDLE);
  assert.equal((await call("describe", id)).value.name, "Pay");
});

test("a refusal is answered with its code", async (context) => {
  const { call } = await install(context, BUNDLE);
  assert.equal((await call("findTarget", { selector: "a[" })).code, "INVALID_PARAMS");
});

test("a function with no answer gives null", async (context) => {
  const { call } = await install(context, BUNDLE);
  assert.deepEqual(await call("arm", null), { value: null });
});

test("the rehearsal gets through its steps, and leaves the blank page empty", async (context) => {
  const tab = await newTab();
  context.after(() => tab.close());
  await tab.evaluate(BUNDLE);
  assert.deepEqual(await tab.evaluate(() => globalThis.agentNode.call("rehearse", [])), { value: null });
  assert.equal(await tab.evaluate(() => document.body.innerHTML), "");
});

test("the rehearsal leaves any other page alone", async (context) => {
  const { call } = await install(context, BUNDLE);
  await call("rehearse");
  assert.equal((await call("findTarget", { text: "Pay" })).value.count, 1);
});
