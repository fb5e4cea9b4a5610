// The page as it is drawn: the flat tree through shadow roots, what is visible, and when it changes.
// The files of this folder are joined into one function that runs in an isolated world, out of the page's reach.

/** A failure that the caller is told about, under one of the protocol's error codes. */
class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** Closed shadow roots, as the driver hands them in. @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** @type {WeakSet<Node>} */
const watchedRoots = new WeakSet();
/** When an element's attributes last changed. @type {WeakMap<Node, number>} */
const restyledAt = new WeakMap();
/** @type {Set<(records: MutationRecord[]) => void>} */
const changeListeners = new Set();
const UNDRAWN = new Set(["script", "style", "noscript", "template", "head", "datalist"]);
let version = 0;

const observer = new MutationObserver((records) => {
  version++;
  const now = performance.now();
  for (const record of records) if (record.type === "attributes") restyledAt.set(record.target, now);
  for (const listener of changeListeners) listener(records);
});

/** @param {Document | ShadowRoot} root */
function watch(root) {
  if (watchedRoots.has(root)) return;
  watchedRoots.add(root);
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
}

/** Resolves at the next change of the page, or after `ms`. @param {number} ms @returns {Promise<void>} */
function changed(ms) {
  return new Promise((resolve) => {
    const done = () => {
      changeListeners.delete(done);
      clearTimeout(timer);
      resolve();
    };
    const timer = setTimeout(done, ms);
    changeListeners.add(done);
  });
}

/** Lets the tasks and zero timers that the page has queued run. @returns {Promise<void>} */
const tick = () => new Promise((resolve) => setTimeout(resolve));

/** Requests for frames are numbered along with the page's own, so a gap in the numbers shows that it has made one. */
const frameRequests = { last: 0, byPage: false };

/** @param {() => void} drawn */
function requestFrame(drawn) {
  const number = requestAnimationFrame(drawn);
  frameRequests.byPage ||= number !== frameRequests.last + 1;
  frameRequests.last = number;
  return number;
}

/** Whether the page has asked for a frame since this was last called. */
function pageAskedForFrame() {
  cancelAnimationFrame(requestFrame(() => {}));
  const { byPage } = frameRequests;
  frameRequests.byPage = false;
  return byPage;
}

/** Whether a frame is drawn within `ms`. A page that is out of view draws none. @returns {Promise<boolean>} */
function nextFrame(ms = 50) {
  return new Promise((resolve) => {
    requestFrame(() => resolve(true));
    setTimeout(resolve, ms, false);
  });
}

/** @param {Element} el */
function shadowOf(el) {
  const root = el.shadowRoot ?? closedRoots.get(el);
  if (root) watch(root);
  return root;
}

/** @param {Element} el @returns {Node[]} */
function childrenOf(el) {
  const assigned = el instanceof HTMLSlotElement ? el.assignedNodes() : [];
  if (assigned.length) return assigned;
  const children = [];
  for (let node = (shadowOf(el) ?? el).firstChild; node; node = node.nextSibling) children.push(node);
  return children;
}

/** @param {Node} node @returns {Element | null} */
function parentOf(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = [...(shadowOf(parent)?.querySelectorAll("slot") ?? [])];
  return slots.find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/** `el` and what is around it, from the inside out. @param {Element | null} el @returns {Element[]} */
function lineage(el) {
  const line = [];
  for (; el; el = parentOf(el)) line.push(el);
  return line;
}

/** A new shadow root gives no sign, so the list is kept only until the running script ends. @type {(Document | ShadowRoot)[] | null} */
let foundRoots = null;

/** The document and all its shadow roots. @returns {(Document | ShadowRoot)[]} */
function roots() {
  if (foundRoots) return foundRoots;
  /** @type {(Document | ShadowRoot)[]} */
  const found = (foundRoots = [document]);
  queueMicrotask(() => (foundRoots = null));
  for (const root of found) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    for (let el; (el = walker.nextNode());) {
      const shadow = shadowOf(/** @type {Element} */ (el));
      if (shadow) found.push(shadow);
    }
  }
  return found;
}

/** @param {string} selector @returns {Element[]} */
function everywhere(selector) {
  const all = [];
  for (const root of roots()) {
    // A node list's iterator takes three times as long.
    const found = root.querySelectorAll(selector);
    for (let at = 0, count = found.length; at < count; at++) all.push(found[at]);
  }
  return all;
}

/** The element's box, or that of its content if it has none of its own. @param {Element} el */
function boxOf(el) {
  const box = el.getBoundingClientRect();
  if (box.width && box.height) return box;
  if (!/^(visible)?$/.test(getComputedStyle(el).overflow)) return box;
  const range = new Range();
  range.selectNodeContents(shadowOf(el) ?? el);
  return range.getBoundingClientRect();
}

/** Whether the element takes part in the layout. @param {Element} el */
const isLaidOut = (el) => el.checkVisibility() || (el.isConnected && getComputedStyle(el).display === "contents");

