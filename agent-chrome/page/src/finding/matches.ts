// Everything in this frame that a target could mean, each with how well it matches.

import { CONTROLS, FIELDS, TICKS, UNDRAWN_TAGS } from "../dom/selectors.ts";
import { ownTexts, textOf } from "../dom/text.ts";
import { allRoots, isWithin, queryAll, queryWithin } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { endOfRange } from "../input/ranges.ts";
import { preferSpot, spotOn } from "../input/spots.ts";
import { isShown } from "../naming/faces.ts";
import { fieldNames, nameOf, statedName } from "../naming/names.ts";
import { CHECKED_ROLES, LABELLED_ROLES, roleOf, roleOfTag, takesText, usableAround } from "../naming/roles.ts";
import { isPassword } from "../naming/secrets.ts";
import { controlInStandIn, fieldBehind, standInOf } from "../naming/stand-ins.ts";
import { rawValue } from "../naming/values.ts";
import { Refusal } from "../refusal.ts";
import { likeness, Likeness } from "../text/likeness.ts";
import { bareLabel, quote, squash } from "../text/strings.ts";
import { controlCaptionedBy } from "./captions.ts";

export interface Target {
  selector?: string;
  label?: string;
  text?: string;
  role?: string;
  name?: string;
  nth?: number;
  row?: string;
  column?: string;
  /** The driver applies this. */
  exact?: boolean;
}

/** Among more texts that read the same, a caption is not looked for. */
const MAX_CAPTIONS = 200;
const CROSS = /^\s*[×✕✖]\s*$/;

export type Match = [Element, Likeness];

/** With a `scope`, only what is that element or lies in it. */
export function matchesOf(target: Target, scope: Element | null = null): Match[] {
  if (target.selector) return select(target.selector, scope).map((el) => [el, Likeness.Exact]);
  if (target.label) return matchLabel(target.label, scope);
  if (target.text) return matchText(target.text, scope);
  return matchRole(target.role?.trim().toLowerCase() ?? "", target.name, scope);
}

/** What a caller's selector matches. */
export function select(selector: string, scope: Element | null): Element[] {
  // Such a selector could spell out a secret that the page has copied into the attribute.
  const testsPartOfValue = /\[[^\]=]*(value|\\)[^\]=]*[\^$*|~]=/i.test(selector);
  if (testsPartOfValue && queryAll("input[value]").some((el) => isPassword(el) && rawValue(el))) {
    throw new Refusal("POLICY_DENIED", "a selector cannot test a part of a value while a password is in the page");
  }
  try {
    const inside = scope ? queryWithin(scope, selector) : queryAll(selector);
    return !inside.length && scope?.matches(selector) ? [scope] : inside;
  } catch {
    throw new Refusal(
      "INVALID_PARAMS",
      `${quote(selector)} is no CSS selector; to find by wording, use text, label or role`,
    );
  }
}

function matchLabel(label: string, scope: Element | null): Match[] {
  const labelled = select(`${FIELDS},[role],[contenteditable],[aria-label],[aria-labelledby],label button`, scope);
  const all = labelled.map((el): Match => [el, Math.min(...labelTexts(el).map((text) => likeness(text, label)))]);
  const matches = withStandIns(all.filter(([, like]) => like !== Likeness.None));
  const hasWhole = matches.some(([el, like]) => like <= Likeness.Loose && isShown(el));
  return hasWhole ? firstOfRange(matches) : [...matches, ...matchCaptions(label, scope)];
}

/** A hidden field gives way to the control that is drawn for it, and so do the other parts of that. */
function withStandIns(matches: Match[]): Match[] {
  const hidden = matches.flatMap(([el]) => {
    const field = el.matches(TICKS) || !standInOf(el) ? null : (fieldBehind(el) ?? el);
    const standIn = field && standInOf(field);
    return field && standIn ? { field, standIn } : [];
  });
  return matches.map(([el, like]) => {
    const own = hidden.find(({ field, standIn }) => el === field || isWithin(el, standIn) || isWithin(standIn, el));
    return [own ? controlInStandIn(own.standIn, own.field) : el, like];
  });
}

/** The two ends of a range have one label, and its start stands for it. */
function firstOfRange(matches: Match[]): Match[] {
  const ends = matches.map(([el, like]) => like <= Likeness.Loose && takesText(el) && endOfRange(el));
  return matches.filter(([el]) => !ends.includes(el as HTMLElement));
}

