import { CONTROLS, FIELDS } from "../dom/selectors.ts";
import { textOf } from "../dom/text.ts";
import { queryAll } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";

const MARKED_AS_ALERT = "[role=alert],[aria-live=assertive],[class*=error i]:not(td,th,tr),[class*=invalid-feedback]";
const MAX_CANDIDATES = 200;
const MAX_ALERTS = 5;
/** A longer text is a part of the page that only has "error" in its class. */
const MAX_ALERT_LENGTH = 400;

/** Short texts that the page marks as errors or alerts. */
export function alertTexts(): string[] {
  const messages = queryAll(MARKED_AS_ALERT).slice(0, MAX_CANDIDATES).filter(isMessage);
  const texts = messages.map((el) => textOf(el)).filter(Boolean);
  return [...new Set(texts)].slice(0, MAX_ALERTS);
}

function isMessage(el: Element): boolean {
  return (
    isVisible(el) && !el.querySelector(FIELDS) && !el.matches(CONTROLS) && el.textContent.length < MAX_ALERT_LENGTH
  );
}
