// Sets the time in a picker: in its selects, its small fields, its columns of numbers or its list of times.

import { middleOf, presentIn } from "../dom/presence.ts";
import { selfAndAncestors } from "../dom/tree.ts";
import { tried } from "../moves/hands.ts";
import { takesText } from "../naming/roles.ts";
import { optionText } from "../naming/values.ts";
import { squash } from "../text/strings.ts";
import { pressEnter } from "../widgets/opening.ts";
import { hintsOf, type TextField } from "../widgets/widget.ts";
import { AFTER_NOON, BEFORE_NOON, SHOW_CLOCK } from "../words/controls.ts";
import type { Picker } from "./calendar.ts";
import { isField, type Label, labelsIn } from "./labels.ts";
import { isSameTime, type Time, timesIn, timeText, two } from "./moments.ts";

/** Which of a range's clocks is meant, and how many ends it has. */
export interface End {
  at: number;
  count: number;
}

type Way = (picker: Picker, time: Time, end: End) => Promise<boolean>;

const WAYS: Way[] = [bySelects, byColumns, byList, byTimeField, byNumberFields];
const MIN_COLUMN_LENGTH = 4;

/** Returns false if the picker has no clock that is understood. */
export async function setTime(picker: Picker, time: Time, end: End): Promise<boolean> {
  for (const isHidden of [false, true]) {
    if (isHidden && !(await showClock(picker))) return false;
    await picker.popups.still();
    for (const way of WAYS) if (await way(picker, time, end)) return true;
  }
  return false;
}

async function showClock({ hands, popups }: Picker): Promise<boolean> {
  const open = popups.open();
  const labels = labelsIn(open);
  const worded =
    labels.find(({ text }) => SHOW_CLOCK.test(squash(text))) ?? labels.find(({ text }) => timesIn(text).length);
  const icons = open.flatMap((popup) => presentIn(popup, "a,button,i,span,svg"));
  const button = worded?.el ?? icons.find((el) => /clock|togglepicker|[-_]time\b/i.test(hintsOf(el)));
  return button !== undefined && tried(hands.click(button));
}

/** The parts that belong to one end of a range. */
function ofEnd<T>(all: T[], { at, count }: End): T[] {
  const each = all.length / count;
  return Number.isInteger(each) && each >= 1 && count > 1 ? all.slice(at * each, (at + 1) * each) : all;
}

function numbersFor({ hour, minute, second }: Time, hasHalves: boolean): number[] {
  return [hasHalves ? hour % 12 || 12 : hour, minute, second ?? 0];
}

function namesHalf(text: string, { hour }: Time): boolean {
  return (hour < 12 ? BEFORE_NOON : AFTER_NOON).test(text);
}

function isHalf(text: string): boolean {
  return BEFORE_NOON.test(text) || AFTER_NOON.test(text);
}

async function bySelects({ hands, popups }: Picker, time: Time, end: End): Promise<boolean> {
  const textsOf = (select: Element): string[] => [...(select as HTMLSelectElement).options].map(optionText);
  const isOfClock = (select: Element): boolean =>
    !/month/i.test(hintsOf(select)) && textsOf(select).every((text) => /^\d\d?$/.test(text) || isHalf(text));
  // Each choice may draw the selects anew.
  const selects = (): Element[] =>
    ofEnd(
      popups
        .open()
        .flatMap((popup) => presentIn(popup, "select"))
        .filter(isOfClock),
      end,
    );
  if (selects().length < 2) return false;
  const numbers = numbersFor(
    time,
    selects().some((select) => textsOf(select).some(isHalf)),
  );
  for (const at of selects().keys()) {
    const select = selects()[at];
    const option = textsOf(select).find((text) => namesHalf(text, time) || Number(text) === numbers[at]);
    await hands.choose(select, [option ?? two(numbers[at])]);
  }
  return true;
}

