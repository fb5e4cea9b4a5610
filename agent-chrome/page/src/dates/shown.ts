// Reads the dates that a picker has put into its field. Nothing here touches the page.

import { monthNamed } from "../words/controls.ts";
import { dateNumbers, parseMoments, timesIn, timeText, two } from "./moments.ts";

const BETWEEN_ENDS = /\s*(?:~|～|至| to | - | – |→|,(?=\s*\d{4}\D\d)|,(?=\s*\d\d?\D\d\d?\D\d{4}))\s*/;

/** The text as ISO, a range as A/B. Null if it is no date, or if nothing says which number is its day. */
export function isoFrom(text: string, format: string | null, clicked: string[]): string | null {
  const ends = text.split(BETWEEN_ENDS).map((end) => isoOfEnd(end, format, clicked.map(Number)));
  const iso = ends.join("/");
  return !ends.includes(null) && parseMoments(iso) ? iso : null;
}

function isoOfEnd(text: string, format: string | null, clicked: number[]): string | null {
  const [time] = timesIn(text);
  const clock = time ? timeText(time, time.second !== null) : null;
  const numbers = dateNumbers(text);
  if (!numbers.length) return clock;
  const yearAt = numbers.findIndex((number) => number > 1000);
  const rest = numbers.filter((_, at) => at !== yearAt);
  if (yearAt < 0 || rest.length < 1 || rest.length > 2) return null;
  const inOrder = yearAt === 0 || rest.length === 1 ? rest : monthAndDay(rest, text, format, clicked);
  return inOrder && [numbers[yearAt], ...inOrder.map(two)].join("-") + (clock ? `T${clock}` : "");
}

function monthAndDay(
  [first, second]: number[],
  text: string,
  format: string | null,
  clicked: number[],
): number[] | null {
  const named = (text.match(/\p{L}+/gu) ?? []).map(monthNamed).find(Boolean);
  if (named) return [named, first === named ? second : first];
  if (first > 12 || first === second) return [second, first];
  if (second > 12) return [first, second];
  if (format) return /^m/i.test(format) ? [first, second] : [second, first];
  if (clicked.includes(first) === clicked.includes(second)) return null;
  return clicked.includes(first) ? [second, first] : [first, second];
}
