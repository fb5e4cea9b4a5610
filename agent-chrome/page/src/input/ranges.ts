// Two fields in one drawn box, as in a date range. Leaving the box halfway would drop the first half.

import { FIELDS } from "../dom/selectors.ts";
import { ancestorsOf, focusedElement } from "../dom/tree.ts";
import { hasOutline } from "../dom/visibility.ts";
import { describe, type Described, mention } from "../naming/describe.ts";
import { takesText } from "../naming/roles.ts";
import { rawValue } from "../naming/values.ts";
import { keepsValue } from "../text/formatting.ts";

interface OpenRange {
  start: Element;
  end: Element;
  typed: string;
  /** The start is being typed a second time. */
  isRetyping: boolean;
}

export interface DroppedStart {
  field: Described;
  typed: string;
}

/** The range whose start has been typed, while its end has not. */
let openRange: OpenRange | null = null;

/** Leaves a field that has been typed into: for the end of its range, if it is the start of one. */
export function leaveField(field: HTMLElement, typed: string): void {
  const end = openRange?.isRetyping ? null : endOfRange(field);
  if (!end) {
    field.blur();
    return;
  }
  openRange = { start: field, end, typed, isRetyping: false };
  end.focus();
}

export function endOfRange(field: Element): HTMLElement | null {
  for (const box of ancestorsOf(field, 4)) {
    const fields = box.querySelectorAll(FIELDS);
    if (fields.length < 2) continue;
    const [start, end] = fields;
    const isBareInput = parseFloat(getComputedStyle(field).borderBottomWidth) === 0;
    const isRange = hasOutline(box) && isBareInput && fields.length === 2 && start === field;
    return isRange && takesText(end) ? end : null;
  }
  return null;
}

function hasLostStart({ start, typed }: OpenRange): boolean {
  return start.isConnected && !keepsValue(typed, rawValue(start));
}

/** A picker drops a new start that lies after the old end. Once the end is typed, this says what to type again. */
export function droppedStart(filled: Element | undefined): DroppedStart | null {
  if (!openRange || openRange.end !== filled) return null;
  if (openRange.isRetyping || !hasLostStart(openRange)) {
    openRange = null;
    return null;
  }
  openRange.isRetyping = true;
  return { field: describe(openRange.start), typed: openRange.typed };
}

/** A warning if the page has taken back the start of a range whose end was never typed. */
export function takeRangeWarnings(): string[] {
  const range = openRange;
  const focused = focusedElement();
  if (!range || range.isRetyping || focused === range.start || focused === range.end) return [];
  openRange = null;
  return hasLostStart(range) ? [`${mention(range.start)} has lost what was typed: fill both ends of the range`] : [];
}