/** Numbers under one another. */
function columnsIn(popups: Element[]): Label[][] {
  const columns: Label[][] = [];
  for (const label of labelsIn(popups).filter((one) => !isField(one) && /^\d\d?[时時分秒]?$/.test(one.text))) {
    const last = columns.at(-1)?.at(-1);
    const isUnder = last && Math.abs(middleOf(last.box).x - middleOf(label.box).x) < 6 && label.box.top > last.box.top;
    if (isUnder) columns[columns.length - 1].push(label);
    else columns.push([label]);
  }
  // The numbers of a calendar's weeks stand in a column too, but never begin at 0 or reach 12 rows.
  return columns.filter(
    (column) => column.length >= 12 || (column.length >= MIN_COLUMN_LENGTH && !parseInt(column[0].text)),
  );
}

async function byColumns({ hands, popups }: Picker, time: Time, end: End): Promise<boolean> {
  const columns = (): Label[][] => ofEnd(columnsIn(popups.open()), end);
  if (columns().length < 2) return false;
  const half = (): Label | undefined =>
    ofEnd(
      labelsIn(popups.open()).filter(({ text }) => namesHalf(text, time)),
      end,
    ).at(0);
  const numbers = numbersFor(time, half() !== undefined);
  for (const at of columns().slice(0, 3).keys()) {
    const cell = columns()
      .at(at)
      ?.find(({ text }) => parseInt(text) === numbers[at]);
    if (!cell) return false;
    await clickInList(hands, cell);
    // A column that scrolls to its number takes that only once it has come to rest.
    await hands.settle();
    await popups.still();
  }
  const halfOfDay = half();
  if (halfOfDay) await clickInList(hands, halfOfDay);
  return true;
}

async function clickInList(hands: Picker["hands"], { el }: Label): Promise<void> {
  await hands.click(selfAndAncestors(el, 2).find((part) => part.matches("li")) ?? el);
}

async function byList({ hands, popups }: Picker, time: Time): Promise<boolean> {
  const times = labelsIn(popups.open()).filter(
    (label) => !isField(label) && label.text.length <= 11 && timesIn(label.text).length,
  );
  const item = times.find(({ text }) => isSameTime(timesIn(text)[0], time));
  if (times.length < MIN_COLUMN_LENGTH || !item) return false;
  await clickInList(hands, item);
  return true;
}

function writableIn(popups: Element[]): TextField[] {
  const fields = popups.flatMap((popup) => presentIn(popup, "input")).filter(takesText);
  return fields.filter((field) => !field.readOnly && !field.disabled);
}

async function typeOver({ hands }: Picker, field: TextField, text: string): Promise<void> {
  field.focus();
  field.select();
  await hands.insert(field, text);
}

async function byTimeField(picker: Picker, time: Time, end: End): Promise<boolean> {
  const fields = writableIn(picker.popups.open()).filter((field) => /^\d\d?:\d\d(:\d\d)?$/.test(field.value));
  const field = ofEnd(fields, end).at(0);
  if (!field) return false;
  await typeOver(picker, field, timeText(time, field.value.length > 5));
  if (field.closest("[class*=spinner]")) await pressEnter(picker.hands, field);
  else field.blur();
  return true;
}

async function byNumberFields(picker: Picker, time: Time, end: End): Promise<boolean> {
  const { hands, popups } = picker;
  const fields = ofEnd(
    writableIn(popups.open()).filter((field) => /^\d\d?$/.test(field.value)),
    end,
  );
  if (fields.length < 2) return false;
  const half = (): Label | undefined => labelsIn(popups.open()).find(({ text }) => isHalf(text));
  const numbers = numbersFor(time, half() !== undefined);
  for (const [at, field] of fields.slice(0, 3).entries()) {
    await typeOver(picker, field, two(numbers[at]));
    field.blur();
  }
  const shownHalf = half();
  if (shownHalf && !namesHalf(shownHalf.text, time)) await hands.click(shownHalf.el);
  return true;
}
