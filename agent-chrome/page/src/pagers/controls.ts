// Finds a pager's way on and way back among its parts.

import { attributesOf } from "../dom/text.ts";
import { ancestorsOf, follows } from "../dom/tree.ts";
import { isPartOfUsable, isUsable, usableAround } from "../naming/roles.ts";
import { looksDisabled } from "../naming/states.ts";
import { squash } from "../text/strings.ts";
import { BACK, HOME, NEXT, OTHER_ACTION } from "../words/words.ts";
import { currentAmong, pageNumberOf, pageNumbersAmong } from "./numbers.ts";
import { captionOf, MARKED_PAGER, pagerParts } from "./parts.ts";

export interface Pager {
  /** The way on even if it is disabled, or else the current page's number. Null if there is no pager. */
  anchor: Element | null;
  found: boolean;
  page: number | null;
  next: Element | null;
  back: Element | null;
  /** The parts that show a number. */
  numbers: Element[];
}

export interface Ways {
  next: Element | undefined;
  back: Element[];
}

const NEXT_SIGN = /^([>›→❯▶►▸⟩〉＞]|chevron_right|navigate_next|keyboard_arrow_right|arrow_forward(_ios)?)$/;
const BACK_SIGN = /^([<‹←❮«◀◄◂⟨〈＜]|<<|chevron_left|navigate_before|keyboard_arrow_left|arrow_back(_ios)?)$/;
const DOUBLE_ARROW = /^(»|>>)$/;
const ELLIPSIS = /^(\.\.\.|…)$/;
const NEXT_NAME = /(?<!jump|quick)(^|[-_ /])next(page)?($|[-_ .])/i;
const NEXT_ICON = /(angle|chevron|arrow|caret|icon)[-_]right($| )/i;
const BACK_ICON =
  /(^|[-_ /])prev(ious)?(page)?($|[-_ .])|(?<!double[-_])(angle|chevron|arrow|caret|icon)[-_]left($| )/i;
/** Such a control leaps over pages, whatever its icon is called. */
const LEAP = /jump|quick|more|last|ellipsis|double|d-arrow/i;
/** Arrows around a word, and an access key after it, as in "Next (N)". */
const DECORATION = /\(.\)$|[<>‹›«»←→[\]….]/g;

/** `ways` are those that the pager's structure shows, for where no word, sign or number does. */
export function readPager(parts: Element[], ways?: Ways): Pager {
  const numbers = pageNumbersAmong(parts);
  const current = currentAmong(numbers);
  const page = current ? pageNumberOf(current) : null;
  const next = wayOn(parts, numbers, current) ?? ways?.next;
  // The last page may have only a way back.
  const wordedBack = next ? undefined : parts.find((el) => says(el, BACK) && !HOME.test(captionOf(el)) && works(el));
  const anchor = next ?? current ?? wordedBack ?? ways?.back[0] ?? null;
  const found = anchor !== null && (anchor !== current || numbers.length > 1);
  const back =
    page === 1
      ? undefined
      : [...waysBack(parts, numbers, current), ...(ways?.back ?? [])].find((el) => works(el) && isBeside(el, anchor));
  return {
    anchor,
    found,
    page: found ? page : null,
    next: next && works(next) ? next : null,
    back: back ?? null,
    numbers,
  };
}

export function isPagerRow(row: Element): boolean {
  if (!row.querySelector("a,button,input,[class*=pag i]")) return false;
  return readPager(pagerParts(row, new Set())).found;
}

function wayOn(parts: Element[], numbers: Element[], current: Element | undefined): Element | undefined {
  const plain =
    parts.find((el) => says(el, NEXT)) ??
    parts.find((el) => NEXT_SIGN.test(captionOf(el))) ??
    parts.find((el) => showsIcon(el, NEXT_NAME)) ??
    parts.find((el) => showsIcon(el, NEXT_ICON) && !showsIcon(el, LEAP) && !opensOrSorts(el)) ??
    (current && linksToPage(pageNumberOf(current) + 1, numbers, current)[0]);
  if (plain) return plain;
  // "»" comes last: beside "›" or a row of numbers, it leads to the last page.
  if (current && numbers.length > 1) return parts.find((el) => ELLIPSIS.test(captionOf(el)) && follows(el, current));
  return parts.find((el) => DOUBLE_ARROW.test(captionOf(el)));
}

function opensOrSorts(el: Element): boolean {
  return usableAround(el).matches("[aria-expanded],[aria-haspopup],[role=menuitem],[role=treeitem],[role=tab]");
}

function waysBack(parts: Element[], numbers: Element[], current: Element | undefined): Element[] {
  return [
    ...(current ? linksToPage(1, numbers, current) : []),
    ...parts.filter((el) => says(el, BACK)),
    ...parts.filter((el) => BACK_SIGN.test(captionOf(el))),
    ...parts.filter((el) => showsIcon(el, BACK_ICON)),
  ];
}

function linksToPage(page: number, numbers: Element[], current: Element): Element[] {
  const wrappers = ancestorsOf(current, 4);
  return numbers.filter(
    (el) => el !== current && pageNumberOf(el) === page && wrappers.some((box) => box.contains(el)),
  );
}

/** What a part shows, and what it or its own wrapper is labelled as. */
export function wordingsOfPart(el: Element): string[] {
  const wrapper = el.parentElement?.childElementCount === 1 ? el.parentElement : null;
  const stated = [el, wrapper, ...el.querySelectorAll("img")].flatMap((part) =>
    attributesOf(part, ["aria-label", "title", "alt", "rel"]),
  );
  return [el instanceof HTMLInputElement ? el.value : captionOf(el), ...stated];
}

export function saysBack(el: Element): boolean {
  return says(el, BACK) || BACK_SIGN.test(captionOf(el)) || showsIcon(el, BACK_ICON);
}

function says(el: Element, words: RegExp): boolean {
  return wordingsOfPart(el).some((text) => words.test(squash(text).replace(DECORATION, "")));
}

function showsIcon(el: Element, icon: RegExp): boolean {
  if (captionOf(el)) return false;
  const wrappers = ancestorsOf(el, 2).filter((box, at) => at === 0 || box.childElementCount === 1);
  const pieces = [el, ...wrappers, ...el.querySelectorAll("*")];
  const names = pieces.flatMap((piece) => attributesOf(piece, ["class", "src"]));
  return names.some((name) => icon.test(name)) && (isPartOfUsable(el) || looksDisabled(el));
}

export function works(el: Element): boolean {
  const control = usableAround(el);
  // A pager may listen for the clicks on its items further out.
  const isItem = el.matches("li > a") && el.closest(MARKED_PAGER) !== null;
  return !looksDisabled(el) && !looksDisabled(control) && (isUsable(control) || isItem);
}

/** A site's own "首页" link means its home page, so it counts only in a box with the way on. */
function isBeside(el: Element, anchor: Element | null): boolean {
  const mayBeHome = HOME.test(captionOf(el));
  return ancestorsOf(anchor, 4).some(
    (box, at) => box.contains(el) && !(mayBeHome && (at > 2 || box === document.body)),
  );
}

export function isOtherAction(part: Element): boolean {
  return wordingsOfPart(part).some((words) => OTHER_ACTION.test(words));
}
