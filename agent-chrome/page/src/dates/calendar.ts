// Picks a day or a month in a calendar: turns to its sheet by the shortest way on offer, and clicks it.

import { classOf } from "../dom/presence.ts";
import { scrollBox, scrollerOf } from "../dom/scrolling.ts";
import { isWithin, selfAndAncestors } from "../dom/tree.ts";
import { until } from "../dom/waiting.ts";
import { type Hands, tried } from "../moves/hands.ts";
import { takesText } from "../naming/roles.ts";
import { hasForbiddingCursor, isDisabled } from "../naming/states.ts";
import { optionText } from "../naming/values.ts";
import { Refusal } from "../refusal.ts";
import { monthNamed } from "../words/controls.ts";
import { type Arrow, arrowsOver } from "./arrows.ts";
import { type Label, labelsIn } from "./labels.ts";
import { type Day, two } from "./moments.ts";
import { type Sheet, sheetsAmong, type Titled } from "./sheets.ts";

/** A picker, and where it is drawn. */
export interface Picker {
  hands: Hands;
  popups: { open(): Element[]; still(): Promise<void> };
  /** A picker may close when its own select takes the focus from the field. */
  reopen?(): Promise<unknown>;
}

/** Enough for fifty years by the month. */
const MAX_STEPS = 700;
const MAX_CLOSINGS = 3;
/** From this many months away, a title is clicked to see whether it leads to the years. */
const FAR_MONTHS = 30;
/** How long a calendar may take to turn. */
const TURN_MS = 400;
const DISABLED = /disabled|unselectable|invalid/i;

/** The calendar does not lead to the date. Typing may. */
export class NoWay extends Refusal {
  constructor(message: string) {
    super("VALUE_REJECTED", message);
  }
}

export function sheetsOf({ popups }: Picker): Sheet[] {
  return sheetsAmong(labelsIn(popups.open()));
}

/** The first month that a sheet shows, counted from the year 0. */
function startOf(sheet: Sheet): number {
  if (sheet.unit === "year") return Math.min(...sheet.cells.keys()) * 12;
  return (sheet.year?.number ?? NaN) * 12 + (sheet.unit === "day" ? (sheet.month?.number ?? NaN) - 1 : 0);
}

/** How many months lie between the date and a sheet that is turned by `turn`. */
function monthsTo(date: Day, sheet: Sheet, turn: number = 0): number {
  const length = { day: 1, month: 12, year: sheet.cells.size * 12 }[sheet.unit];
  const offset = date.year * 12 + date.month - 1 - (startOf(sheet) + turn);
  return offset < 0 ? -offset : Math.max(0, offset - length + 1);
}

export class Calendar {
  readonly #picker: Picker;
  /** By how many months each arrow has turned each sheet. */
  readonly #learnt = new Map<string, number[]>();
  /** The short cuts that have been tried. */
  readonly #tried = new Set<string>();
  /** The one of two sheets that is to be used. */
  #only: number | null = null;

  constructor(picker: Picker) {
    this.#picker = picker;
  }

  /** `end` is 0 or 1 for an end of a range. `beforeClick` is called once the date's own cell is about to be clicked. */
  async pick(date: Day, end: number | null, beforeClick: () => void): Promise<void> {
    const sheets = await this.#sheets(date);
    const arrows = arrowsOver(sheets, this.#picker.popups.open());
    // Where two sheets turn each by itself, the first may take only the start, and the second only the end.
    const areApart = sheets.length === 2 && arrows.some(({ sheet, months }) => sheet === 1 && months < 0);
    this.#only = areApart ? end : null;
    try {
      await this.#pickThoughItCloses(date, beforeClick);
    } catch (error) {
      if (!(error instanceof NoWay) || this.#only === null) throw error;
      this.#only = null;
      await this.#pickThoughItCloses(date, beforeClick);
    }
  }

  #mayUse(sheets: Sheet[]): Sheet[] {
    return this.#only !== null && sheets.length === 2 ? [sheets[this.#only]] : sheets;
  }

  /** A picker that closes on a timer may do so in the middle of a step, which then finds no way on. */
  async #pickThoughItCloses(date: Day, beforeClick: () => void): Promise<void> {
    for (let closings = 0; ; closings++) {
      try {
        return await this.#pick(date, beforeClick);
      } catch (error) {
        const hasClosed = this.#picker.reopen !== undefined && !this.#picker.popups.open().length;
        if (!(error instanceof NoWay) || !hasClosed || closings === MAX_CLOSINGS) throw error;
      }
    }
  }