function matchCaptions(label: string, scope: Element | null): Match[] {
  const matches: Match[] = [];
  for (const caption of holdersOf(squash(bareLabel(label)), scope).slice(0, MAX_CAPTIONS)) {
    const like = likeness(textOf(caption, 200), label);
    const control = like <= Likeness.Loose && isVisible(caption) ? controlCaptionedBy(caption) : null;
    if (control) matches.push([control, like]);
  }
  return matches;
}

function labelTexts(el: Element): string[] {
  const role = roleOf(el);
  const isField = LABELLED_ROLES.has(role) || CHECKED_ROLES.has(role);
  return isField ? [nameOf(el, role), ...fieldNames(el)] : [statedName(el)];
}

function matchText(text: string, scope: Element | null): Match[] {
  const matches: Match[] = [];
  for (const holder of holdersOf(squash(text), scope)) {
    const el = usableAround(holder);
    const like = Math.min(...readingsOf(holder).map((reading) => likeness(reading, text)));
    matches.push([el, like]);
    // A box that listens for clicks may do something else for each of its words.
    const isBest = like <= Likeness.Loose || !spotOn(el);
    if (isBest && !/^(button|link)$/.test(roleOf(el))) preferSpot(el, wordsIn(holder, text) ?? holder);
  }
  // What shows no text of its own goes by its name.
  for (const named of select(
    "input[type=button],input[type=submit],input[type=reset],[alt],[aria-label],[title]",
    scope,
  )) {
    const el = usableAround(named);
    if (!LABELLED_ROLES.has(roleOf(el)) && !el.textContent.trim()) matches.push([el, likeness(nameOf(el), text)]);
  }
  return matches;
}

/** A notice reads the same with and without the cross that closes it. */
function readingsOf(holder: Element): string[] {
  const whole = textOf(holder, 20000);
  const hasCross = [...holder.children].some((child) => CROSS.test(child.textContent));
  return hasCross ? [whole, whole.replace(/^[×✕✖]\s*|\s*[×✕✖]$/, "")] : [whole];
}

function wordsIn(holder: Element, words: string): Range | undefined {
  for (const node of holder.childNodes) {
    const at = node instanceof Text ? node.data.indexOf(words) : -1;
    if (at < 0) continue;
    const range = new Range();
    range.setStart(node, at);
    range.setEnd(node, at + words.length);
    return range;
  }
  return undefined;
}

/** The innermost elements that hold a squashed text. */
export function holdersOf(wanted: string, scope: Element | null): Element[] {
  const holders: Element[] = [];
  const isInScope = scope && squash(scope.textContent).includes(wanted);
  if (isInScope && !collectHolders(scope, wanted, holders)) holders.push(scope);
  for (const root of allRoots()) {
    if (scope && !(root instanceof ShadowRoot && isWithin(root.host, scope))) continue;
    const isInChild = collectHolders(root, wanted, holders);
    if (!isInChild && root instanceof ShadowRoot && squash(root.textContent).includes(wanted)) holders.push(root.host);
  }
  return holders;
}

/** Adds the holders under `parent`, and says whether any of its children has the text. */
function collectHolders(parent: ParentNode, wanted: string, holders: Element[]): boolean {
  let isInChild = false;
  for (let el = parent.firstElementChild; el; el = el.nextElementSibling) {
    if (!squash(el.textContent).includes(wanted)) continue;
    isInChild = true;
    if (UNDRAWN_TAGS.has(el.localName) || el.matches("select,textarea")) continue;
    const isDeeper = collectHolders(el, wanted, holders);
    if (!isDeeper || ownTexts(el).some((text) => squash(text).includes(wanted))) holders.push(el);
  }
  return isInChild;
}

function matchRole(role: string, name: string | undefined, scope: Element | null): Match[] {
  const inShadows = allRoots()
    .slice(1)
    .flatMap((root) => [...root.querySelectorAll("*")]);
  const all = scope ? queryWithin(scope, "*") : queryAll("body *").concat(inShadows);
  // Only these roles need the style of every element.
  const goesByStyle = /^(clickable|draggable|generic)$/.test(role);
  const matches: Match[] = [];
  for (const el of all) {
    if (role && hasRole(el, role, goesByStyle)) matches.push([el, name ? likeness(nameOf(el), name) : Likeness.Exact]);
  }
  return matches;
}

function hasRole(el: Element, role: string, goesByStyle: boolean): boolean {
  if (roleOfTag(el) === role) return true;
  if (!goesByStyle && !el.matches(`${CONTROLS},area,[role],[contenteditable]`)) return false;
  return el.getAttribute("role") === role || roleOf(el) === role;
}
