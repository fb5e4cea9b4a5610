// What a widget has opened: the boxes that float now, and did not before it was touched.

import { classOf, distanceBetween, isInSight, presentNodes } from "../dom/presence.ts";
import { FIELDS } from "../dom/selectors.ts";
import { byIdBeside, focusedElement, isWithin, selfAndAncestors } from "../dom/tree.ts";
import { boxOf } from "../dom/visibility.ts";
import { until } from "../dom/waiting.ts";
import { isAnimating } from "../input/movement.ts";
import type { Widget } from "./widget.ts";

const LISTS = "ul,ol,dl,[role=listbox],[role=menu],[role=tree]";
const NOTES = /error|feedback|explain|toast|notif|tooltip|ripple|invalid/i;
/** A popup opens within this many pixels of its field, or of the popup before. */
const MAX_DISTANCE = 60;
/** One that opens elsewhere, as in the middle of the page, is at least this high. */
const MIN_DIALOG_HEIGHT = 100;
/** How long a popup may take to slide or fade. */
const ANIMATION_MS = 700;

export function floats(el: Element): boolean {
  return /absolute|fixed/.test(getComputedStyle(el).position);
}

export function possiblePopups(): Element[] {
  const elements = [...presentNodes(document.documentElement)].filter((node) => node instanceof Element);
  return elements.filter((el) => (floats(el) || el.matches(LISTS)) && isInSight(el));
}

export class Popups {
  readonly #widget: Widget;
  #before: Set<Element>;

  constructor(widget: Widget) {
    this.#widget = widget;
    this.#before = new Set(possiblePopups());
    for (const box of this.#openAlready()) this.#before.delete(box);
  }

  /** The focus, or an earlier op, may have opened the widget. */
  #openAlready(): Element[] {
    const { shell } = this.#widget;
    const isActive = isWithin(focusedElement(), shell) || this.#saysOpen();
    if (!isActive) return [];
    const own = boxOf(shell);
    return [...this.#before].filter((box) => {
      const rect = boxOf(box);
      const isAboveOrBelow = rect.top >= own.bottom - 4 || rect.bottom <= own.top + 4;
      const isTouching =
        isAboveOrBelow && distanceBetween(rect, own) < 20 && rect.left < own.right && rect.right > own.left;
      return isTouching && floats(box) && rect.height > own.height && !isWithin(shell, box);
    });
  }

  #saysOpen(): boolean {
    const { el, shell } = this.#widget;
    return el.matches("[aria-expanded=true]") || shell.querySelector("[aria-expanded=true]") !== null;
  }

  /** Whether something that floated before has gone, as when a click has shut the popup. It is forgotten. */
  forgetClosed(): boolean {
    const now = new Set(possiblePopups());
    const closed = [...this.#before].filter((box) => !now.has(box) && boxOf(box).height !== 1);
    for (const box of closed) this.#before.delete(box);
    return closed.length > 0;
  }

  /** The outermost ones, in the order of the page. */
  open(): Element[] {
    const fresh = possiblePopups().filter((box) => !this.#before.has(box) && this.#couldBePopup(box));
    const outermost = fresh.filter((box) => !fresh.some((outer) => outer !== box && isWithin(box, outer)));
    const floating = this.#belonging(
      outermost.filter((box) => selfAndAncestors(box).some((part) => this.#floatsApart(part))),
    );
    if (floating.length) return floating;
    const stated = this.#statedList();
    return stated ? [stated] : outermost.filter((box) => this.#isNear(box, this.#widget.shell)).slice(0, 1);
  }

  #floatsApart(box: Element): boolean {
    return !isWithin(this.#widget.shell, box) && floats(box);
  }

  #couldBePopup(box: Element): boolean {
    const { shell } = this.#widget;
    const [own, rect] = [boxOf(shell), boxOf(box)];
    const sticksOut = rect.top < own.top - 12 || rect.bottom > own.bottom + 12 || rect.right > own.right + 30;
    if (!sticksOut || isWithin(shell, box) || rect.width < 20 || rect.height < 14) return false;
    const isNote = box.matches("[role=alert],label,legend") || NOTES.test(classOf(box));
    if (isNote && rect.height < 60) return false;
    return box.matches("iframe") || [...presentNodes(box)].some(hasContent);
  }

  #isNear(box: Element, other: Element): boolean {
    return distanceBetween(boxOf(box), boxOf(other)) < MAX_DISTANCE;
  }

  #belonging(boxes: Element[]): Element[] {
    const near = boxes.filter((box) => this.#isNear(box, this.#widget.shell));
    if (!near.length) return boxes.filter((box) => boxOf(box).height >= MIN_DIALOG_HEIGHT);
    // A cascader's columns stand in a row.
    for (const found of near) near.push(...boxes.filter((box) => !near.includes(box) && this.#isNear(box, found)));
    return boxes.filter((box) => near.includes(box));
  }

  #statedList(): Element | undefined {
    const { el } = this.#widget;
    if (el.matches("[aria-expanded=false]")) return undefined;
    const stated = byIdBeside(el, el.getAttribute("aria-controls") ?? el.getAttribute("aria-owns"));
    if (!stated?.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return undefined;
    // A virtual list may point at an empty stand-in, which lies beside the rows that are drawn.
    return selfAndAncestors(stated, 3).find((box) => isInSight(box) && !box.contains(el));
  }

  /** Waits up to `ms` for one to open, and says whether it has. */
  async appear(ms: number): Promise<boolean> {
    const hasOpened = await until(() => this.open().length > 0, ms);
    if (hasOpened) await this.still();
    return Boolean(hasOpened);
  }

  /** Waits until they have slid into place, or have faded away. */
  async still(): Promise<void> {
    await until(() => !this.open().some(isAnimating), ANIMATION_MS);
  }
}

function hasContent(node: Node): boolean {
  return node instanceof Element ? node.matches(`${FIELDS},iframe`) : /\S/.test(node.textContent ?? "");
}
