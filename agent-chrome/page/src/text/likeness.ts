// How well a text on the page matches the one that a caller asked for.

import { NEGATION } from "../words/words.ts";
import { bareLabel, squash, tidy } from "./strings.ts";

/** A lower number is a better match. `Loose` is the same text but for letter case and spaces. */
export const enum Likeness {
  Exact,
  Loose,
  Part,
  None,
}

export function likeness(text: string, wanted: string): Likeness {
  if (text === tidy(wanted)) return Likeness.Exact;
  if (isLooselyEqual(text, wanted)) return Likeness.Loose;
  return holdsPart(tidy(text).toLowerCase(), squash(wanted)) ? Likeness.Part : Likeness.None;
}

function isLooselyEqual(text: string, wanted: string): boolean {
  const label = bareLabel(wanted);
  // Of "*" or ":" no label is left, and it would equal every text that has none.
  if (!label) return squash(text) === squash(wanted);
  return squash(bareLabel(text)) === squash(label);
}

/** A part must not be the end of its own opposite, nor a piece of a longer number. */
function holdsPart(whole: string, part: string): boolean {
  if (!squash(whole).includes(part)) return false;
  const letters = [...part].map((letter) => letter.replace(/[\\^$.*+?()[\]{}|]/, "\\$&"));
  const spacedOut = letters.join("[\\s\\u200b]*");
  const notBefore = /^\d/.test(part) ? `${NEGATION.source}|\\d` : NEGATION.source;
  const notAfter = /\d$/.test(part) ? "(?!\\d)" : "";
  return new RegExp(`(?<!${notBefore})${spacedOut}${notAfter}`).test(whole);
}

/** From 0 to 1: the share of their pieces that two texts have in common. A piece is two letters, or one Han character. */
export function similarity(a: string, b: string): number {
  const [ours, theirs] = [piecesOf(a), piecesOf(b)];
  const shared = [...ours].filter((piece) => theirs.has(piece)).length;
  return (2 * shared) / (ours.size + theirs.size || 1);
}

function piecesOf(text: string): Set<string> {
  const letters = [" ", ...squash(bareLabel(text)), " "];
  const pieces = letters.slice(1).map((letter, at) => (/\p{sc=Han}/u.test(letter) ? letter : letters[at] + letter));
  return new Set(pieces.filter((piece) => !/\p{sc=Han} /u.test(piece)));
}