  async #pick(date: Day, beforeClick: () => void): Promise<void> {
    this.#tried.clear();
    for (let steps = 0; steps < MAX_STEPS; steps++) {
      const sheets = await this.#sheets(date);
      const sheet = this.#mayUse(sheets).find((one) => monthsTo(date, one) === 0 || isOfPickedYear(one));
      if (!sheet) {
        await this.#turn(date, sheets);
        continue;
      }
      const cell = sheet.cells.get({ day: date.day ?? 1, month: date.month, year: date.year }[sheet.unit]);
      if (!cell) break;
      const isLast = sheet.unit === (date.day === null ? "month" : "day");
      if (sheet.unit === "day" && !isLast) throw new NoWay("its calendar takes a day, and not a month");
      if (isLast) beforeClick();
      await this.#clickCell(cell, date);
      if (isLast) return;
      this.#tried.add(sheet.unit);
    }
    throw new NoWay(`its calendar does not lead to ${isoOf(date)}`);
  }

  /** The sheets to work on: those on top, and of years and months side by side, first the years. */
  async #sheets(date: Day): Promise<Sheet[]> {
    await this.#picker.popups.still();
    if (!this.#picker.popups.open().length) await this.#picker.reopen?.();
    const all = (await until(() => nonEmpty(sheetsOf(this.#picker)), TURN_MS)) ?? [];
    const isPassed = (sheet: Sheet): boolean =>
      this.#tried.has(sheet.unit) && all.some(({ unit }) => unit !== sheet.unit);
    const left = all.filter(
      (sheet) => !isPassed(sheet) || sheet.unit === "day" || (sheet.unit === "month" && date.day === null),
    );
    const sheets = left.filter(({ unit }) => unit === left[0].unit);
    if (!sheets.length) throw new NoWay(`its calendar does not lead to ${isoOf(date)}`);
    if (sheets[0].unit === "day" && sheets.some((sheet) => Number.isNaN(startOf(sheet)))) {
      throw new NoWay("the month that its calendar shows cannot be read");
    }
    return sheets;
  }

  async #clickCell({ el }: Label, date: Day): Promise<void> {
    const cell = selfAndAncestors(el, 3).filter((part) => part.textContent.length <= el.textContent.length + 40);
    const own = cell.filter(
      (part) => part === el || part.matches("td,li,button,[role=gridcell]") || part.childElementCount === 1,
    );
    if (isDisabled(el) || hasForbiddingCursor(el) || own.some((part) => DISABLED.test(classOf(part)))) {
      throw new Refusal("VALUE_REJECTED", `the calendar does not allow ${isoOf(date)}`);
    }
    await this.#picker.hands.click(own.findLast((part) => part.matches("td,li,button,a")) ?? el, el);
  }

  async #turn(date: Day, sheets: Sheet[]): Promise<void> {
    const nearest = this.#mayUse(sheets).toSorted((a, b) => monthsTo(date, a) - monthsTo(date, b))[0];
    if (await this.#setTitle(nearest.year, date.year, "year")) return;
    if (nearest.year?.number === date.year && (await this.#setTitle(nearest.month, date.month, "month"))) return;
    const arrow = this.#bestArrow(date, sheets);
    const clicksLeft = arrow ? monthsTo(date, nearest) / Math.abs(arrow.months) : Infinity;
    if (clicksLeft > FAR_MONTHS / 2 && nearest.unit !== "year" && (await this.#zoomOut(nearest))) return;
    if (arrow) return this.#clickArrow(arrow, sheets);
    if (nearest.unit === "year" && (await this.#scrollYears(date, nearest))) return;
    throw new NoWay(`its calendar does not lead to ${isoOf(date)}`);
  }

  /** Sets a title that is a select or a field. */
  async #setTitle(title: Titled | null, wanted: number, unit: "year" | "month"): Promise<boolean> {
    const attempt = `${unit} from ${title?.number}`;
    if (!title || title.number === wanted || this.#tried.has(attempt)) return false;
    this.#tried.add(attempt);
    const { el, text } = title.label;
    const { hands } = this.#picker;
    if (el instanceof HTMLSelectElement) {
      const distance = (name: string): number => Math.abs((monthNamed(name) ?? parseInt(name)) - wanted);
      const [nearest] = [...el.options].map(optionText).sort((a, b) => distance(a) - distance(b));
      const wasChosen = nearest !== text && (await tried(hands.choose(el, [nearest])));
      await hands.settle();
      return wasChosen;
    }
    if (!takesText(el) || el.readOnly || !/^\d+$/.test(text)) return false;
    el.focus();
    el.select();
    const wasTyped = await tried(hands.type(el, String(wanted)));
    el.blur();
    return wasTyped;
  }

  async #zoomOut({ year, unit }: Sheet): Promise<boolean> {
    const attempt = `out of ${unit}`;
    if (!year || year.label.el.matches("select") || this.#tried.has(attempt)) return false;
    this.#tried.add(attempt);
    return tried(this.#picker.hands.click(year.label.el));
  }

  #bestArrow(date: Day, sheets: Sheet[]): Arrow | undefined {
    let best: Arrow | undefined;
    let bestGain = 0;
    const usable = this.#mayUse(sheets);
    const now = Math.min(...usable.map((sheet) => monthsTo(date, sheet)));
    for (const arrow of arrowsOver(sheets, this.#picker.popups.open())) {
      const turns =
        this.#learnt.get(arrow.key) ??
        sheets.map((_, at) => (this.#only === null || at === arrow.sheet ? arrow.months : 0));
      const gains = sheets.map((sheet, at) =>
        turns[at] && usable.includes(sheet) ? monthsTo(date, sheet) - monthsTo(date, sheet, turns[at]) : 0,
      );
      const isNearest = (at: number): boolean => monthsTo(date, sheets[at]) === now;
      // Where each sheet turns by itself, the nearer one is turned first.
      const gain = Math.max(...gains.map((one, at) => (isNearest(at) ? one : one / 100)));
      if (gain <= bestGain) continue;
      bestGain = gain;
      best = { ...arrow, months: turns.find(Boolean) ?? arrow.months };
    }
    return best;
  }

  async #clickArrow(arrow: Arrow, sheets: Sheet[]): Promise<void> {
    const turnsOf = (): number[] => {
      const now = sheetsOf(this.#picker).filter(({ unit }) => unit === sheets[0].unit);
      return sheets.map((sheet, at) => (now.length === sheets.length ? startOf(now[at]) - startOf(sheet) : 0));
    };
    if (await tried(this.#picker.hands.click(arrow.el))) {
      await this.#picker.popups.still();
      await until(() => turnsOf().some(Boolean), TURN_MS);
    }
    // The picker may have closed by itself, so the arrow gets a second try.
    const closing = `closed at ${arrow.key}`;
    if (!this.#picker.popups.open().length && !this.#tried.has(closing)) this.#tried.add(closing);
    else this.#learnt.set(arrow.key, turnsOf());
  }

  async #scrollYears(date: Day, { cells }: Sheet): Promise<boolean> {
    const [[year, first], [, second]] = cells;
    const box = scrollerOf(first.el, "vertical");
    if (!box || !this.#picker.popups.open().some((popup) => isWithin(box, popup))) return false;
    const before = box.scrollTop;
    const rows = (date.year - year) * (second.box.top - first.box.top);
    await scrollBox(box, { top: before + rows + first.box.top - box.getBoundingClientRect().top });
    return box.scrollTop !== before;
  }
}

/** A list of months with no title belongs to the year that has been picked beside it. */
function isOfPickedYear(sheet: Sheet): boolean {
  return sheet.unit === "month" && !sheet.year;
}

function nonEmpty<T>(all: T[]): T[] | undefined {
  return all.length ? all : undefined;
}

function isoOf({ year, month, day }: Day): string {
  return [year, two(month), ...(day === null ? [] : [two(day)])].join("-");
}
