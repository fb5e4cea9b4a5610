// Choosing in drop-downs: native ones, and those that component libraries draw.

const OPTIONS = "[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem]";

/** @param {Element} el @param {string} wanted @param {string[]} offered */
function noSuchOption(el, wanted, offered) {
  const more = offered.length > 50 ? ` and ${offered.length - 50} more` : "";
  const list = offered.length
    ? `its options are ${offered.slice(0, 50).map(quote).join(", ")}${more}`
    : "it shows no options";
  return `${mention(el)} has no option ${quote(wanted)}; ${list}`;
}

/**
 * Chooses in a native select. The page is told by `announce`.
 * @param {number} id @param {string[]} wanted
 * @returns {Promise<{obstacle: string} | {missing: string} | {chosen: {text: string, value: string}[]}>}
 */
async function chooseNative(id, wanted) {
  const el = /** @type {HTMLSelectElement} */ (elementOf(id));
  const aimed = await aim(id, true, false);
  if ("obstacle" in aimed) return aimed;
  if (!el.multiple && wanted.length !== 1)
    throw new Refusal("VALUE_REJECTED", `${mention(el)} takes exactly one option`);
  // Some load their options when they get the focus.
  el.focus();
  const all = [...el.options];
  const chosen = [];
  for (const one of wanted) {
    const ways = [
      all.filter((o) => tidy(o.label) === tidy(one)),
      all.filter((o) => o.value === one),
      all.filter((o) => likeness(o.label.replace(/^[\s|\-├└│─]+/, ""), one) < 2),
    ];
    const found = ways.find((options) => options.length) ?? [];
    if (!found.length)
      return {
        missing: noSuchOption(
          el,
          one,
          all.map((o) => tidy(o.label)),
        ),
      };
    if (new Set(found.map((o) => o.value)).size > 1) {
      throw new Refusal(
        "AMBIGUOUS_TARGET",
        `several options read ${quote(one)}; give one of their values: ${found.map((o) => quote(o.value)).join(", ")}`,
      );
    }
    if (found[0].matches(":disabled")) throw new Refusal("VALUE_REJECTED", `the option ${quote(one)} is disabled`);
    chosen.push(found[0]);
  }
  for (const option of all) option.selected = chosen.includes(option);
  return { chosen: chosen.map((option) => ({ text: tidy(option.label), value: option.value })) };
}

/** @param {number} id @param {{value: string}[]} chosen */
function readNative(id, chosen) {
  const values = chosen.map((option) => option.value);
  const el = /** @type {HTMLSelectElement | undefined} */ (known.get(id)?.element.deref());
  const now = [...(el?.selectedOptions ?? [])];
  if (now.length === new Set(values).size && now.every((option) => values.includes(option.value))) return;
  throw new Refusal(
    "VALUE_REJECTED",
    `the page changed the choice to ${quote(now.map((option) => tidy(option.label)).join(", "))}`,
  );
}

/** What has appeared or changed since a drop-down was clicked. @type {Set<Element>} */
const touched = new Set();
/** What the drop-down showed before. */
let shownBefore = "";

/** @param {MutationRecord[]} records */
function noteTouched(records) {
  for (const node of records.flatMap((record) => [record.target, ...record.addedNodes])) {
    if (node instanceof Element && touched.size < 2000) touched.add(node);
  }
}

/** Starts to watch for the drop-down's list, and says what kind of control it is. @param {number} id */
function beginChoice(id) {
  const el = elementOf(id);
  if (el instanceof HTMLSelectElement) return { native: true, open: false, searches: false };
  if (!changeListeners.has(noteTouched)) {
    touched.clear();
    shownBefore = shownValue(el);
  }
  changeListeners.add(noteTouched);
  const closed = el.getAttribute("aria-expanded") === "false";
  return { native: false, open: !closed && popupOf(el) !== null, searches: takesText(el) && !el.readOnly };
}

/** The visible list that belongs to a drop-down. @param {Element} el @returns {Element | null} */
function popupOf(el) {
  if (roleOf(el) === "listbox" || el.getAttribute("role") === "radiogroup") return el;
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  const list = root.getElementById(el.getAttribute("aria-controls") ?? el.getAttribute("aria-owns") ?? "");
  // A virtual list may point at an empty stand-in, which lies beside the rows that are drawn.
  if (list && isLaidOut(list))
    return (
      lineage(list)
        .slice(0, 3)
        .find((box) => isVisible(box) && !box.contains(el)) ?? null
    );
  if (list) return null;
  const floats = (/** @type {Element} */ box) =>
    box.matches("ul,ol,dl,[role=listbox],[role=menu]") || /absolute|fixed/.test(getComputedStyle(box).position);
  const near = [...touched].filter((box) => box !== document.body && box !== document.documentElement);
  const candidates = near.flatMap((box) => [
    box,
    ...(box.contains(el) && box.querySelectorAll("*").length > 500 ? [] : box.querySelectorAll("ul,ol,dl,div")),
  ]);
  const lists = candidates.filter((box) => box.isConnected && !box.contains(el) && isVisible(box) && floats(box));
  const own = boxOf(shellOf(el));
  const distance = (/** @type {Element} */ box) => {
    const { left, right, top, bottom } = boxOf(box);
    return Math.max(0, left - own.right, own.left - right) + Math.max(0, top - own.bottom, own.top - bottom);
  };
  return (
    lists.find(
      (box) => distance(box) < 60 && optionsIn(box).length > 0 && !(shellOf(el) !== el && shellOf(el).contains(box)),
    ) ?? null
  );
}

