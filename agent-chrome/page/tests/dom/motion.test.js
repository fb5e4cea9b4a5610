import assert from "node:assert/strict";
import test from "node:test";
import { pageBeside, tab } from "../support/page.js";

const inPage = pageBeside(import.meta.url, "motion.html");

/** Shows each text in turn in the paragraph, which starts at "10". */
async function motionAfter(texts) {
  for (const text of texts) {
    $("#alone").textContent = text;
    await engine.nextChange(1e9);
  }
  return engine.motionOf($("#alone").firstChild);
}

for (const [sentence, texts, expected] of [
  ["a text that has never changed is still", [], "still"],
  ["a text that has changed twice is still", ["9", "8"], "still"],
  ["a text that has changed three times is changing", ["a", "b", "c"], "changing"],
  ["a number that has moved by one three times is counting", ["9", "8", "7"], "counting"],
  ["a count that then jumps is only changing", ["9", "8", "7", "9007"], "changing"],
  ["a count that follows other changes is counting", ["Wait", "3", "2", "1", "0"], "counting"],
  ["a text that is rewritten as it was is still", ["10", "10", "10"], "still"],
  ["a long text is not followed", ["a", "b", "c"].map((letter) => letter.repeat(200)), "still"],
]) {
  test(sentence, async () => assert.equal(await inPage(motionAfter, texts), expected));
}

test("a counter does not lend its motion to an amount in the same element", async () => {
  const motions = await inPage(async () => {
    const { firstChild: amount, lastChild: counter } = $("#shared");
    for (const text of ["9", "8", "7"]) {
      counter.data = text;
      await engine.nextChange(1e9);
    }
    return [amount, counter].map(engine.motionOf);
  });
  assert.deepEqual(motions, ["still", "counting"]);
});

test("a count that jumps in the midst of a big redraw is no longer counting", async () => {
  await inPage(motionAfter, ["9", "8", "7"]);
  const motion = await tab.evaluate(async () => {
    const [counter, other] = [$("#alone"), $("#shared")];
    for (let at = 0; at < 1000; at++) {
      other.textContent = `Row ${at}`;
      if (at === 500) counter.textContent = "9007";
    }
    await engine.nextChange(1e9);
    return engine.motionOf(counter.firstChild);
  });
  assert.equal(motion, "changing");
});
