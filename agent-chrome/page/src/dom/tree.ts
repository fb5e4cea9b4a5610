// The flat tree: the page as it is drawn, through shadow roots and slots.

import { watchChanges } from "./changes.ts";
import { keptForThisTurn } from "./keeping.ts";

export type Root = Document | ShadowRoot;

const closedRoots = new WeakMap<Element, ShadowRoot>();

/** Takes a closed shadow root, which only the driver can reach. */
export function addClosedRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
}

export function shadowOf(el: Element): ShadowRoot | undefined {
  const root = el.shadowRoot ?? closedRoots.get(el);
  if (root) watchChanges(root);
  return root;
}

export function childrenOf(el: Element): Node[] {
  const assigned = el instanceof HTMLSlotElement ? el.assignedNodes() : [];
  if (assigned.length) return assigned;
  const children = [];
  for (let node = (shadowOf(el) ?? el).firstChild; node; node = node.nextSibling) children.push(node);
  return children;
}

export function parentOf(node: Node): Element | null {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  for (const slot of shadowOf(parent)?.querySelectorAll("slot") ?? []) {
    if (slot.assignedNodes().includes(node)) return slot;
  }
  return parent;
}

/** `el` and its ancestors, from the inside out: at most `most` elements in all. */
export function selfAndAncestors(el: Element | null | undefined, most: number = Infinity): Element[] {
  const path = [];
  for (let part = el; part && path.length < most; part = parentOf(part)) path.push(part);
  return path;
}

/** The nearest `most` ancestors of `el`, from the inside out. */
export function ancestorsOf(el: Element | null | undefined, most: number = Infinity): Element[] {
  return selfAndAncestors(el && parentOf(el), most);
}

/** Whether `el` is `outer`, or is drawn inside it. */
export function isWithin(el: Element | null, outer: Element | null): boolean {
  return outer !== null && selfAndAncestors(el).includes(outer);
}

/** Whether `later` comes after `earlier` in the document. */
export function follows(later: Node, earlier: Node): boolean {
  return Boolean(earlier.compareDocumentPosition(later) & Node.DOCUMENT_POSITION_FOLLOWING);
}

export function isWholePage(el: Element): boolean {
  return el === document.body || el === document.documentElement;
}

/** The element with this id in the document or shadow root that `el` is in. */
export function byIdBeside(el: Element, id: string | null): Element | null {
  return (el.getRootNode() as Root).getElementById(id ?? "");
}

/** The commonest tags that can have no shadow root. The browser passes over them much faster than a script can. */
const NO_HOSTS = "td,tr,a,li,th,i,b,input,button,label,option,img,br,svg,path";

/** The elements of one root that could have a shadow root. */
export function hostCandidatesIn(root: Root): Element[] {
  return query(root, `:not(${NO_HOSTS})`);
}

/** The document, then all its shadow roots. A new one gives no sign, so the list is not kept for long. */
export const allRoots = keptForThisTurn((): Root[] => {
  const roots: Root[] = [document];
  for (const root of roots) {
    for (const el of hostCandidatesIn(root)) {
      const shadow = shadowOf(el);
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
});

function query(root: Root, selector: string): Element[] {
  const all = [];
  // A node list's iterator takes three times as long.
  const found = root.querySelectorAll(selector);
  for (let at = 0, count = found.length; at < count; at++) all.push(found[at]);
  return all;
}

/** `querySelectorAll` in the document and every shadow root. */
export function queryAll(selector: string): Element[] {
  const roots = allRoots();
  return roots.length === 1 ? query(document, selector) : roots.flatMap((root) => query(root, selector));
}

/** Comparing two elements costs as much as they have siblings, so more than these are put in order by one walk. */
const MAX_SORTED = 50;

/** The elements, which must all differ, in the order of the document. A shadow root stands where its host does. */
export function inDocumentOrder(elements: Element[]): Element[] {
  const root = elements[0]?.getRootNode();
  // Across roots, the browser's own comparison gives any order.
  const canBeCompared = elements.length <= MAX_SORTED && elements.every((el) => el.getRootNode() === root);
  if (canBeCompared) return elements.toSorted((a, b) => (follows(b, a) ? -1 : 1));
  const wanted = new Set(elements);
  return [...elementsUnder(document)].filter((el) => wanted.has(el));
}

function* elementsUnder(root: Root): Generator<Element> {
  for (const el of query(root, "*")) {
    yield el;
    const shadow = shadowOf(el);
    if (shadow) yield* elementsUnder(shadow);
  }
}

/** The innermost element at a point of this frame's viewport. */
export function elementAt(x: number, y: number): Element | null {
  let el = document.elementFromPoint(x, y);
  while (el) {
    const inner = shadowOf(el)?.elementFromPoint(x, y);
    if (!inner || inner.getRootNode() === el.getRootNode()) break;
    el = inner;
  }
  return el;
}

export function focusedElement(): Element | null {
  let el = document.activeElement;
  while (el) {
    const inner = shadowOf(el)?.activeElement;
    if (!inner) break;
    el = inner;
  }
  return el;
}

/** The innermost element that holds all of `elements`. */
export function commonAncestor(elements: Element[]): Element {
  let path = selfAndAncestors(elements[0]);
  for (const el of elements) {
    const meeting = selfAndAncestors(el).find((box) => path.includes(box));
    if (meeting) path = path.slice(path.indexOf(meeting));
  }
  return path[0];
}

/** `querySelectorAll` in an element, and in the shadow roots under it. */
export function queryWithin(outer: Element, selector: string): Element[] {
  const shadows = allRoots().filter((root) => root instanceof ShadowRoot && isWithin(root.host, outer));
  return [outer, ...shadows].flatMap((root) => [...root.querySelectorAll(selector)]);
}

/** All that is drawn inside an element, slotted elements too. */
export function descendantsOf(el: Element): Element[] {
  return childrenOf(el).flatMap((node) => (node instanceof Element ? [node, ...descendantsOf(node)] : []));
}
