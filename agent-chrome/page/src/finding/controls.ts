import { TICKS } from "../dom/selectors.ts";
import { shadowOf } from "../dom/tree.ts";
import { describe, type Described } from "../naming/describe.ts";
import { isShown, shellOf } from "../naming/faces.ts";
import { elementOf } from "../naming/refs.ts";
import { controlInStandIn, standInOf } from "../naming/stand-ins.ts";

/** The control that an element stands for: itself, its label's, or the only one inside it. */
export function controlOf(id: number, selector: string): Described {
  const el = elementOf(id);
  const standIn = el.matches(TICKS) ? null : standInOf(el);
  if (standIn) return describe(controlInStandIn(standIn, el));
  if (el.matches(selector)) return describe(el);
  const candidates = [
    el.closest("label")?.control,
    onlyControlIn(el, selector),
    el.closest(selector),
    controlDrawnAround(el, selector),
  ];
  return describe(candidates.find((control) => control?.matches(selector)) ?? el);
}

function onlyControlIn(el: Element, selector: string): Element | undefined {
  const inner = [...(shadowOf(el) ?? el).querySelectorAll(selector)];
  const shown = inner.filter(isShown);
  if (shown.length === 1) return shown[0];
  return inner.length === 1 && !inner[0].matches("input[type=text],input:not([type]),select") ? inner[0] : undefined;
}

/** The field whose drawn box `el` is a part of, as its placeholder is. */
function controlDrawnAround(el: Element, selector: string): Element | undefined {
  const nearby = el.parentElement?.parentElement?.querySelectorAll(selector) ?? [];
  return [...nearby].find((field) => shellOf(field).contains(el));
}
