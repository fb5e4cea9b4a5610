import assert from "node:assert/strict";
import test from "node:test";
import { findCircle, importsIn } from "../../tools/imports.js";
import { SOURCE } from "../support/modules.js";

test("a circle of imports is named", () => {
  const graph = new Map(Object.entries({ a: ["b"], b: ["c"], c: ["b"] }));
  assert.deepEqual(findCircle(graph), ["b", "c", "b"]);
});

test("two ways to one module are no circle", () => {
  const graph = new Map(Object.entries({ a: ["b", "c"], b: ["d"], c: ["d"] }));
  assert.equal(findCircle(graph), null);
});

test("an import of a type alone counts", () => {
  assert.ok(importsIn(SOURCE).get("input/aim.ts").includes("refusal.ts"));
});
