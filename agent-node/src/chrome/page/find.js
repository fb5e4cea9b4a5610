// Finds the elements that a target names in this frame.

/** @typedef {{selector?: string, label?: string, text?: string, role?: string, name?: string, nth?: number}} Target */

/** Text for loose comparison. Chinese buttons are often spaced out, as in "查 询". @param {string} text */
const squash = (text) => text.replace(/[\s\u200b]+/g, "").toLowerCase();

/** 0 for the same text, 1 for the same but for case and spaces, 2 for a part, 3 for no match. @param {string} text @param {string} wanted */
function likeness(text, wanted) {
  if (text === tidy(wanted)) return 0;
  if (squash(bare(text)) === squash(bare(wanted)) && (bare(wanted) || squash(text) === squash(wanted))) return 1;
  const [whole, part] = [tidy(text).toLowerCase(), squash(wanted)];
  if (!squash(whole).includes(part)) return 3;
  // A part must not be the end of its own opposite, nor a piece of a longer number.
  const letters = [...part].map((letter) => letter.replace(/[\\^$.*+?()[\]{}|]/, "\\$&")).join("[\\s\\u200b]*");
  const [before, after] = [/^\d/.test(part) ? "|\\d" : "", /\d$/.test(part) ? "(?!\\d)" : ""];
  return new RegExp(`(?<!(?:[不未非无]|取消) ?|\\b(?:not |don't |un|dis)${before})${letters}${after}`).test(whole)
    ? 2
    : 3;
}

/** The innermost elements that hold `wanted`. @param {string} wanted */
function holdersOf(wanted) {
  const needle = squash(wanted);
  /** @type {Element[]} */
  const found = [];
  /** @param {Element | Document | ShadowRoot} parent @returns {boolean} */
  const search = (parent) => {
    let held = false;
    for (let el = parent.firstElementChild; el; el = el.nextElementSibling) {
      if (!squash(el.textContent).includes(needle)) continue;
      held = true;
      if (UNDRAWN.has(el.localName) || el.matches("select,textarea")) continue;
      const own = [...el.childNodes].some((node) => node instanceof Text && squash(node.data).includes(needle));
      if (!search(el) || own) found.push(el);
    }
    return held;
  };
  for (const root of roots()) {
    if (!search(root) && root instanceof ShadowRoot && squash(root.textContent).includes(needle)) found.push(root.host);
  }
  return found;
}

/** @param {Target} target @returns {[Element, number][]} each element with its likeness */
function matchesOf({ selector, label, text, role, name }) {
  if (selector) {
    // Such a selector could spell out a secret that the page has copied into the attribute.
    if (
      /\[[^\]=]*(value|\\)[^\]=]*[\^$*|~]=/i.test(selector) &&
      everywhere("input[value]").some((el) => isPassword(el) && rawValue(el))
    ) {
      throw new Refusal("POLICY_DENIED", "a selector cannot test a part of a value while a password is in the page");
    }
    try {
      return everywhere(selector).map((el) => [el, 0]);
    } catch {
      throw new Refusal(
        "INVALID_PARAMS",
        `${quote(selector)} is no CSS selector; to find by wording, use text, label or role`,
      );
    }
  }
  if (label) {
    const labelled = everywhere(`${FIELDS},[role],[contenteditable],[aria-label],[aria-labelledby],label button`);
    const isField = (/** @type {Element} */ el) => LABELLED_ROLES.has(roleOf(el)) || CHECKED_ROLES.has(roleOf(el));
    const names = (/** @type {Element} */ el) => (isField(el) ? [nameOf(el), ...labelsFor(el)] : [statedName(el)]);
    return labelled.map((el) => [el, Math.min(3, ...names(el).map((own) => likeness(own, label)))]);
  }
  if (text) {
    /** @type {[Element, number][]} */
    const holders = holdersOf(text).map((el) => [usableAround(el), likeness(textOf(el, 20000), text)]);
    const named = everywhere("input[type=button],input[type=submit],input[type=reset],[alt],[aria-label],[title]");
    const wordless = named.map(usableAround).filter((el) => !LABELLED_ROLES.has(roleOf(el)) && !el.textContent.trim());
    return holders.concat(wordless.map((el) => [el, likeness(nameOf(el), text)]));
  }
  const wanted = role?.trim().toLowerCase();
  const all = everywhere("body *").concat(
    roots()
      .slice(1)
      .flatMap((root) => [...root.querySelectorAll("*")]),
  );
  const fits = (/** @type {Element} */ el) =>
    el.getAttribute("role") === wanted || TAG_ROLES[el.localName] === wanted || roleOf(el) === wanted;
  // Only these two roles need the style of every element.
  const likely = (/** @type {Element} */ el) =>
    /^(clickable|draggable|generic)$/.test(wanted ?? "") ||
    el.matches(`${CONTROLS},area,[role],[contenteditable]`) ||
    TAG_ROLES[el.localName] === wanted;
  return all.filter((el) => likely(el) && fits(el)).map((el) => [el, name ? likeness(nameOf(el), name) : 0]);
}

