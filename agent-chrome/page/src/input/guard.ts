// Cancels input that would land on anything but its element, or that comes too late.

import { focusedElement, isWithin } from "../dom/tree.ts";
import { boxOf, isLaidOut, isSameBox } from "../dom/visibility.ts";
import { faceOf } from "../naming/faces.ts";
import { acceptNewCount, isWorkingOnControl } from "../naming/refs.ts";
import { roleOf } from "../naming/roles.ts";
import { landsOn } from "./hits.ts";

/** "broken" is a press that landed and was followed by no click. */
export type Verdict = "unseen" | "landed" | "missed" | "broken";

interface Guard {
  /** With no element, the guard stops all input: it was meant for a frame inside this one. */
  el: Element | null;
  /** Where the element was when it was aimed at. */
  box: DOMRect | null;
  verdict: Verdict;
  needsClick: boolean;
  hasClicked: boolean;
  /** When the request times out, in epoch milliseconds. A browser that was frozen delivers its input afterwards. */
  notAfter: number;
}

let guard: Guard | null = null;
/** The field that typed text must go to. */
let typingInto: Element | null = null;
let holdsForms = false;

export function guardPointer(el: Element | null, notAfter: number): void {
  // A job sees for itself what came of a click, and many pickers act on the press.
  const needsClick = el !== null && actsOnClick(el) && !isWorkingOnControl();
  guard = { el, box: el && boxOf(faceOf(el)), verdict: "unseen", needsClick, hasClicked: false, notAfter };
}

/** A button or link acts on the click; what opens a menu may do so on the press. */
function actsOnClick(el: Element): boolean {
  return /^(button|link)$/.test(roleOf(el)) && !el.matches("[aria-haspopup],[aria-expanded],[onmousedown][role]");
}

/** Ends the guard, and says what became of the input. */
export function disarm(): Verdict {
  if (!guard) return "unseen";
  const { el, verdict, needsClick } = guard;
  guard = null;
  if (verdict !== "landed") return verdict;
  if (el) acceptNewCount(el);
  return needsClick ? "broken" : "landed";
}

export function checkPointer(event: Event): void {
  if (!guard || !event.isTrusted || !(event instanceof MouseEvent)) return;
  if (Date.now() > guard.notAfter) {
    // A click that arrived in time has had its effect, and must not be reported as missed.
    if (!guard.hasClicked) guard.verdict = "missed";
    cancel(event);
    return;
  }
  const { el, box, verdict } = guard;
  if (verdict === "unseen") guard.verdict = isOnTarget(el, event) ? "landed" : "missed";
  // Pressing can shift the page, as when the field just left shows an error. The release then clicks something else.
  const isRelease = verdict === "landed" && event.type === "pointerup";
  if (isRelease && hasShifted(el, box) && !isOnTarget(el, event)) guard.verdict = "missed";
  if (event.type === "click") guard.box = null;
  if (/click|contextmenu/.test(event.type)) {
    guard.hasClicked = true;
    if (el?.isConnected && isOnTarget(el, event)) guard.needsClick = false;
  }
  if (guard.verdict === "missed") cancel(event);
}

function isOnTarget(el: Element | null, event: MouseEvent): boolean {
  return el !== null && landsOn(el, { x: event.clientX, y: event.clientY });
}

/** An icon that has lost its size, while its picture for hovering loads, has shifted too. */
function hasShifted(el: Element | null, box: DOMRect | null): boolean {
  return el !== null && box !== null && isLaidOut(faceOf(el)) && !isSameBox(box, boxOf(faceOf(el)));
}

/** Lets typed text into this field only; with null, into any. */
export function guardTyping(field: Element | null): void {
  typingInto = field;
}

export function checkTyping(event: Event): void {
  if (typingInto && event.isTrusted && !isWithin(typingInto, focusedElement())) cancel(event);
}

/** While forms are held, Enter reaches a widget as a key going down, and does nothing else. */
export function holdForms(isHeld: boolean): void {
  holdsForms = isHeld;
}

export function checkSubmit(event: Event): void {
  if (holdsForms) cancel(event);
}

function cancel(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
