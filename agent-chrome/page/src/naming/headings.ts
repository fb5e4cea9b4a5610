// The heading of the column that a bare field stands in: in a table, or in a form that is laid out like one.

import { FIELDS } from "../dom/selectors.ts";
import { textOf } from "../dom/text.ts";
import { selfAndAncestors } from "../dom/tree.ts";
import { boxOf } from "../dom/visibility.ts";
import { bareLabel } from "../text/strings.ts";

const MAX_HEADING_LENGTH = 60;
/** How many boxes outward, and how many siblings back, a line of headings is looked for. */
const MAX_LEVELS = 4;
const MAX_SIBLINGS = 30;

export function headingAbove(field: Element): string {
  const own = boxOf(field);
  if (!own.width) return "";
  const headings = tableHeadings(field) ?? drawnHeadings(field, own);
  const heading = headings.find((cell) => isInColumn(own, boxOf(cell)));
  const text = heading ? bareLabel(textOf(heading, 80)) : "";
  return text.length <= MAX_HEADING_LENGTH ? text : "";
}

function isInColumn(field: DOMRect, heading: DOMRect): boolean {
  const start = field.left + Math.min(field.width / 2, 12);
  const isUnder = (x: number): boolean => heading.left <= x && x <= heading.right;
  return isUnder(start) || isUnder(field.left + field.width / 2);
}

function tableHeadings(field: Element): Element[] | null {
  const table = field.closest("td")?.closest("table");
  if (!table) return null;
  const row = [...(table.tHead?.rows ?? [])].findLast(hasNoField) ?? table.querySelector("tr");
  const isHeadings = row && !row.contains(field) && row.cells.length > 1 && hasNoField(row);
  return isHeadings ? [...row.cells] : [];
}

function hasNoField(box: Element): boolean {
  return (
    !box.matches(FIELDS) && !box.querySelector(`${FIELDS.replace("[type=hidden]", "[type=hidden],[type=checkbox]")}`)
  );
}

/** Texts side by side above the field, over as many fields side by side. */
function drawnHeadings(field: Element, own: DOMRect): Element[] {
  for (const part of selfAndAncestors(field, MAX_LEVELS)) {
    const above = siblingsAbove(part, own);
    if (!above.length) continue;
    const cells = above.length > 1 ? above : [...above[0].children];
    const row = above.length > 1 ? part.parentElement : part;
    const fields = [...(row?.querySelectorAll(FIELDS) ?? [])].filter((other) => isOnLine(own, boxOf(other)));
    const isLine = cells.length > 1 && cells.every((cell) => isOnLine(boxOf(cells[0]), boxOf(cell)));
    return isLine && fields.length > 1 ? cells : [];
  }
  return [];
}

/** The nearest line of siblings above the field that holds no field. */
function siblingsAbove(part: Element, own: DOMRect): Element[] {
  const line: Element[] = [];
  let sibling = part.previousElementSibling;
  for (let count = 0; sibling && count < MAX_SIBLINGS; count++, sibling = sibling.previousElementSibling) {
    const box = sibling.getBoundingClientRect();
    if (!box.height || box.bottom > own.top + 1) continue;
    if (line.length && !isOnLine(boxOf(line[0]), box)) break;
    if (hasNoField(sibling)) line.push(sibling);
  }
  return line;
}

function isOnLine(a: DOMRect, b: DOMRect): boolean {
  return a.top < b.bottom && b.top < a.bottom;
}