/** A library may hide a native select, and draw its own right after it. @param {Element} el */
function drawnFor(el) {
  const drawn = el instanceof HTMLSelectElement && !isLaidOut(el) ? el.nextElementSibling : null;
  const shown = drawn && isVisible(drawn) && (drawn.querySelector("input") ?? drawn);
  return shown && squash(rawValue(shown)).includes(squash(rawValue(el))) && drawn.querySelector("ul,dl,[role]")
    ? shown
    : el;
}

/**
 * The best matches. A lower rank is better; ranks compare across frames.
 * A hidden exact match beats a visible partial one, so that "Pay" is waited for and "Pay later" is not clicked.
 * @param {Target} target
 */
function findTarget(target) {
  const modal = modals().at(-1);
  /** @type {Map<Element, number>} */
  const ranks = new Map();
  const byWording = !target.selector && target.nth === undefined;
  for (const [match, like] of matchesOf(target)) {
    if (like === 3) continue;
    const el = drawnFor(match);
    const shown = isShown(el);
    const behind = byWording && modal && !lineage(el).includes(modal);
    const rank =
      (like === 2 ? 32 : 0) +
      (shown ? 0 : 16) +
      (behind ? 4 : 0) +
      (byWording && !isUsable(el) ? 2 : 0) +
      (like === 1 ? 1 : 0);
    ranks.set(el, Math.min(rank, ranks.get(el) ?? rank));
  }
  const rank = [...ranks.values()].reduce((a, b) => Math.min(a, b), 255);
  let best = [...ranks.keys()].filter((el) => ranks.get(el) === rank);
  if (target.text) best.sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
  // A field and the group around it often carry one label.
  if (byWording && best.length < 50)
    best = best.filter((el) => !best.some((inner) => inner !== el && el.contains(inner)));
  return {
    rank,
    shown: !(rank & 16),
    count: best.length,
    elements: best
      .slice(0, (target.nth ?? 0) + 10)
      .map((el) => ({ ...describe(el), near: best.length > 1 ? rowWords(el).join(" ") : "" })),
  };
}

/** The open modal dialogs, the topmost last. @returns {Element[]} */
function modals() {
  const stated = everywhere("dialog[open],[role=dialog],[role=alertdialog],[aria-modal=true]");
  const open = stated.filter((el) => isVisible(el) && el.matches(":modal,[aria-modal=true],[role=alertdialog]"));
  const outermost = open.filter((el) => !open.some((outer) => outer !== el && outer.contains(el)));
  if (outermost.length) return outermost;
  // With no role, a modal is what floats on a see-through sheet that covers the viewport.
  const stack = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
  const sheet = stack.findIndex((el) => {
    const { position, backgroundColor, opacity } = getComputedStyle(el);
    const box = el.getBoundingClientRect();
    const seeThrough = /, 0\.\d+\)$/.test(backgroundColor) || Number(opacity) < 1;
    return position === "fixed" && seeThrough && box.width >= innerWidth - 20 && box.height >= innerHeight - 20;
  });
  const above = stack.slice(0, Math.max(sheet, 0));
  const floating = above.findLast((el) => !el.contains(stack[sheet]));
  return floating ? [floating] : stated.filter((el) => isVisible(el) && !isPopupOfField(el));
}

/** A date picker's panel is a dialog by role, but nothing is behind it. @param {Element} el */
const isPopupOfField = (el) => el.getAttribute("aria-modal") === "false";

/** What a click at a point would use. @param {number} x @param {number} y */
function findAt(x, y) {
  const el = elementAt(x, y);
  if (!el)
    throw new Refusal("ELEMENT_NOT_FOUND", `nothing is at that point; the viewport is ${innerWidth} by ${innerHeight}`);
  return describe(el.matches("iframe,frame") ? el : usableAround(el));
}

/** A target that finds the element again on a later visit. Its place among its like is the last resort. @param {number} id @returns {Target} */
function lastingTarget(id) {
  const el = elementOf(id);
  const { role, name } = describe(el);
  const text = name.replace(/…$/, "");
  const worded =
    LABELLED_ROLES.has(role) && role !== "canvas"
      ? { label: text }
      : USABLE_ROLES.has(role)
        ? { role, name: text }
        : { text };
  const marked = ["data-testid", "name", "id", "href"].filter((key) => el.getAttribute(key));
  /** @type {Target[]} */
  const ways = [
    ...(text ? [worded] : []),
    ...marked.map((key) => ({ selector: `${el.localName}[${key}="${CSS.escape(el.getAttribute(key) ?? "")}"]` })),
  ];
  const placeIn = (/** @type {Target} */ way) => findTarget(way).elements.findIndex((found) => found.id === id);
  const only = ways.find((way) => {
    const { count, elements } = findTarget(way);
    return count === 1 && elements[0].id === id;
  });
  const among = [...ways, { selector: el.localName }].find((way) => only || placeIn({ ...way, nth: 500 }) >= 0);
  return only ?? (among ? { ...among, nth: placeIn({ ...among, nth: 500 }) } : worded);
}
