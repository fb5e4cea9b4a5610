// Reads a calendar by what it shows: a sheet of days, of months or of years, and the title above it.

import { distanceBetween, middleOf } from "../dom/presence.ts";
import { monthNamed } from "../words/controls.ts";
import { boxAround, isCovered, isField, type Label } from "./labels.ts";

export type Unit = "day" | "month" | "year";

export interface Sheet {
  unit: Unit;
  /** By day, month or year. */
  cells: Map<number, Label>;
  box: DOMRect;
  /** What its title says, with the part that says it. */
  year: Titled | null;
  month: Titled | null;
}

export interface Titled {
  number: number;
  label: Label;
}

const MIN_DAYS = 28;
const MIN_YEARS = 6;
/** A title stands no further above its sheet. */
const MAX_TITLE_DISTANCE = 130;

export function sheetsAmong(labels: Label[]): Sheet[] {
  const plain = labels.filter((label) => !isField(label));
  const days = runsIn(plain, dayNumber, 1).filter((run) => run.size >= MIN_DAYS && run.size <= 31 && hasWeeks(run));
  const months = runsIn(plain, monthNumber, 1).filter((run) => run.size === 12 && !isPlainNumbers(run, days.length));
  const years = runsIn(plain, yearNumber, null).filter((run) => run.size >= MIN_YEARS);
  const runs: [Unit, Map<number, Label>[]][] = [
    ["year", years],
    ["month", months],
    ["day", days],
  ];
  const sheets = runs.flatMap(([unit, all]) => all.map((cells) => untitled(unit, cells)));
  const cells = new Set(sheets.flatMap((sheet) => [...sheet.cells.values()]));
  const others = labels.filter((label) => !cells.has(label));
  const onTop = sheets.filter((sheet) => sheets.length === 1 || !liesUnderAnother(sheet, sheets));
  return onTop.map((sheet) => withTitle(sheet, others, onTop));
}

function liesUnderAnother(sheet: Sheet, all: Sheet[]): boolean {
  const overlaps = all.some((other) => other !== sheet && distanceBetween(other.box, sheet.box) === 0);
  return overlaps && [...sheet.cells.values()].every(({ el }) => isCovered(el));
}

function untitled(unit: Unit, cells: Map<number, Label>): Sheet {
  return { unit, cells, box: boxAround([...cells.values()]), year: null, month: null };
}

function dayNumber(text: string): number | undefined {
  return /^\d\d?日?$/.test(text) ? parseInt(text) : undefined;
}

function monthNumber(text: string): number | undefined {
  return monthNamed(text) ?? (/^\d\d?$/.test(text) ? Number(text) : undefined);
}

function yearNumber(text: string): number | undefined {
  return /^(19|20|21)\d\d ?年?$/.test(text) ? parseInt(text) : undefined;
}

/** Runs of numbers that count up. One other text may stand between two, as a week's number does, or "today" for one. */
function runsIn(
  labels: Label[],
  numberOf: (text: string) => number | undefined,
  first: number | null,
): Map<number, Label>[] {
  const numbered = labels.flatMap((label) => {
    const number = numberOf(label.text);
    return number === undefined ? [] : { number, label };
  });
  const runs = [];
  for (let at = 0; at < numbered.length; at++) {
    if (first !== null && numbered[at].number !== first) continue;
    if (numbered[at + 1]?.number === numbered[at].number) continue;
    const run = new Map([[numbered[at].number, numbered[at].label]]);
    for (let next = nextInRun(numbered, at); next; next = nextInRun(numbered, at)) {
      at = next;
      run.set(numbered[at].number, numbered[at].label);
    }
    runs.push(run);
  }
  return runs;
}

function nextInRun(numbered: Titled[], at: number): number | undefined {
  const wanted = numbered[at].number + 1;
  if (numbered[at + 2]?.number === wanted) return at + 2;
  return numbered[at + 1]?.number === wanted ? at + 1 : undefined;
}

/** Days stand in seven columns, unlike minutes. */
function hasWeeks(run: Map<number, Label>): boolean {
  const [first, second, eighth] = [1, 2, 8].map((day) => middleOf(run.get(day)?.box ?? new DOMRect()));
  return Math.abs(first.x - eighth.x) < 8 && Math.abs(first.x - second.x) > 8;
}

/** Beside days, the numbers from 1 to 12 are those of the next month, or hours. */
function isPlainNumbers(run: Map<number, Label>, daySheets: number): boolean {
  return daySheets > 0 && /^\d+$/.test(run.get(1)?.text ?? "");
}

function withTitle(sheet: Sheet, labels: Label[], all: Sheet[]): Sheet {
  const twins = all.filter(({ unit }) => unit === sheet.unit);
  const above = labels.filter(({ box }) => {
    const { x, y } = middleOf(box);
    const distance = distanceBetween(box, sheet.box);
    const isNearest = twins.every((other) => other.box.top < y || distance <= distanceBetween(box, other.box));
    return (
      y < sheet.box.top &&
      distance < MAX_TITLE_DISTANCE &&
      isNearest &&
      x > sheet.box.left - 40 &&
      x < sheet.box.right + 40
    );
  });
  // The names of the weekdays, or the last days of the month before, fill a line.
  const titles = above.filter(
    (label) =>
      above.filter((other) => isOnLine(label, other)).length < 7 && !isWeekLine(label, sheet) && !isCovered(label.el),
  );
  titles.sort((a, b) => b.box.bottom - a.box.bottom);
  const year = titles.flatMap((label) => yearIn(label) ?? []).at(0) ?? null;
  const sameLineFirst = year
    ? titles.toSorted((a, b) => Number(isOnLine(b, year.label)) - Number(isOnLine(a, year.label)))
    : titles;
  const month = sheet.unit === "day" ? sameLineFirst.flatMap((label) => monthIn(label) ?? []).at(0) : null;
  return { ...sheet, year, month: month ?? null };
}

function isOnLine(a: Label, b: Label): boolean {
  return Math.abs(middleOf(a.box).y - middleOf(b.box).y) < 8;
}

function isWeekLine(label: Label, sheet: Sheet): boolean {
  return sheet.unit === "day" && label.box.bottom > sheet.box.top + 4;
}

function yearIn(label: Label): Titled | null {
  const year = /(?<!\d)(19|20|21)\d\d(?!\d)/.exec(label.text);
  return year && { number: Number(year[0]), label };
}

function monthIn(label: Label): Titled | null {
  const rest = label.text.replace(/\d{4} ?[年년]?/, " ");
  const words = rest.match(/\d\d? ?[月월]|[一二三四五六七八九十]+月?|\p{L}+/gu) ?? [];
  const named = [rest, ...words].map((word) => monthNamed(word) ?? monthNamed(`${word}月`)).find(Boolean);
  const number = named ?? Number(/^\D*(\d\d?)\D*$/.exec(rest)?.[1]);
  return number >= 1 && number <= 12 ? { number, label } : null;
}
