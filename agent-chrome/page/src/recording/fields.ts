// Which field a person means when they touch one of its parts, and the target by which a step names it.

import { classOf, presentIn } from "../dom/presence.ts";
import { FIELDS, TICKS } from "../dom/selectors.ts";
import { ancestorsOf, isWholePage, isWithin, selfAndAncestors } from "../dom/tree.ts";
import { boxOf } from "../dom/visibility.ts";
import { endOfRange } from "../input/ranges.ts";
import { CHECKED_ROLES, isEditable, roleOf, takesText, usableAround } from "../naming/roles.ts";
import { controlInStandIn, fieldBehind, standInOf } from "../naming/stand-ins.ts";
import { drawnTickState, looksLikeTick } from "../naming/ticks.ts";
import { sliderAround } from "../sliders/slider.ts";
import { floats } from "../widgets/popups.ts";
import { openersOf, widgetOf } from "../widgets/widget.ts";

export interface Field {
  /** A "menu" only looks like a drop-down, and may be a button. */
  kind: "tick" | "slider" | "text" | "list" | "menu";
  el: Element;
}

const DROPS_DOWN = /select(?!ed|ion|able)|dropdown|combo|cascader|picker|chosen|choices/i;
const GROUPS = "form,fieldset,[role=form],[role=radiogroup],:has(> [role=radio] ~ [role=radio])";
const MAX_LEVELS = 6;
const MAX_FIELD_HEIGHT = 120;

export function fieldAround(touched: Element): Field | null {
  const el = touched.closest("a[href]") ? touched : (touched.closest("label")?.control ?? touched);
  const path = selfAndAncestors(el, MAX_LEVELS).filter((part) => !isWholePage(part));
  const tick = tickAround(el, path);
  if (tick) return { kind: "tick", el: tick };
  if (el.matches("input[type=file]")) return null;
  if (el.matches("input[type=range]")) return { kind: "text", el };
  if (isEditable(el)) return { kind: "text", el: selfAndAncestors(el).findLast(isEditable) ?? el };
  const isOnSlider = !el.matches(FIELDS) && isWithin(el, sliderAround(el) ?? null);
  if (isOnSlider)
    return { kind: "slider", el: presentIn(sliderAround(el) ?? el, "[role=slider]").at(0) ?? sliderAround(el) ?? el };

  const select = el.closest("select");
  if (select) return { kind: "list", el: select };
  const behind = fieldBehind(el);
  const standIn = behind && standInOf(behind);
  if (behind instanceof HTMLSelectElement && standIn) return { kind: "list", el: controlInStandIn(standIn, behind) };
  const input = takesText(el) ? el : inputDrawnAround(el, path);
  if (input) return { kind: "text", el: startOfRange(input) ?? input };
  const stated = path.find((part) => part.matches("[role=combobox],[aria-haspopup=listbox]"));
  if (stated) return { kind: "list", el: stated };
  const drawn = path.findLast((part) => DROPS_DOWN.test(classOf(part)) && boxOf(part).height < MAX_FIELD_HEIGHT);
  return drawn && !path.some(floats) ? { kind: "menu", el: drawn } : null;
}

function tickAround(el: Element, path: Element[]): Element | undefined {
  const byRole = path.find((part) => CHECKED_ROLES.has(roleOf(part)));
  if (byRole) return byRole;
  const behind = fieldBehind(el);
  if (behind?.matches(TICKS)) return behind;
  const drawn = path.slice(0, 3).filter((part) => looksLikeTick(part) && drawnTickState(part) !== null);
  const inner = drawn.flatMap((box) => [...box.querySelectorAll(TICKS)]);
  // A button that opens a menu is often called a toggle.
  return inner.at(0) ?? drawn.findLast((box) => !/toggle/i.test(classOf(box)) && !box.matches("a[href],button"));
}

/** The input whose drawn box `el` lies in, or whose picker `el` opens. */
function inputDrawnAround(el: Element, path: Element[]): Element | undefined {
  const box = path.find((part) => part.querySelector("input") && boxOf(part).height < MAX_FIELD_HEIGHT);
  const inputs = box
    ? [...box.querySelectorAll("input")].filter((input) => takesText(input) && input.checkVisibility())
    : [];
  const isOwnButton = usableAround(el).matches("button,a[href]");
  return inputs.find((input) => {
    const widget = widgetOf(input);
    return (
      openersOf(widget).some((opener) => isWithin(el, opener) || isWithin(opener, el)) ||
      (!isOwnButton && isWithin(el, widget.shell))
    );
  });
}

function startOfRange(input: Element): Element | undefined {
  const near = ancestorsOf(input, 4).flatMap((box) => box.querySelector(FIELDS) ?? []);
  return near.find((other) => endOfRange(other) === input);
}

/** Whether a step that names `found` works the same control. A drawn one has many parts. */
export function isSameField({ el, kind }: Field, found: Element): boolean {
  if (found === el) return true;
  // A heading or a legend names all that stands under it.
  if (found.matches(GROUPS) && isWithin(el, found) && kind !== "text" && kind !== "list") return false;
  if (kind === "tick")
    return isWithin(el, found) ? found.querySelectorAll(TICKS).length < 2 : fieldBehind(found) === el;
  if (takesText(found) && takesText(el)) return false;
  return isWithin(found, widgetOf(el).shell) || isWithin(el, widgetOf(found).shell);
}
