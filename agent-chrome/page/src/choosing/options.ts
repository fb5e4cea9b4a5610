// The options in a list that a library draws. They are read from its texts, since many lists have no roles.

import { classOf, presentIn, presentNodes } from "../dom/presence.ts";
import { TICKS } from "../dom/selectors.ts";
import { isWithin, parentOf, queryWithin, selfAndAncestors } from "../dom/tree.ts";
import { boxOf, isVisibleText } from "../dom/visibility.ts";
import { checkedOf, hasForbiddingCursor, isDisabled } from "../naming/states.ts";
import { looksLikeTick } from "../naming/ticks.ts";
import { likeness, Likeness } from "../text/likeness.ts";
import { squash, tidy } from "../text/strings.ts";
import { isIconText } from "../widgets/widget.ts";

export interface Option {
  row: Element;
  /** The element that holds its first words. */
  words: Element;
  text: string;
  /** Its text by line or cell. */
  parts: string[];
}

const OPTION_ROLES = "[role=option],[role^=menuitem],[role=treeitem],[role=radio]";
const ROWS = `${OPTION_ROLES},li,dd,tr,label`;
const ROW_CLASS = /(^|[-_ ])(option|item|node|result)($| )/i;
export const PATH_SEPARATOR = /\s*[/>›»→\\|]\s*/;

export function optionsIn(popups: Element[]): Option[] {
  const options = new Map<Element, Option>();
  let lastBlock: Element | null = null;
  for (const popup of popups) {
    for (const node of presentNodes(popup)) {
      const words = parentOf(node);
      if (!(node instanceof Text) || !words || !isReadable(node)) continue;
      const path = selfAndAncestors(words);
      const inside = path.slice(0, path.indexOf(popup) + 1);
      const block = inside.find((el) => !/^(inline|contents)$/.test(getComputedStyle(el).display)) ?? words;
      const row = rowAmong(inside.filter((el) => el !== popup)) ?? block;
      const option = options.get(row) ?? { row, words, text: "", parts: [] };
      if (block === lastBlock && option.parts.length) option.parts[option.parts.length - 1] += node.data;
      else option.parts.push(node.data);
      if (/\S/.test(node.data)) options.set(row, option);
      lastBlock = block;
    }
  }
  return [...options.values()].map(withTidyText);
}

function isReadable(text: Text): boolean {
  return !/\S/.test(text.data) || (!isIconText(text) && isVisibleText(text));
}

function rowAmong(path: Element[]): Element | undefined {
  const byTag = path.find((el) => el.matches(ROWS));
  // A list item that holds a whole list of boxes is not their row.
  const byClass = path.find((el) => ROW_CLASS.test(classOf(el)));
  if (byTag && byClass && !byTag.matches(OPTION_ROLES) && boxOf(byTag).height > 2 * boxOf(byClass).height)
    return byClass;
  return byTag ?? byClass;
}

function withTidyText(option: Option): Option {
  const parts = option.parts.map(tidy).filter(Boolean);
  return { ...option, parts, text: parts.join(" ") };
}

/** The options that `wanted` names best: by text, by value, loosely, as a path, or by one of their lines. */
export function optionsNamed(options: Option[], wanted: string): Option[] {
  const tests: ((option: Option) => boolean)[] = [
    ({ text }): boolean => text === tidy(wanted),
    ({ row }): boolean => ["value", "data-value", "data-key"].some((name) => row.getAttribute(name) === wanted),
    ({ text }): boolean => likeness(text, wanted) <= Likeness.Loose,
    ({ text }): boolean => asPath(text) === asPath(wanted),
    ({ parts }): boolean => likeness(parts[0], wanted) <= Likeness.Loose,
    ({ row, parts }): boolean => row.matches("tr") && parts.includes(tidy(wanted)),
  ];
  for (const test of tests) {
    const named = options.filter(test);
    const choosable = named.filter((option) => !isGroupTitle(option));
    if (choosable.length) return choosable;
  }
  return [];
}

function asPath(text: string): string {
  return text.split(PATH_SEPARATOR).map(squash).join("/");
}

function isGroupTitle({ row, words }: Option): boolean {
  if (row.matches("[role=option],[role=treeitem]")) return false;
  return (
    words.matches("dt") ||
    /group[-_]*(title|label|header|heading|result)|optgroup|dropdown-header|__group$/i.test(classOf(words))
  );
}

export function isOptionDisabled({ row, words }: Option): boolean {
  return isDisabled(words) || hasForbiddingCursor(words) || /(^|[-_ ])disabled($| )/.test(classOf(row));
}

/** The option's own check box or radio button. */
export function tickOf({ row, words }: Option): Element | undefined {
  const line = boxOf(words);
  const isOnLine = (el: Element): boolean => boxOf(el).top < line.bottom && boxOf(el).bottom > line.top;
  return presentIn(row).find((el) => isOnLine(el) && (el.matches(TICKS) || isTickBox(el, words)));
}

function isTickBox(el: Element, words: Element): boolean {
  return looksLikeTick(el) && /checkbox|radio|chk/i.test(classOf(el)) && !isWithin(words, el);
}

export function isChosen(option: Option): boolean {
  const { row, words } = option;
  const tick = queryWithin(row, TICKS).at(0);
  if (tick && tick.closest(ROWS) === row) return checkedOf(tick) === true;
  const stated = row.getAttribute("aria-checked") ?? row.getAttribute("aria-selected");
  if (stated) return stated === "true";
  const parts = [...selfAndAncestors(words, 4).filter((el) => isWithin(el, row)), row, tickOf(option) ?? row];
  return parts.some((part) => /(^|[-_ ])(selected|checked)($| )/.test(classOf(part)));
}
