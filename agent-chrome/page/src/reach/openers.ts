// Which row a confirmation belongs to. "Delete this record?" says nothing without it.

import { textOf } from "../dom/text.ts";
import { isWithin } from "../dom/tree.ts";
import { openModals } from "../finding/modals.ts";
import { recordRowsAround } from "./records.ts";

const MAX_CLICKS = 20;
const MAX_ROW_LENGTH = 300;
const POPUPS = "[role=tooltip],[class*=popconfirm i],[class*=popover i]";

/** What was clicked, the latest first. */
const clicked: WeakRef<Element>[] = [];

export function noteClick(event: Event): void {
  const [el] = event.composedPath();
  if (!event.isTrusted || !(el instanceof Element)) return;
  clicked.unshift(new WeakRef(el));
  clicked.splice(MAX_CLICKS);
}

/** For a control in a modal or a popover: the text of the row that took the last click outside of it. */
export function openerRowOf(control: Element): string | null {
  const box = openModals().find((modal) => isWithin(control, modal)) ?? control.closest(POPUPS);
  if (!box) return null;
  for (const ref of clicked) {
    const el = ref.deref();
    if (!el?.isConnected) return null;
    if (isWithin(el, box)) continue;
    const [row] = recordRowsAround(el);
    return row && !isWithin(control, row) ? textOf(row, MAX_ROW_LENGTH) : null;
  }
  return null;
}