/** @param {Element} el @returns {boolean} */
function isVisible(el) {
  if (el instanceof HTMLAreaElement) return isVisible(imageOf(el) ?? document.head);
  if (!el.checkVisibility({ visibilityProperty: true })) {
    const inner = isLaidOut(el) && getComputedStyle(el).visibility === "visible";
    if (!inner) return false;
  }
  const box = boxOf(el);
  return box.width > 0 && box.height > 0 && !isFoldedAway(el);
}

/** Whether a box of no size around the element cuts it off. @param {Element} el */
function isFoldedAway(el) {
  for (
    let box = el.parentElement;
    box && box !== document.body && box !== document.documentElement;
    box = box.parentElement
  ) {
    if (box.clientHeight && box.clientWidth) continue;
    const { overflow, display, position } = getComputedStyle(box);
    if (overflow === "visible" || /^(inline|contents)$/.test(display)) continue;
    const escapes = position === "static" ? /fixed|absolute/ : /fixed/;
    const line = lineage(el);
    return !line.slice(0, line.indexOf(box)).some((part) => escapes.test(getComputedStyle(part).position));
  }
  return false;
}

/** The picture that an image map's area lies on. @param {HTMLAreaElement} area */
const imageOf = (area) => [...document.images].find((image) => image.useMap === `#${area.closest("map")?.name}`);

/** The innermost element at a point of this frame's viewport. @param {number} x @param {number} y */
function elementAt(x, y) {
  let el = document.elementFromPoint(x, y);
  for (;;) {
    const inner = el && shadowOf(el)?.elementFromPoint(x, y);
    if (!inner || inner === el || inner.getRootNode() === el?.getRootNode()) return el;
    el = inner;
  }
}

/** @returns {Element | null} */
function focusedElement() {
  let el = document.activeElement;
  for (let inner = el; inner; inner = shadowOf(inner)?.activeElement ?? null) el = inner;
  return el;
}

/** Elements that may host a closed shadow root. On a large page, only those that show signs of one. */
function possibleHosts() {
  const all = everywhere("*");
  const plain = /^(div|span|p|section|article|aside|main|nav|header|footer|blockquote|body|h[1-6])$/;
  const suspect = (/** @type {Element} */ el) => all.length < 1000 || (!el.firstElementChild && !el.textContent.trim());
  const fits = (/** @type {Element} */ el, name = el.localName) =>
    name.includes("-") || (plain.test(name) && suspect(el));
  return all.filter((el) => fits(el) && !shadowOf(el));
}

/** Text on one line. Control characters go, because two of them mark refs. @param {string | null | undefined} text */
const tidy = (text) => (text ?? "").replace(/[\s\p{Cc}]+/gu, " ").trim();

/** @param {string} text @param {number} most */
const clip = (text, most) => (text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text);

/** The text that is drawn in `el`, on one line. @param {Element} el @param {number} most stops reading past this */
function textOf(el, most = 2000) {
  let text = "";
  const visit = (/** @type {Element} */ parent) => {
    for (const node of childrenOf(parent)) {
      if (text.length > most) return;
      if (node instanceof Text) text += node.data.replace(/\s+/g, " ");
      if (!(node instanceof Element) || node.matches("script,style,select,textarea,title,desc")) continue;
      const style = getComputedStyle(node);
      if (style.display === "none" || style.visibility !== "visible") continue;
      const gap = style.display.startsWith("inline") && node.localName !== "br" ? "" : " ";
      text += gap;
      visit(node);
      text += gap;
    }
  };
  visit(el);
  return tidy(text);
}

/** The nearest box around `el` that scrolls along an axis. @param {Element | null} el @param {boolean} vertical */
function scrollerOf(el, vertical) {
  return lineage(el).find((box) => box !== document.documentElement && canScroll(box, vertical));
}

/** @param {Element} box @param {boolean} vertical */
function canScroll(box, vertical) {
  const spare = vertical ? box.scrollHeight - box.clientHeight : box.scrollWidth - box.clientWidth;
  if (spare < 2 || !box.clientHeight) return false;
  const style = getComputedStyle(box);
  const ownsViewport = box === document.body && getComputedStyle(document.documentElement).overflow === "visible";
  return !ownsViewport && /auto|scroll|hidden/.test(vertical ? style.overflowY : style.overflowX);
}

/** Scrolls a box, and returns once a list that draws only what is in view has had its turn. @param {Element} box @param {number} top */
async function scrollBox(box, top) {
  const redrawn = changed(50);
  box.scrollTo({ top, behavior: "instant" });
  (box === document.scrollingElement ? document : box).dispatchEvent(new Event("scroll", { bubbles: true }));
  await redrawn;
  await quiet(100);
}

/** Widgets put work off by a frame or two, such as dropping a bad date. A page that asks for more is animated. */
const MAX_DEFERRED_FRAMES = 4;
const FRAME_LIMIT_MS = 500;

/**
 * Resolves once the page has let a turn pass without changing, or after `ms`, and has had the frames that it asked for.
 * @param {number} ms
 */
async function quiet(ms) {
  const end = performance.now() + ms;
  for (let frames = 0; ; frames++) {
    let seen;
    do {
      seen = version;
      await tick();
    } while (seen !== version && performance.now() < end);
    if (frames === MAX_DEFERRED_FRAMES || !pageAskedForFrame() || !(await nextFrame(FRAME_LIMIT_MS))) return;
  }
}
