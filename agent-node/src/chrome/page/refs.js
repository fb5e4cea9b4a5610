// Numbers for elements. A number stays with its element while that means the same, and is never used again.

/** @typedef {{element: WeakRef<Element>, role: string, name: string, row: string[]}} Known */
/** @typedef {{id: number, role: string, name: string, disabled: boolean, dimmed: boolean, takesText: boolean}} Described */

/** @type {Map<number, Known>} */
const known = new Map();
/** @type {WeakMap<Element, number>} */
const ids = new WeakMap();

/** The words of the row that a control stands in: a list may hand the same button to another record. @param {Element} el */
function rowWords(el, most = 3) {
  const row = el.parentElement?.closest("tr,li,[role=row],[role=listitem]");
  /** @type {string[]} */
  const words = [];
  if (!row || (el.matches(FIELDS) && !CHECKED_ROLES.has(roleOf(el)) && shellOf(el) !== el)) return words;
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  while (words.length < most && walker.nextNode()) {
    const text = tidy(walker.currentNode.nodeValue);
    if (text && !el.contains(walker.currentNode) && !walker.currentNode.parentElement?.closest(CONTROLS))
      words.push(text);
  }
  return words;
}

/** @param {Known} was @param {Element} el @param {string} role @param {string} name */
function meansTheSame(was, el, role, name) {
  if (!USABLE_ROLES.has(was.role)) return true;
  if (was.name !== name || (was.role !== role && was.role !== "clickable")) return false;
  const now = was.row.length ? rowWords(el, 30) : [];
  return was.row.every((word) => now.includes(word));
}

/** @param {Element} el @param {string} role @param {string} name */
function idOf(el, role = roleOf(el), name = nameOf(el, role)) {
  const was = known.get(ids.get(el) ?? 0);
  if (was && meansTheSame(was, el, role, name)) return /** @type {number} */ (ids.get(el));
  known.set(known.size + 1, { element: new WeakRef(el), role, name, row: USABLE_ROLES.has(role) ? rowWords(el) : [] });
  ids.set(el, known.size);
  return known.size;
}

/** A counter on a button that our own click has moved does not make it another button. @param {Element} el */
function acceptCount(el) {
  const was = known.get(ids.get(el) ?? 0);
  if (!was || was.row.length || !el.isConnected) return;
  const name = nameOf(el);
  const words = (/** @type {string} */ text) => text.replace(/\d+/g, "0");
  if (/\p{L}/u.test(name) && words(name) === words(was.name)) was.name = name;
}

/** The element, whatever it means by now. @param {number} id */
function elementOf(id) {
  const was = known.get(id);
  const el = was?.element.deref();
  if (el?.isConnected) return el;
  throw new Refusal(
    "STALE_REF",
    `${was?.role} ${quote(was?.name ?? "")} is no longer on the page; take a new snapshot`,
  );
}

/** The element, if it still means what it did. @param {number} id */
function unchangedElement(id) {
  const el = elementOf(id);
  const was = /** @type {Known} */ (known.get(id));
  const role = roleOf(el);
  if (!isShown(el) || meansTheSame(was, el, role, nameOf(el, role))) return el;
  const row = was.row.length ? ` in the row ${quote(was.row.join(" "))}` : "";
  throw new Refusal(
    "STALE_REF",
    `what was ${was.role} ${quote(was.name)}${row} has changed, and is now ${mention(el)}; take a new snapshot`,
  );
}

/** @param {Element} el @returns {Described} */
function describe(el) {
  const role = roleOf(el);
  const name = nameOf(el, role);
  return {
    id: idOf(el, role, name),
    role,
    name,
    disabled: isDisabled(el),
    dimmed: looksDisabled(el),
    takesText: takesText(el),
  };
}

/** A ref in text. The driver turns what stands between the marks into the session's number. @param {number} id */
const mark = (id) => `[\u0001${id}\u0002]`;

/** The element as a message names it. @param {Element} el */
function mention(el) {
  const { id, role, name } = describe(el);
  const own = el.getAttribute("id") ? `#${el.getAttribute("id")}` : el.classList.length ? `.${el.classList[0]}` : "";
  const kind = role === "generic" || role === "clickable" ? `<${clip(tidy(el.localName + own), 60)}>` : role;
  return `${mark(id)} ${kind}${name ? ` ${quote(clip(name, 60))}` : ""}`;
}
