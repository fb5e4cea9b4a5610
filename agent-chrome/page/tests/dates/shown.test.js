import assert from "node:assert/strict";
import test from "node:test";
import { modulesIn } from "../support/modules.js";

const { isoFrom } = modulesIn("dates/", ["shown.ts"]);

for (const [sentence, text, format, clicked, expected] of [
  ["a date whose year comes first needs nothing else", "2026年3月4日", null, [], "2026-03-04"],
  ["a month's name says which number is the day", "4 Mar 2026", null, [], "2026-03-04"],
  ["the field's format says so", "03/04/2026", "mm/dd/yyyy", [], "2026-03-04"],
  ["the day that was clicked says so", "04.03.2026 14:35", null, ["4"], "2026-03-04T14:35"],
  ["with nothing to say so, it is not guessed", "03/04/2026", null, [], null],
  ["a range has both its ends", "03/14/2026 - 03/20/2026", null, [], "2026-03-14/2026-03-20"],
  ["an option with numbers is no date", "Branch 12", null, [], null],
]) {
  test(sentence, () => assert.equal(isoFrom(text, format, clicked), expected));
}
