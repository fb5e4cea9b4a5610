// Dates and times as a caller gives them, and as a field shows them. Nothing here touches the page.

import { keepsValue } from "../text/formatting.ts";
import { AFTER_NOON, BEFORE_NOON, monthNamed } from "../words/controls.ts";

export interface Day {
  year: number;
  month: number;
  /** Null for a whole month. */
  day: number | null;
}

export interface Time {
  hour: number;
  minute: number;
  second: number | null;
}

export interface Moment {
  date: Day | null;
  time: Time | null;
}

const ISO = /^(?:((?:19|20|21)\d\d)-(\d\d)(?:-(\d\d))?)?(?:(?:^|[T ])(\d\d):(\d\d)(?::(\d\d))?)?$/;
const BETWEEN_ENDS = /\s*(?:\/|~|～|至|,| to | - | – )\s*/;
const TIME_SHOWN = /(?<![\d:])(\d{1,2}):(\d\d)(?::(\d\d))?/g;
/** A format such as dd/mm/yyyy, TT.MM.JJJJ or yyyy年MM月dd日. */
const FORMAT = /(?<![a-z])(?:(?:y{2,4}|j{4}|a{4}|m{1,2}|d{1,2}|t{2}|j{2})[-/.年月日]?){2,3}(?![a-z])/i;
const FORMAT_PART = /y{2,4}|j{4}|a{4}|m{1,2}|d{1,2}|t{2}|j{2}/gi;

/** One ISO date, month, time or both, or the two ends of a range. Null for any other text. */
export function parseMoments(text: string): Moment[] | null {
  const moments = text.trim().split(BETWEEN_ENDS).map(parseMoment);
  return moments.length <= 2 && moments.every((moment) => moment !== null) ? moments : null;
}

function parseMoment(text: string): Moment | null {
  const match = text ? ISO.exec(text) : null;
  if (!match) return null;
  const [year, month, day, hour, minute, second] = match.slice(1).map((part) => (part ? Number(part) : null));
  const date = year === null || month === null ? null : { year, month, day };
  const time = hour === null || minute === null ? null : { hour, minute, second };
  if (date && (new Date(date.year, date.month - 1, date.day ?? 1).getMonth() !== date.month - 1 || date.day === 0))
    return null;
  if (time && (time.hour > 23 || time.minute > 59 || (time.second ?? 0) > 59)) return null;
  return { date, time };
}

/** Whether the text is a date in some site's own format. */
export function looksLikeDate(text: string): boolean {
  return /^\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}日?([ T]\d{1,2}:\d\d(:\d\d)?( ?[ap]m)?)?$/i.test(text.trim());
}

export function two(number: number): string {
  return String(number).padStart(2, "0");
}

export function timeText({ hour, minute, second }: Time, withSeconds: boolean): string {
  return [hour, minute, ...(withSeconds ? [second ?? 0] : [])].map(two).join(":");
}

/** The times in a text, on a clock of 24 hours. */
export function timesIn(text: string): Time[] {
  return [...text.matchAll(TIME_SHOWN)].map((match) => {
    const after = /^\s*([a-z.]{2,4})/i.exec(text.slice(match.index + match[0].length))?.[1] ?? "";
    const before = text.slice(0, match.index).trimEnd().slice(-2);
    let hour = Number(match[1]);
    if ([before, after].some((word) => AFTER_NOON.test(word))) hour = (hour % 12) + 12;
    if ([before, after].some((word) => BEFORE_NOON.test(word))) hour %= 12;
    return { hour, minute: Number(match[2]), second: match[3] ? Number(match[3]) : null };
  });
}

export function isSameTime(shown: Time, wanted: Time): boolean {
  const hasSecond = wanted.second === null || (shown.second ?? 0) === wanted.second;
  return shown.hour === wanted.hour && shown.minute === wanted.minute && hasSecond;
}

/** The numbers of the dates in a text, in their order, with a month's name as its number. */
export function dateNumbers(text: string): number[] {
  const words = text.replace(TIME_SHOWN, " ").match(/\d+|[一二三四五六七八九十]+月|\p{L}+\.?/gu) ?? [];
  const parts = words.flatMap((word) =>
    /^\d{8}$/.test(word) ? [word.slice(0, 4), word.slice(4, 6), word.slice(6)] : word,
  );
  return parts.flatMap((word) => (/^\d/.test(word) ? Number(word) : (monthNamed(word) ?? [])));
}

function numbersOf({ year, month, day }: Day): number[] {
  return day === null ? [year, month] : [year, month, day];
}

/**
 * Whether a field's text shows the moments. The order of day and month is the site's own, so this proves a pick in a
 * calendar, and not text that was typed in a format which is not known.
 */
export function showsMoments(text: string, moments: Moment[]): boolean {
  const numbers = dateNumbers(text);
  const times = timesIn(text);
  const each = Math.floor(numbers.length / moments.length);
  return moments.every(({ date, time }, at) => {
    const shownTime = times.at(at);
    if (time && !(shownTime && isSameTime(shownTime, time))) return false;
    return !date || holdsDay(numbers.slice(at * each, at === moments.length - 1 ? undefined : (at + 1) * each), date);
  });
}

function holdsDay(numbers: number[], date: Day): boolean {
  const left = [...numbers];
  return numbersOf(date).every((wanted) => {
    const at = left.includes(wanted) || wanted < 100 ? left.indexOf(wanted) : left.lastIndexOf(wanted % 100);
    return at >= 0 && left.splice(at, 1);
  });
}

/** The first format that one of the hints names. */
export function formatIn(hints: string[]): string | null {
  const formats = hints.map((hint) => FORMAT.exec(hint)?.[0] ?? "");
  return (
    formats.find((format) => /m/i.test(format) && /yy|jjjj|aaaa/i.test(format) && /[^a-z]|^.{6,}$/i.test(format)) ??
    null
  );
}

/** The format of a date in numbers whose day is known, and is above 12. */
export function formatOf(text: string, day: number): string | null {
  const date = /^\d+\D\d+\D\d+日?/.exec(text)?.[0] ?? "";
  const format = date.replace(/\d+/g, (digits) => {
    if (digits.length === 4) return "yyyy";
    if (Number(digits) === day) return "dd";
    return Number(digits) > 12 ? "yy" : "mm";
  });
  return ["yy", "mm", "dd"].every((part) => format.includes(part)) ? format : null;
}

/** The date in a format that `formatIn` has found. */
export function inFormat(format: string, { year, month, day }: Day): string {
  return format.replace(FORMAT_PART, (part) => {
    if (/yy|jjjj|aaaa/i.test(part)) return part.length === 2 ? two(year % 100) : String(year);
    const number = /m/i.test(part) ? month : (day ?? 1);
    return part.length === 1 ? String(number) : two(number);
  });
}

/** A field's text with other times in it, on a clock of 24 hours. */
export function withTimes(text: string, times: Time[]): string {
  let at = 0;
  return text.replace(TIME_SHOWN, (shown, _hour, _minute, second?: string) => {
    const time = times.at(at++);
    return time ? timeText(time, second !== undefined) : shown;
  });
}

/** Whether a field holds a typed date in the same order, with the same time on whichever clock. */
export function keepsMoment(typed: string, held: string): boolean {
  const [time] = timesIn(typed);
  if (!time || keepsValue(typed, held)) return keepsValue(typed, held);
  return (
    timesIn(held).some((shown) => isSameTime(shown, time)) && dateNumbers(typed).join() === dateNumbers(held).join()
  );
}
