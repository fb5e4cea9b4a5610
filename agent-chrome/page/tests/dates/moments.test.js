import assert from "node:assert/strict";
import test from "node:test";
import { modulesIn } from "../support/modules.js";
import { forManyCases } from "../support/random.js";

const { formatOf, inFormat, parseMoments, showsMoments, timesIn } = modulesIn("dates", ["moments.ts"]);
const FORMATS = ["yyyy-mm-dd", "dd.mm.yyyy", "mm/dd/yyyy", "yyyy年mm月dd日"];

test("a range has two ends", () => {
  const ends = parseMoments("2026-01-01/2026-01-31T09:30");
  assert.deepEqual(ends[1], { date: { year: 2026, month: 1, day: 31 }, time: { hour: 9, minute: 30, second: null } });
});

test("a day that does not exist is no date", () => {
  for (const text of ["2026-02-29", "2026-13-01", "2026-01-00", "24:00", ""])
    assert.equal(parseMoments(text), null, text);
});

test("a clock of twelve hours is read on one of twenty-four", () => {
  const hours = timesIn("12:05 AM, 12:05 PM, 下午 3:00").map(({ hour }) => hour);
  assert.deepEqual(hours, [0, 12, 15]);
});

test("a date in any format shows that date, and not the day before", () => {
  forManyCases(11, ({ below }) => {
    const date = { year: 1990 + below(60), month: 1 + below(12), day: 14 + below(15) };
    const format = FORMATS[below(FORMATS.length)];
    const text = inFormat(format, date);
    assert.ok(showsMoments(text, [{ date, time: null }]), text);
    assert.ok(!showsMoments(text, [{ date: { ...date, day: date.day - 1 }, time: null }]), text);
    assert.equal(formatOf(text, date.day), format);
  });
});
