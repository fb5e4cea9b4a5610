// A drop-down of pages, or a box to type a page's number in.

import { attributesOf, textOf } from "../dom/text.ts";
import { ancestorsOf, follows } from "../dom/tree.ts";
import { describe, type Described } from "../naming/describe.ts";
import { isUsable, usableAround } from "../naming/roles.ts";
import { isDisabled } from "../naming/states.ts";
import { isSubmitButton, membersOf } from "../reach/forms.ts";
import { squash } from "../text/strings.ts";
import { AROUND_PAGE_NUMBER, GO, PAGE, PAGE_SIZE } from "../words/words.ts";
import { wordingsOfPart } from "./controls.ts";
import { isNumberBox, MARKED_PAGER } from "./parts.ts";

export interface Jump {
  field: Described;
  /** A drop-down's options, from the first page. A box has none. */
  options: string[];
  /** The button that goes to the page. */
  go: Described | null;
  /** Enter in the box can send nothing but the pager's own form. */
  takesEnter: boolean;
}

/** A drop-down of the numbers from 1. */
export function countsUp(el: Element): el is HTMLSelectElement {
  if (!(el instanceof HTMLSelectElement) || el.length < 2) return false;
  return [...el.options].every((option, at) => option.label.replace(AROUND_PAGE_NUMBER, "") === String(at + 1));
}

/** A drop-down of the rows on each page, as "1-20", "21-40". */
function offersRanges(el: Element, drawn: number): el is HTMLSelectElement {
  if (!(el instanceof HTMLSelectElement) || el.length < 2) return false;
  const ranges = [...el.options].map((option) => /(\d+)\D{1,5}(\d+)/.exec(option.label)?.slice(1).map(Number) ?? []);
  const [from, to] = ranges[el.selectedIndex] ?? [];
  return to - from + 1 === drawn && ranges.every(([first], at) => first === (at ? ranges[at - 1][1] + 1 : 1));
}

/** The field for a page's number, known by the word for a page in it, on it or beside it. */
export function pageFieldAmong(parts: Element[], drawn: number): HTMLSelectElement | HTMLInputElement | undefined {
  const ranges = parts.find((part) => offersRanges(part, drawn));
  if (ranges) return ranges;
  const fields = parts.filter((el) => countsUp(el) || isNumberBox(el));
  return fields.find((field) => {
    const own = attributesOf(field, ["aria-label", "title", "name", "id"]).join(" ");
    const wrappers = ancestorsOf(field, 3).filter(
      (box) => box.querySelectorAll("input,select").length === 1 && textOf(box, 60).length < 60,
    );
    const beside =
      wrappers.map((box) => box.textContent).find((text) => text.trim()) ?? field.parentElement?.textContent ?? "";
    // A search box has a "Go" too.
    const isNamed =
      [own, beside].some((words) => PAGE.test(words)) ||
      (GO.test(squash(beside)) && field.closest(MARKED_PAGER) !== null);
    return isNamed && !(isNumberBox(field) && [own, beside].some((words) => PAGE_SIZE.test(words)));
  });
}

export function pageIn(field: HTMLSelectElement | HTMLInputElement): number | null {
  return field instanceof HTMLSelectElement ? field.selectedIndex + 1 : Number(field.value) || null;
}

export function jumpBy(field: HTMLSelectElement | HTMLInputElement, parts: Element[]): Jump | null {
  if (isDisabled(field)) return null;
  const following = parts.find((part) => follows(part, field) && isUsable(usableAround(part)));
  const saysGo = following && wordingsOfPart(following).some((words) => GO.test(squash(words)));
  return {
    field: describe(field),
    options: field instanceof HTMLSelectElement ? [...field.options].map((option) => option.label) : [],
    go: saysGo ? describe(usableAround(following)) : null,
    takesEnter: !field.form || !membersOf(field.form).some(isSubmitButton),
  };
}
