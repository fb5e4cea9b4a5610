// What a page says in answer: a form's errors, and toasts.

import { changeCount } from "../dom/changes.ts";
import { CONTROLS, FIELDS } from "../dom/selectors.ts";
import { textOf } from "../dom/text.ts";
import { queryAll } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";

const ERRORS = "[role=alert],[aria-live=assertive],[class*=error i]:not(td,th,tr),[class*=invalid-feedback]";
const NOTICE_CLASSES = [
  "toast",
  "snackbar",
  "notification",
  "-message",
  "messagelist",
  "alert",
  "flash",
  "layer-msg",
  "-notice",
  "feedback",
  "explain",
  "validation",
];
const ANSWERS = [ERRORS, "[role=status]", ...NOTICE_CLASSES.map((name) => `[class*=${name} i]`)].join();
const MAX_CANDIDATES = 200;
const MAX_ALERTS = 5;
const MAX_ANSWERS = 20;
/** A longer text is a part of the page that only has "error" in its class. */
const MAX_ALERT_LENGTH = 400;

/** What each message said when it was last told of. */
let told = new WeakMap<Element, string>();
let lookedAt = -1;

/** Short texts that the page marks as errors or alerts. */
export function alertTexts(): string[] {
  const texts = messages(ERRORS).map((el) => textOf(el));
  return [...new Set(texts.filter(Boolean))].slice(0, MAX_ALERTS);
}

/** The errors and notices that have come since this was last called. */
export function takeNewAnswers(): string[] {
  if (lookedAt === changeCount()) return [];
  lookedAt = changeCount();
  const shown = messages(ANSWERS).filter((el) => el.getBoundingClientRect().width > 2);
  const outermost = shown.filter(
    (el) => !shown.some((outer) => outer !== el && outer.contains(el) && isOneMessage(outer, shown)),
  );
  const texts = new Map(outermost.filter((el) => isOneMessage(el, shown)).map((el) => [el, textOf(el)]));
  const fresh = [...texts].filter(([el, text]) => told.get(el) !== text && /\p{L}/u.test(text));
  told = new WeakMap(texts);
  return [...new Set(fresh.map(([, text]) => text))].slice(0, MAX_ANSWERS);
}

/** False for the box that holds a stack of toasts. */
function isOneMessage(box: Element, shown: Element[]): boolean {
  const children = [...box.children].filter((child) => shown.includes(child));
  return children.length < 2 || children[0].classList[0] !== children[1].classList[0];
}

/** A form that is sent again may be answered by the errors that still stand. */
export function forgetAnswers(): void {
  told = new WeakMap();
  lookedAt = -1;
}

function messages(selector: string): Element[] {
  return queryAll(selector).slice(0, MAX_CANDIDATES).filter(isMessage);
}

function isMessage(el: Element): boolean {
  return (
    isVisible(el) &&
    !el.querySelector(FIELDS) &&
    !el.matches(`${CONTROLS},label[for]:not(.error)`) &&
    el.textContent.length < MAX_ALERT_LENGTH
  );
}
