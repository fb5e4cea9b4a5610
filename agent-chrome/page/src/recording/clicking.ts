// A click on something that is no field.

import { changeCount } from "../dom/changes.ts";
import { textOf } from "../dom/text.ts";
import { isWholePage, selfAndAncestors } from "../dom/tree.ts";
import { hasClickListener, isUsable, usableAround } from "../naming/roles.ts";
import { type Act, clickOn, type Doing } from "./acts.ts";
import { aimAt } from "./aims.ts";

const DOUBLE_CLICK_MS = 400;
const ANSWER_MS = 600;
const MAX_WORDS_LENGTH = 60;

export class Clicking implements Doing {
  readonly #el: Element;
  readonly #hovers: Act[];
  readonly #began = performance.now();
  readonly #changesBefore = changeCount();
  #click: Act | null;
  /** Nothing says that it takes clicks, so it counts only if the page answers. */
  #isInDoubt: boolean;

  /** With `mayOnlyLeave`, a click on plain text is taken for a way out of a field. */
  constructor(touched: Element, hovers: Act[], mayOnlyLeave: boolean) {
    this.#el = usableAround(touched);
    this.#hovers = hovers;
    const rowListens = selfAndAncestors(touched, 4).some(
      (part) => part.matches("tr,li,[role=row]") && hasClickListener(part),
    );
    this.#isInDoubt = !isUsable(this.#el) && !rowListens && getComputedStyle(touched).cursor !== "pointer";
    const isBlank =
      isWholePage(touched) ||
      textOf(touched, MAX_WORDS_LENGTH + 1).length > MAX_WORDS_LENGTH ||
      touched.childElementCount > 2;
    this.#click = this.#isInDoubt && (mayOnlyLeave || isBlank) ? null : clickOn(this.#el);
  }

  acts(): Act[] {
    const isFresh = performance.now() - this.#began < ANSWER_MS;
    if (isFresh && changeCount() !== this.#changesBefore) this.#isInDoubt = false;
    return this.#click && !this.#isInDoubt ? [...this.#hovers, this.#click] : [];
  }

  /** The page is being left, which is an answer too. */
  noteLeaving(): void {
    if (performance.now() - this.#began < ANSWER_MS) this.#isInDoubt = false;
  }

  noteDrop(onto: Element): void {
    if (this.#click) this.#click = { op: "drag", aim: this.#click.aim, to: aimAt(usableAround(onto)) };
    this.#isInDoubt = false;
  }

  takesPress(el: Element): boolean {
    const isSecond = usableAround(el) === this.#el && performance.now() - this.#began < DOUBLE_CLICK_MS;
    if (isSecond && this.#click) this.#click = { ...this.#click, parameters: { count: 2 } };
    return isSecond;
  }

  takesKeysIn(): boolean {
    return false;
  }
}
