// A control as a person sees it: the box that is drawn for it, what that shows, and where it is clicked to open.

import { canBePointedAt, classOf, distanceBetween, presentIn, presentNodes } from "../dom/presence.ts";
import { FIELDS, TICKS } from "../dom/selectors.ts";
import { ancestorsOf, isWholePage, parentOf, queryWithin, selfAndAncestors } from "../dom/tree.ts";
import { boxOf, hasOutline, isVisibleText } from "../dom/visibility.ts";
import { takesText } from "../naming/roles.ts";
import { fieldBehind, standInOf } from "../naming/stand-ins.ts";
import { tidy } from "../text/strings.ts";

export interface Widget {
  /** What the caller has named. */
  el: Element;
  /** The box that is drawn as the field. */
  shell: Element;
  /** The hidden field that the form takes the value from. */
  native: Element | null;
}

export type TextField = HTMLInputElement | HTMLTextAreaElement;

const MAX_SHELL_DEPTH = 7;
/** A box that is no more than this many pixels larger than the one in it is drawn as the same. */
const SAME_BOX_SLACK = 6;
/** No field is higher, even with several lines of tags. */
const MAX_FIELD_HEIGHT = 160;
const OPENER = /calendar|date|time|picker|trigger|arrow|caret|chevron|addon|\bevent\b|suffix|append|dropdown/i;
const CLEARER = /clear|close|remove|delete|cancel/i;
/** A picker's button lies no further from its field. */
const MAX_OPENER_DISTANCE = 24;

export function widgetOf(el: Element): Widget {
  const native = fieldBehind(el);
  const standIn = native && standInOf(native);
  return { el, native, shell: grown(standIn ?? outlined(el)) };
}

function outlined(el: Element): Element {
  for (const box of selfAndAncestors(el, MAX_SHELL_DEPTH)) {
    if (box !== el && !couldBeShell(box)) break;
    if (hasOutline(box) || [...box.children].some((child) => isFrameOf(child, box))) return box;
  }
  const named = ancestorsOf(el, MAX_SHELL_DEPTH).findLast(
    (box) => couldBeShell(box) && /field|select|picker/i.test(classOf(box)),
  );
  return named ?? el;
}

function couldBeShell(box: Element): boolean {
  if (isWholePage(box) || box.matches("form,td,tr") || boxOf(box).height > MAX_FIELD_HEIGHT) return false;
  return presentIn(box, FIELDS).length <= 2;
}

/** Some libraries draw the border with an empty box that lies over the field. */
function isFrameOf(child: Element, box: Element): boolean {
  return !child.matches(FIELDS) && !child.querySelector(FIELDS) && hasOutline(child) && isAboutSame(child, box);
}

function isAboutSame(a: Element, b: Element): boolean {
  const [one, other] = [boxOf(a), boxOf(b)];
  return Math.abs(one.width - other.width) <= SAME_BOX_SLACK && Math.abs(one.height - other.height) <= SAME_BOX_SLACK;
}

/** Tags and icons often lie over the outlined box, and not in it. */
function grown(box: Element): Element {
  let shell = box;
  for (const outer of ancestorsOf(box, 3)) {
    if (isWholePage(outer) || !isAboutSame(outer, box)) break;
    shell = outer;
  }
  return shell;
}

/** The text fields on the widget's face. A range has two. */
export function fieldsOf({ el, shell }: Widget): TextField[] {
  const fields = [shell, ...presentIn(shell, "input,textarea")].filter(takesText);
  const onFace = fields.filter((field) => distanceBetween(boxOf(field), boxOf(shell)) === 0);
  return onFace.length || !takesText(el) ? onFace : [el];
}

/** Each text that the widget shows, apart from what is in `popups`. */
export function shownTexts(widget: Widget, popups: Element[]): string[] {
  const values = fieldsOf(widget).map((field) => field.value);
  const nodes = [...presentNodes(widget.shell, (el) => popups.includes(el))];
  const texts = nodes.filter((node) => node instanceof Text && isVisibleText(node) && !isIconText(node));
  return [...values, ...texts.map((text) => text.textContent)].map(tidy).filter(Boolean);
}

/** An icon font draws a word or a private character as a picture. */
export function isIconText(text: Node): boolean {
  const parent = parentOf(text);
  if (!/[^\s\p{Co}]/u.test(text.textContent ?? "")) return true;
  return parent !== null && parent.matches("i[class*=icon],.material-icons,[class*=material-symbols]");
}

/** The values of the hidden fields in the widget, which is where some libraries keep what the form will send. */
export function hiddenValues({ shell }: Widget): string[] {
  return queryWithin(shell, "input[type=hidden]").map((field) => (field as HTMLInputElement).value);
}

/** Icons and buttons in the widget or right after it that may open it. */
export function openersOf({ shell }: Widget): Element[] {
  const around = parentOf(shell) ?? shell;
  const icons = presentIn(around, `:not(${FIELDS})`).filter((el) => isSmall(el) && isBeside(el, shell));
  const openers = icons.filter((el) => OPENER.test(hintsOf(el)) && !selfAndAncestors(el, 2).some(clears));
  return openers.filter((el) => !openers.some((inner) => inner !== el && el.contains(inner) && canBePointedAt(inner)));
}

function isSmall(el: Element): boolean {
  return boxOf(el).width < 60 && !el.querySelector(`${FIELDS},${TICKS}`);
}

function isBeside(el: Element, shell: Element): boolean {
  const [own, field] = [boxOf(el), boxOf(shell)];
  return own.top < field.bottom && own.bottom > field.top && distanceBetween(own, field) < MAX_OPENER_DISTANCE;
}

/** Whether it empties the field, or takes a tag out of it. */
export function clears(el: Element): boolean {
  return (boxOf(el).width < 60 && CLEARER.test(hintsOf(el))) || /^[×✕✖x]$/.test(tidy(el.textContent));
}

/** What an element's author has called it. */
export function hintsOf(el: Element): string {
  const attributes = [
    "class",
    "id",
    "title",
    "aria-label",
    "name",
    "data-icon",
    "data-action",
    "data-handler",
    "data-testid",
    "alt",
  ];
  const ligature = el.matches("i") ? el.textContent : "";
  return [...attributes.map((name) => el.getAttribute(name) ?? ""), ligature].join(" ");
}
