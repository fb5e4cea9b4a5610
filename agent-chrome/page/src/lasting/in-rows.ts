// A target for something in one row of many: the row by one of its cells, and then the thing in it.

import { textOf } from "../dom/text.ts";
import { isWithin, selfAndAncestors } from "../dom/tree.ts";
import type { Target } from "../finding/matches.ts";
import { type FoundRow, rowsWithCell } from "../finding/rows.ts";
import { nameOf } from "../naming/names.ts";
import { roleOf, USABLE_ROLES } from "../naming/roles.ts";
import { tidy } from "../text/strings.ts";
import { attributeSelectors, lookSelectors } from "./attributes.ts";
import { firstUnique } from "./checking.ts";

export interface InRow {
  target: Target;
  /** The texts of the row. */
  cells: string[];
}

const MAX_LEVELS = 8;
const MAX_TRIES = 6;
const MAX_CELLS = 60;
const MAX_ROW_LENGTH = 3000;

function textsIn(box: Element): string[] {
  const leaves = [...box.querySelectorAll("*")].filter(
    (el) => !el.childElementCount || el.matches("td,th,[role$=cell]"),
  );
  return [...new Set(leaves.map((el) => textOf(el, 200)))].filter(Boolean).slice(0, MAX_CELLS);
}

/** The row around `el`, and a text that only this row has. A row's own number is tried last. */
function rowAround(el: Element, leavesOutOwn: boolean): [FoundRow, string] | null {
  const boxes = selfAndAncestors(el, MAX_LEVELS).filter((box) => box.textContent.length < MAX_ROW_LENGTH);
  const box = boxes.find((one) => one.matches("tr,[role=row]")) ?? boxes.find((one) => textsIn(one).length > 2);
  const texts = box ? textsIn(box).filter((text) => !leavesOutOwn || text !== textOf(el, 200)) : [];
  const isNumber = (text: string): number => Number(/^\d{1,3}$/.test(text));
  for (const text of texts.toSorted((a, b) => isNumber(a) - isNumber(b)).slice(0, MAX_TRIES)) {
    const rows = rowsWithCell(text, null);
    if (rows.length === 1 && rows[0].parts.some((part) => isWithin(el, part))) return [rows[0], text];
  }
  return null;
}

/** With `isRead`, the element's own text is what changes, so the target does not use it. */
export function inRowOf(el: Element, isRead: boolean): InRow | null {
  const found = rowAround(el, isRead);
  if (!found) return null;
  const [row, text] = found;
  const [role, name] = [roleOf(el), nameOf(el)];
  const column = row.headings.find((heading) => heading && row.cellsUnder(heading).some((cell) => isWithin(el, cell)));
  // Words that no other row has are this row's data.
  const isData = isRead || rowsWithCell(name, null).length === 1 || /\d/.test(name);
  const worded: Target = USABLE_ROLES.has(role) ? { role, name, exact: true } : { text: name, exact: true };
  const parts: Target[] = [
    ...(name && !isData ? [worded] : []),
    ...(column ? [{ column }, { column, role }, { column, selector: el.localName }] : []),
    { role },
    ...[...attributeSelectors(el), ...lookSelectors(el), el.localName].map((selector) => ({ selector })),
  ];
  const targets = parts.map((part) => ({ row: text, ...part }));
  const isAllOfCell = column && row.cellsUnder(column).some((cell) => tidy(cell.textContent) === tidy(el.textContent));
  const ofCell = isAllOfCell && !USABLE_ROLES.has(role) ? { row: text, column } : undefined;
  const target = ofCell ?? firstUnique(targets, el);
  return target ? { target, cells: row.parts.flatMap(textsIn) } : null;
}
