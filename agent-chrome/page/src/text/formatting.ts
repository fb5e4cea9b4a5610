// Tells a field that only formats what was typed from one that cuts, drops or rounds it.

import { squash } from "./strings.ts";

/** Whether `heldText` is `typedText`, at most formatted. */
export function keepsValue(typedText: string, heldText: string): boolean {
  const typed = normalize(typedText);
  const held = normalize(heldText);
  if (runsLinesTogether(typed, held)) return false;
  if (squash(typed) === squash(held) || addsOnlyUnit(typed, held)) return true;

  const typedAmount = canonicalAmount(withDecimalPoint(typed));
  const heldAmount = canonicalAmount(withDecimalPoint(held));
  if (typedAmount && heldAmount) {
    const losesLeadingZero = /^0\d/.test(typed) && !held.startsWith("0");
    return typedAmount === heldAmount && !losesLeadingZero;
  }
  const isSignedOrDecimal = /^-|\./.test(typed);
  if (typedAmount && isSignedOrDecimal) return false;
  return isSameDate(typed, held) || isMasked(typed, held);
}

function normalize(text: string): string {
  return text.normalize("NFKC").toLowerCase().trim();
}

function countLines(text: string): number {
  return text.split(/\s*\n\s*/).length;
}

function runsLinesTogether(typed: string, held: string): boolean {
  return countLines(held) < countLines(typed) && /\S\n+\S/.test(typed) && !/\s/.test(held);
}

/** A unit after a number, or midnight after a date, adds nothing. */
function addsOnlyUnit(typed: string, held: string): boolean {
  if (!/\d$/.test(typed) || !held.startsWith(typed)) return false;
  const added = held.slice(typed.length);
  const multiplies = /[万千百亿km]$/.test(added);
  return !multiplies && /^(\s*[\p{Script=Han}a-z%]{1,3}|[ t]00:00(:00)?)$/u.test(added);
}

/** An amount whose comma can only be a decimal one, as in "12,34" or "1.234,00", with a point in its place. */
function withDecimalPoint(text: string): string {
  const hasDecimalComma = /^\D*\d[\d.\s']*,(\d{1,2}|\d{4,})\D*$|\d\.\d{3},\d+\D*$/.test(text);
  return hasDecimalComma ? text.replace(/[.']/g, "").replace(",", ".") : text;
}

/** An amount less its currency, grouping and needless zeros; null if the text is no amount. */
function canonicalAmount(text: string): string | null {
  const number = text.replace(/[\s,\p{Sc}%元]/gu, "");
  const match = /^(-?)(\d+)(?:\.(\d*))?$/.exec(number);
  if (!match) return null;
  const [, sign, whole, fraction = ""] = match;
  return `${sign}${whole.replace(/^0+(?=\d)/, "")}.${fraction.replace(/0+$/, "")}`;
}

function isSameDate(typed: string, held: string): boolean {
  const date = /^\d+([-/.:年月 t]\d+)+日?$/;
  return date.test(typed) && date.test(held) && numbersIn(typed) === numbersIn(held);
}

function numbersIn(text: string): string {
  return (text.match(/\d+/g) ?? []).map(Number).join();
}

/** A mask adds separators; only in a long run of digits may it also take them away. */
function isMasked(typed: string, held: string): boolean {
  const characters = withoutSeparators(typed);
  if (!characters || characters !== withoutSeparators(held)) return false;
  const mayBeAmount = /\.|^\(.*\)$/.test(typed);
  if (/^\d{7,}$/.test(characters) && !mayBeAmount) return true;
  return isSubsequence(squash(typed), held);
}

function withoutSeparators(text: string): string {
  return text.replace(/[\s\-()/._+]/g, "");
}

function isSubsequence(part: string, whole: string): boolean {
  let from = 0;
  for (const character of part) {
    const at = whole.indexOf(character, from);
    if (at < 0) return false;
    from = at + 1;
  }
  return true;
}
