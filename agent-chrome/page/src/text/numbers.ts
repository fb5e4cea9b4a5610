// What the numbers in a text look like.

import { CURRENCY } from "../words/words.ts";
import { tidy } from "./strings.ts";

/** A time of day, with the fraction of a second that could pass for decimals. */
const TIME = /\d{1,2}:\d\d(:\d\d)?([.,]\d+)?/g;
/** A date such as 31.01.2026 or 2026.01.31. */
const DOTTED_DATE = /\d{1,4}\.\d\d\.\d{1,4}/g;
const CURRENCY_SIGN = /\p{Sc} ?[-−]?\d|\d ?\p{Sc}/u;
const TWO_DECIMALS = /\d[.,]\d\d(?!\d)/;
const GROUPED_DIGITS = /(?<![\d.])\d{1,3}([,.'’]\d{3})+(?!\d|\.\d{1,3}\.)/;

/** Whether the text holds something that could be a sum of money. */
export function looksLikeAmount(text: string): boolean {
  if (!/\d/.test(text)) return false;
  const rest = tidy(text).replace(TIME, " ").replace(DOTTED_DATE, " ");
  return [CURRENCY_SIGN, CURRENCY, TWO_DECIMALS, GROUPED_DIGITS].some((sign) => sign.test(rest));
}

/** Splitting by this gives words at the even places, and numbers with their decimals at the odd ones. */
const NUMBER = /(\d+(?:[.,]\d+)*)/;

/** Whether one whole number has moved by exactly 1, and nothing else has changed. */
export function isCountingStep(before: string, after: string): boolean {
  const oldParts = before.split(NUMBER);
  const newParts = after.split(NUMBER);
  if (oldParts.length !== newParts.length) return false;
  const changedAt = [...oldParts.keys()].filter((at) => oldParts[at] !== newParts[at]);
  if (changedAt.length !== 1) return false;
  const from = oldParts[changedAt[0]];
  const to = newParts[changedAt[0]];
  return /^\d+$/.test(from) && /^\d+$/.test(to) && Math.abs(Number(from) - Number(to)) === 1;
}

/** Whether the text before a number ends with a currency, or the text after it is one. */
export function hasCurrencyBeside(before: string, after: string): boolean {
  // A currency with a number of its own is not this number's.
  const prefix = /\D{0,4}$/.exec(before.trim().slice(-4))?.[0];
  const suffix = /\d/.test(after) ? "" : after.trim();
  const texts = [`${prefix}1`, `1${suffix}`];
  return texts.some((text) => CURRENCY_SIGN.test(text) || CURRENCY.test(text));
}

/** The code points of the zeros of scripts that have digits of their own. */
const ZEROS = [0x660, 0x6f0, 0x966, 0xe50, 0xff10];

export function withPlainDigits(text: string): string {
  return text.replace(/(?!\d)\p{Nd}/gu, (digit) => {
    const code = digit.codePointAt(0) ?? 0;
    const zero = ZEROS.find((first) => code >= first && code < first + 10);
    return zero === undefined ? digit : String(code - zero);
  });
}

/** A count such as "1,234"; null if there is none. */
export function parseCount(digits: string | undefined): number | null {
  return digits ? Number(digits.replace(/\D/g, "")) : null;
}
