import { textOf } from "../dom/text.ts";
import { queryAll } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";

/** A backdrop may leave this many pixels of the viewport to a scroll bar. */
const SCROLL_BAR_ROOM = 20;
const MAX_MODAL_TEXT = 400;

/** The open modal dialogs, the topmost last. */
export function openModals(): Element[] {
  const dialogs = queryAll("dialog[open],[role=dialog],[role=alertdialog],[aria-modal=true]").filter(isVisible);
  const modal = dialogs.filter((el) => el.matches(":modal,[aria-modal=true],[role=alertdialog]"));
  const outermost = modal.filter((el) => !modal.some((outer) => outer !== el && outer.contains(el)));
  if (outermost.length) return outermost;
  const floating = floatingOnBackdrop();
  if (floating) return [floating];
  // A date picker's panel is a dialog by role, but nothing is behind it.
  return dialogs.filter((el) => el.getAttribute("aria-modal") !== "false");
}

/** What the topmost modal says, if one is open. */
export function modalText(): string | null {
  const modal = openModals().at(-1);
  return modal ? textOf(modal, MAX_MODAL_TEXT) : null;
}

/** With no role, a modal is what floats on a see-through sheet that covers the viewport. */
function floatingOnBackdrop(): Element | undefined {
  const stack = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
  const backdropAt = stack.findIndex(isBackdrop);
  if (backdropAt < 0) return undefined;
  return stack.slice(0, backdropAt).findLast((el) => !el.contains(stack[backdropAt]));
}

function isBackdrop(el: Element): boolean {
  const { position, backgroundColor, opacity } = getComputedStyle(el);
  const box = el.getBoundingClientRect();
  const isSeeThrough = /, 0\.\d+\)$/.test(backgroundColor) || Number(opacity) < 1;
  const coversViewport = box.width >= innerWidth - SCROLL_BAR_ROOM && box.height >= innerHeight - SCROLL_BAR_ROOM;
  return position === "fixed" && isSeeThrough && coversViewport;
}
