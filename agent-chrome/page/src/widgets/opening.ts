// Opens a widget, and leaves it as a person does: with nothing left open.

import { classOf, presentIn } from "../dom/presence.ts";
import { CONTROLS } from "../dom/selectors.ts";
import { textOf } from "../dom/text.ts";
import { ancestorsOf, elementAt, focusedElement, isWithin, selfAndAncestors } from "../dom/tree.ts";
import { boxOf } from "../dom/visibility.ts";
import { until, untilQuiet } from "../dom/waiting.ts";
import { holdForms } from "../input/guard.ts";
import { pointsOn } from "../input/hits.ts";
import type { Spot } from "../input/spots.ts";
import { type Hands, Stopped, tried } from "../moves/hands.ts";
import { isShown } from "../naming/faces.ts";
import { hasHandler, isPartOfUsable, takesText } from "../naming/roles.ts";
import { looksDisabled } from "../naming/states.ts";
import { squash } from "../text/strings.ts";
import { CONFIRM } from "../words/controls.ts";
import { floats, Popups } from "./popups.ts";
import { clears, fieldsOf, openersOf, type Widget, widgetOf } from "./widget.ts";

/** A job on one widget. */
export interface Work {
  hands: Hands;
  widget: Widget;
  popups: Popups;
}

/** How long a popup may take to come once the page has settled, and to go once it has been told to. */
const OPEN_MS = 300;
const CLOSE_MS = 450;

/** Does `job` on the widget of `el`. If it fails, what it has opened is closed. */
export async function workOn<T>(hands: Hands, el: Element, job: (work: Work) => Promise<T>): Promise<T> {
  const widget = widgetOf(el);
  const work = { hands, widget, popups: new Popups(widget) };
  try {
    return await job(work);
  } catch (error) {
    hands.outcome = null;
    // The first error is what the caller must hear, whatever comes of this.
    await leave(work).catch(() => {});
    throw error;
  }
}

/** Clicks the widget, and says whether that has opened anything. */
export async function openByClick(work: Work): Promise<boolean> {
  const { popups } = work;
  if (popups.open().length) return true;
  await clickFace(work);
  if (await popups.appear(OPEN_MS)) return true;
  if (!popups.forgetClosed()) return false;
  await clickFace(work);
  return popups.appear(OPEN_MS);
}

/** Opens the widget by a click on it, or on its arrow or icon. */
export async function open(work: Work): Promise<boolean> {
  if (await openByClick(work)) return true;
  await work.hands.settle();
  if (await work.popups.appear(0)) return true;
  for (const opener of openersOf(work.widget).slice(0, 2)) {
    if ((await tried(work.hands.click(opener))) && (await work.popups.appear(OPEN_MS))) return true;
  }
  return false;
}

async function clickFace({ hands, widget }: Work): Promise<void> {
  const { shell } = widget;
  const fields = fieldsOf(widget);
  // A range is begun at its start.
  const el = fields.length === 2 && fields.every((field) => isWithin(field, widget.el)) ? fields[0] : widget.el;
  const clicked = el.isConnected && isShown(el) && !isCoveredWithin(el, shell) ? el : shell;
  await hands.click(clicked, freeSpot(clicked));
}

/** Whether another part of the widget lies over the element, as the chosen option does over a search field. */
function isCoveredWithin(el: Element, shell: Element): boolean {
  const hits = pointsOn(el).map(({ x, y }) => elementAt(x, y));
  return !hits.some((hit) => isWithin(hit, el)) && (hits.some((hit) => isWithin(hit, shell)) || boxOf(el).width < 3);
}

/** Where a click hits no tag's cross: on the field for typing, or else on whatever is not a tag. */
function freeSpot(box: Element): Spot | undefined {
  const inner = presentIn(box);
  if (!inner.some(clears)) return undefined;
  return (
    inner.find(takesText) ?? inner.findLast((el) => /arrow|caret|suffix|dropdown/i.test(classOf(el)) && !clears(el))
  );
}

/** Clicks the popup's own OK, if it has one. */
export async function confirm({
  hands,
  popups,
}: {
  hands: Hands;
  popups: Pick<Popups, "open" | "still">;
}): Promise<boolean> {
  const buttons = popups.open().flatMap((popup) => presentIn(popup, "button,a,span,div,input[type=button]"));
  const button = buttons.findLast((el) => CONFIRM.test(squash(captionOf(el))) && !looksDisabled(el));
  if (!button) return false;
  await hands.click(button.closest("button,a") ?? button);
  await popups.still();
  return true;
}

function captionOf(el: Element): string {
  return el instanceof HTMLInputElement ? el.value : textOf(el, 20);
}

/** Enter makes some widgets take what was typed. It is kept from sending the form. */
export async function pressEnter(hands: Hands, field: Element): Promise<void> {
  holdForms(true);
  try {
    await hands.press(field, "Enter");
  } finally {
    holdForms(false);
  }
}

/** Takes the focus out of the widget, and closes its popups. */
export async function leave(work: Work): Promise<void> {
  const { popups } = work;
  await popups.still();
  if (work.widget.el.matches("[aria-expanded=false]")) await until(() => !popups.open().length, CLOSE_MS);
  for (const close of [clickBeside, clickToShut, pressEscape]) {
    if (!popups.open().length) break;
    if (await triedToClose(close(work))) await until(() => !popups.open().length, CLOSE_MS);
  }
  const focused = focusedElement();
  if (focused instanceof HTMLElement && isWithin(focused, work.widget.shell)) focused.blur();
  await untilQuiet(200);
}

async function triedToClose(attempt: Promise<boolean>): Promise<boolean> {
  return attempt.catch((error: unknown) => {
    if (error instanceof Stopped) throw error;
    return false;
  });
}

/** A click on nothing, close by. Further out it could hit the backdrop of the dialog that the widget is in. */
async function clickBeside({ hands, widget, popups }: Work): Promise<boolean> {
  const open = popups.open();
  if (!open.some((popup) => selfAndAncestors(popup).some(floats))) return false;
  for (const box of ancestorsOf(widget.shell)) {
    for (const { x, y } of pointsOn(box)) {
      const hit = elementAt(x, y);
      if (!hit || [widget.shell, ...open].some((own) => isWithin(hit, own)) || !isWithin(hit, box) || !isInert(hit))
        continue;
      const { left, top } = boxOf(hit);
      await hands.click(hit, { dx: x - left, dy: y - top }, "");
      return true;
    }
    if (box.matches("dialog,[role=dialog]") || floats(box)) break;
  }
  return false;
}

function isInert(el: Element): boolean {
  if (el.closest(`${CONTROLS},label,summary,iframe,[onclick]`) || isPartOfUsable(el) || hasHandler(el)) return false;
  return /^(auto|default)$/.test(getComputedStyle(el).cursor) && !/select|picker|input/i.test(el.classList[0] ?? "x");
}

async function clickToShut(work: Work): Promise<boolean> {
  const { shell } = work.widget;
  const isInReach = pointsOn(shell).some(({ x, y }) => isWithin(elementAt(x, y), shell));
  if (isInReach) await clickFace(work);
  return isInReach;
}

/** In a dialog, Escape may close that too, and Tab does not. */
async function pressEscape({ hands, widget }: Work): Promise<boolean> {
  const isInDialog = ancestorsOf(widget.shell).some((box) => box.matches("dialog,[role=dialog],[aria-modal=true]"));
  await hands.press(focusedElement() ?? document.body, isInDialog ? "Tab" : "Escape");
  return true;
}