/** @param {Element} popup @returns {Element[]} */
function optionsIn(popup) {
  for (const selector of [OPTIONS, "[role=radio],[aria-selected]", "li,dd"]) {
    const found = [...popup.querySelectorAll(selector)].filter((el) => isVisible(el) && !el.querySelector(selector));
    if (found.length) return found;
  }
  const worded = (/** @type {Element} */ el) =>
    [...el.childNodes].some((node) => node instanceof Text && node.data.trim());
  return [...popup.querySelectorAll("*")].filter((el) => worded(el) && isVisible(el));
}

/** @param {Element} option */
function isChosen(option) {
  const stated = option.closest("[aria-selected]")?.getAttribute("aria-selected") ?? checkedOf(option)?.toString();
  const box = option.querySelector("input[type=checkbox],input[type=radio]");
  if (box) return checkedOf(box) === true;
  const marked = [option, option.parentElement].some((part) =>
    /(^|[-_ ])selected($| )/.test(part?.getAttribute("class") ?? ""),
  );
  return stated ? stated === "true" : marked;
}

/** Calls `visit` with each option, scrolling through a list that draws only some, until it returns true.
 * @param {Element} popup @param {(option: Element) => boolean} visit */
async function seekOption(popup, visit) {
  let found = optionsIn(popup).find(visit);
  const box = scrollerOf(optionsIn(popup)[0] ?? null, true);
  if (found || !box || !(popup.contains(box) || box.clientHeight < innerHeight * 0.8)) return found;
  for (let top = 0, steps = 0; !found && steps < 2000 && top < box.scrollHeight; top += box.clientHeight, steps++) {
    await scrollBox(box, top);
    found = optionsIn(popup).find(visit);
  }
  return found;
}

/**
 * Looks for an option in the open list.
 * @param {number} id @param {string} wanted
 * @returns {Promise<{option: Described, chosen: boolean} | {obstacle: string}>}
 */
async function findOption(id, wanted) {
  const el = elementOf(id);
  const popup = popupOf(el);
  if (!popup) return { obstacle: `${mention(el)} opened no list of options` };
  /** @type {Set<string>} */
  const offered = new Set();
  const matches = (/** @type {number} */ like) => (/** @type {Element} */ option) => {
    const text = textOf(option, 300);
    offered.add(text);
    return (
      likeness(text, wanted) <= like ||
      ["value", "data-value", "data-key"].some((key) => option.getAttribute(key) === wanted)
    );
  };
  const alike = optionsIn(popup).filter(matches(0));
  const byText = alike.filter((option) => textOf(option, 300) === tidy(wanted));
  const exact = byText.length ? byText : alike;
  if (exact.length > 1)
    throw new Refusal(
      "AMBIGUOUS_TARGET",
      `several options read ${quote(wanted)}; click one: ${exact.slice(0, 10).map(mention).join(", ")}`,
    );
  const option = exact[0] ?? (await seekOption(popup, matches(1)));
  if (!option) return { obstacle: noSuchOption(el, wanted, [...offered]) };
  if (isDisabled(option) || getComputedStyle(option).cursor === "not-allowed")
    throw new Refusal("VALUE_REJECTED", `the option ${quote(wanted)} is disabled`);
  return { option: { ...describe(option), name: textOf(option, 300) }, chosen: isChosen(option) };
}

/** An option that is chosen but not among `keep`, in a list that is still open. @param {number} id @param {string[]} keep */
async function surplusOption(id, keep) {
  const el = elementOf(id);
  const popup = el.getAttribute("aria-expanded") === "false" ? null : popupOf(el);
  if (!popup || !(el.hasAttribute("aria-expanded") || popup === el || popup.querySelector("[type=checkbox]")))
    return null;
  const option = await seekOption(popup, (one) => isChosen(one) && !keep.includes(textOf(one, 300)));
  return option ? describe(option) : null;
}

/** Leaves a drop-down, which closes its list. @param {number} id */
async function endChoice(id) {
  changeListeners.delete(noteTouched);
  const el = elementOf(id);
  if (el.getAttribute("aria-expanded") === "true") {
    el.dispatchEvent(new KeyboardEvent("keydown", { key: "Tab", code: "Tab", keyCode: 9, composed: true }));
    if (el instanceof HTMLElement) el.blur();
  }
  await quiet(200);
}

/** Why the drop-down does not show these options as chosen, if it does not. @param {number} id @param {string[]} texts */
function unchosen(id, texts) {
  const el = elementOf(id);
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  const list = roleOf(el) === "listbox" ? el : root.getElementById(el.getAttribute("aria-controls") ?? "");
  const marked = [...(list?.querySelectorAll(OPTIONS) ?? [])]
    .filter(isChosen)
    .map((option) => squash(option.textContent));
  const shown = list === el ? "" : shownValue(el);
  // Words that were there already count only if they are the option's own, and not a longer one's.
  const own = [shown, ...shown.split(/[\s,，、;；/×]+/)].map(squash).concat(marked);
  const missing = texts.find(
    (text) =>
      !own.includes(squash(text)) &&
      (shown === shownBefore || !shown || (likeness(shown, text) === 3 && likeness(text, shown) === 3)),
  );
  return missing === undefined ? null : `${mention(el)} shows ${quote(shown)} after ${quote(missing)} was clicked`;
}

/** The options of the native drop-down that a person has opened; with `choose`, it takes that one. @param {number | null} choose */
function openList(choose) {
  const el = focusedElement();
  if (!(el instanceof HTMLSelectElement && CSS.supports("selector(:open)") && el.matches(":open"))) return [];
  const offered = [...el.options].filter((option) => !option.matches(":disabled,[hidden]")).slice(0, 1000);
  if (choose === null || !offered[choose]) return offered.map((option) => clip(tidy(option.label), 100));
  // Leaving the field is what closes its list.
  el.blur();
  el.focus();
  offered[choose].selected = true;
  announce(el);
  return [];
}
