import assert from "node:assert/strict";
import test from "node:test";
import { modulesIn } from "../support/modules.js";
import { forManyCases } from "../support/random.js";

const engine = modulesIn("text");
const { Exact, Loose, Part, None } = engine.Likeness;

test("a label loses its star and its colon", () => assert.equal(engine.bareLabel("* 税号："), "税号"));

test("page text cannot pass for a ref", () => assert.equal(engine.quote("[9] button"), '"［9］ button"'));

test("tidy text has no marks of refs, and tidying it again changes nothing", () => {
  forManyCases(1, ({ text }) => {
    const tidied = engine.tidy(text());
    assert.doesNotMatch(tidied, /\p{Cc}| {2}|^ | $/u);
    assert.equal(engine.tidy(tidied), tidied);
  });
});

test("clipped text is within its limit, and has no half of a character", () => {
  forManyCases(2, ({ text, below }) => {
    const most = 1 + below(10);
    const clipped = engine.clip(text(), most);
    assert.ok(clipped.length <= most && clipped.isWellFormed(), clipped);
  });
});

for (const [sentence, text, wanted, expected] of [
  ["the same text matches exactly", "Pay", " Pay ", Exact],
  ["letter case and spaces make a loose match", "查 询 All", "查询all", Loose],
  ["a text matches its part", "Pay later", "pay", Part],
  ["an English word is no part of its opposite", "Unsubscribe", "subscribe", None],
  ["a Chinese word is no part of its opposite", "不同意", "同意", None],
  ["a number is no part of a longer one", "PO-1001", "PO-100", None],
  ["a star does not match every empty label", ":", "*", None],
]) {
  test(sentence, () => assert.equal(engine.likeness(text, wanted), expected));
}

test("any text is found in a longer one, whatever special characters it has", () => {
  forManyCases(3, ({ text }) => {
    const wanted = engine.tidy(text());
    assert.notEqual(engine.likeness(`before ${wanted} after`, wanted), None, wanted);
  });
});

for (const [sentence, typed, held, expected] of [
  ["grouping and trailing zeros keep an amount", "1234.5", "¥1,234.50", true],
  ["rounding does not keep an amount", "12.5", "13", false],
  ["a lost minus does not keep an amount", "-5", "5", false],
  ["a lost leading zero does not keep a number", "007", "7", false],
  ["a dropped decimal comma does not keep an amount", "12,50", "1250", false],
  ["a unit after a number keeps it", "30", "30 天", true],
  ["a multiplier after a number does not keep it", "30", "30万", false],
  ["a date in another notation is kept", "2026-1-5", "2026年01月05日", true],
  ["a mask may add separators", "ab12", "AB-12", true],
  ["a long run of digits may lose its separators", "138-0013-8000", "13800138000", true],
  ["an address may not lose its dots", "192.168.1.10", "192168110", false],
  ["lines that are run together are not kept", "1001\n1002", "10011002", false],
]) {
  test(sentence, () => assert.equal(engine.keepsValue(typed, held), expected));
}

test("a formatted amount is kept, and one that differs by a cent is not", () => {
  const format = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });
  forManyCases(4, ({ below }) => {
    const cents = below(1e9);
    const typed = String(cents / 100);
    assert.ok(engine.keepsValue(typed, format.format(cents / 100)), typed);
    assert.ok(!engine.keepsValue(typed, format.format((cents + 1) / 100)), typed);
  });
});

test("a digest changes with any one character", () => {
  forManyCases(5, ({ text }) => {
    const [before, after] = [text(), text()];
    assert.notEqual(engine.digestOf(`${before}1${after}`), engine.digestOf(`${before}2${after}`));
  });
});

for (const text of [
  "$5",
  "5 €",
  "¥ 120",
  "USD 120",
  "120 EUR",
  "120元",
  "3万元",
  "120.00",
  "12,50",
  "1,200",
  "9.99 at 12:30",
]) {
  test(`"${text}" looks like an amount`, () => assert.ok(engine.looksLikeAmount(text)));
}

for (const text of [
  "12:30",
  "12:30:45.12",
  "2026-01-31T12:30:45.123Z",
  "31.01.2026",
  "Order 120",
  "3 items",
  "v1.2",
  "USD",
]) {
  test(`"${text}" does not look like an amount`, () => assert.ok(!engine.looksLikeAmount(text)));
}

test("no instant looks like an amount", () => {
  forManyCases(6, ({ below }) => {
    const instant = new Date(below(2e9) * 1000 + below(1000)).toISOString();
    assert.ok(!engine.looksLikeAmount(instant), instant);
  });
});

for (const [sentence, before, after, expected] of [
  ["a countdown steps", "Resend in 10 s", "Resend in 9 s", true],
  ["a jump is no step", "10 s", "12 s", false],
  ["a change of an amount by one is no step", "120.00", "121.00", false],
  ["a change of the words too is no step", "10 left", "9 sold", false],
  ["a change of two numbers is no step", "1 of 5", "2 of 6", false],
]) {
  test(sentence, () => assert.equal(engine.isCountingStep(before, after), expected));
}

test("a text is nearest to itself, and as near to another as that is to it", () => {
  forManyCases(12, ({ text }) => {
    const [a, b] = [`x${text()}`, text()];
    assert.equal(engine.similarity(a, a), 1, a);
    assert.equal(engine.similarity(a, b), engine.similarity(b, a));
  });
});

test("what IndexedDB can hold comes back from JSON as it was", async () => {
  const value = {
    token: "发票\ud800",
    at: new Date(5),
    amounts: [1.5, -Infinity, 2n ** 70n, undefined, null],
    keys: new Map([["a", new Set([new Uint8Array([0, 255])])]]),
  };
  const stored = JSON.parse(JSON.stringify(await engine.toStorable(value)));
  assert.deepEqual(engine.fromStorable(stored), value);
});
