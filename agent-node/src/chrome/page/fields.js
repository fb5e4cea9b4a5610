// Typing into fields, and reading them back.

/** Inputs that take a whole value at once, each with an example. @type {Record<string, string>} */
const PICKED_TYPES = {
  date: "2026-01-31",
  time: "13:45",
  "datetime-local": "2026-01-31T13:45",
  month: "2026-01",
  week: "2026-W05",
  color: "#ff8800",
  range: "a number between its ends",
};

/** The control that an element stands for: itself, its label's, or the only one inside it. @param {number} id @param {string} selector */
function controlOf(id, selector) {
  const el = elementOf(id);
  if (el.matches(selector)) return describe(el);
  const inner = [...(shadowOf(el) ?? el).querySelectorAll(selector)];
  const shown = inner.filter(isShown);
  const only = [shown, inner].find((found) => found.length === 1)?.[0];
  const labelled = el.closest("label")?.control;
  const shelled = [...(el.parentElement?.parentElement?.querySelectorAll(selector) ?? [])].find((field) =>
    shellOf(field).contains(el),
  );
  return describe([labelled, only, el.closest(selector), shelled].find((found) => found?.matches(selector)) ?? el);
}

/** @param {Element} el @returns {el is HTMLInputElement | HTMLTextAreaElement} */
function takesText(el) {
  return (
    el instanceof HTMLTextAreaElement ||
    (el instanceof HTMLInputElement && !/^(button|checkbox|radio|file)$/.test(INPUT_ROLES[el.type] ?? ""))
  );
}

/**
 * Makes the field ready for typing, or sets it if it cannot be typed into.
 * @param {number} id @param {string} text @param {boolean} secret
 * @returns {Promise<{obstacle: string} | {type: boolean}>}
 */
async function beginFill(id, text, secret) {
  const el = unchangedElement(id);
  if (!takesText(el) && !(el instanceof HTMLElement && el.isContentEditable)) {
    const instead =
      el instanceof HTMLSelectElement || roleOf(el) === "combobox"
        ? "select"
        : CHECKED_ROLES.has(roleOf(el))
          ? "check"
          : roleOf(el) === "file"
            ? "upload"
            : "click";
    throw new Refusal("NOT_ACTIONABLE", `${mention(el)} takes no text; use ${instead}`);
  }
  if (el.matches("[readonly],[aria-readonly=true]") && !isDisabled(el) && isShown(el)) {
    // Some login forms are read-only until they have the focus, to keep password managers out.
    el.focus();
    if (el.matches("[readonly],[aria-readonly=true]")) return { obstacle: "it is read-only" };
  }
  const aimed = await aim(id, true, false);
  if ("obstacle" in aimed) return aimed;
  if (secret) passwordFields.add(el);
  listen();
  el.focus();
  if (el instanceof HTMLInputElement && Object.hasOwn(PICKED_TYPES, el.type)) {
    const trial = /** @type {HTMLInputElement} */ (el.cloneNode());
    trial.value = text;
    if (!keeps(text, trial.value)) {
      throw new Refusal(
        "VALUE_REJECTED",
        `${mention(el)} is a ${el.type} field, and takes a value such as ${PICKED_TYPES[el.type]}; it was left as it was`,
      );
    }
    el.value = text;
    announce(el);
    return { type: false };
  }
  // A page may answer the focus by redrawing the field, or by moving its caret.
  await Promise.resolve();
  if (!lineage(el).includes(focusedElement() ?? document.head)) return { obstacle: "it does not take the focus" };
  if (takesText(el)) el.select();
  else getSelection()?.selectAllChildren(el);
  typingInto = el;
  keyHint(el, "keydown");
  return { type: true };
}

/** Widgets that suggest as one types listen for keys. An input method sends them this one. @param {Element} el @param {string} type */
function keyHint(el, type) {
  el.dispatchEvent(new KeyboardEvent(type, { key: "Unidentified", keyCode: 229, bubbles: true, composed: true }));
}

/** @param {Element} el */
function announce(el) {
  el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  el.dispatchEvent(new Event("change", { bubbles: true }));
}

/** The next field in the same drawn box, as in a date range. Leaving the box halfway would drop the first half. @param {Element} el */
function otherHalf(el) {
  for (const box of lineage(el).slice(1, 4)) {
    const fields = [...box.querySelectorAll(FIELDS)];
    if (fields.length < 2) continue;
    const style = getComputedStyle(box);
    const drawn = parseFloat(style.borderBottomWidth) > 0 || style.boxShadow !== "none";
    const bareInput = parseFloat(getComputedStyle(el).borderBottomWidth) === 0;
    return drawn && bareInput && fields.length === 2 && fields[0] === el && takesText(fields[1]) ? fields[1] : null;
  }
  return null;
}

/** Ends the typing, and leaves the field as Tab would, so that the page's own checks run. @param {number} id @param {boolean} commit @param {string} typed
 * @returns {Promise<object>} with `early`, what it held before it was left, in case the page then moves on */
async function endFill(id, commit, typed) {
  typingInto = null;
  const el = /** @type {HTMLElement} */ (elementOf(id));
  keyHint(el, "keyup");
  const early = !isSecret(el) && keeps(typed, rawValue(el)) ? rawValue(el) : null;
  const suggests =
    el.matches("[list],[aria-autocomplete=list],[aria-autocomplete=both]") ||
    (el.matches("[autocomplete=off]") && /autocomplete|typeahead/i.test(el.className));
  if (commit && !suggests) {
    await Promise.resolve();
    const half = firstHalf?.again ? null : otherHalf(el);
    if (half) firstHalf = { el, half, typed, again: false };
    if (half) half.focus();
    else el.blur();
    lastFilled = new WeakRef(el);
  }
  await quiet(200);
  try {
    return { early, held: commit ? readBack(id, typed) : null, page: pageState() };
  } catch {
    // A request may yet put it right, so the driver asks again once the page has settled.
    return { early, held: null, page: pageState() };
  }
}

/** The start of a range that has been typed, while its end has not.
 * @type {{el: Element, half: Element, typed: string, again: boolean} | null} */
let firstHalf = null;

/** A picker drops a new start that lies after the old end. Once the end is typed, this says what to type again. @param {number} id */
function droppedHalf(id) {
  if (!firstHalf || firstHalf.half !== known.get(id)?.element.deref()) return null;
  firstHalf.again = !firstHalf.again && firstHalf.el.isConnected && !keeps(firstHalf.typed, rawValue(firstHalf.el));
  const dropped = firstHalf.again ? { field: describe(firstHalf.el), typed: firstHalf.typed } : null;
  if (!dropped) firstHalf = null;
  return dropped;
}

/** A warning if the page has taken back the start of a range whose end was never typed. */
function abandonedHalf() {
  if (!firstHalf || firstHalf.again || [firstHalf.el, firstHalf.half].some((el) => el === focusedElement())) return [];
  const { el, typed } = firstHalf;
  firstHalf = null;
  return el.isConnected && !keeps(typed, rawValue(el))
    ? [`${mention(el)} has lost what was typed: fill both ends of the range`]
    : [];
}

/** The field that `fill` left. A key with no target goes back to it. @type {WeakRef<Element> | null} */
let lastFilled = null;

/** The element that a key would go to. */
function keyTarget() {
  const el = focusedElement();
  const left = lastFilled?.deref();
  return describe(
    el && el !== document.body ? el : left?.isConnected && isShown(left) ? left : (el ?? document.documentElement),
  );
}

/** Gives an element the focus for a key. @param {number} id */
function takeFocus(id) {
  const el = /** @type {HTMLElement} */ (unchangedElement(id));
  const has = () => lineage(focusedElement()).includes(el);
  if (!has()) el.focus();
  const whole = el === document.body || el === document.documentElement;
  if (whole) window.focus();
  if (!whole && !has())
    throw new Refusal("NOT_ACTIONABLE", `${mention(el)} does not take the focus; click it, then press with no target`);
  lastFilled = null;
}

/** The field, or the one that a redrawn form has put in its place. @param {Element | undefined} el @param {string} name */
function successorOf(el, name) {
  if (!el || el.isConnected) return el;
  const same = (/** @type {Element} */ other) =>
    ["id", "name"].every((key) => other.getAttribute(key) === el.getAttribute(key)) && nameOf(other) === name;
  const twins = everywhere(CSS.escape(el.localName)).filter(same);
  if (twins.length === 1 && passwordFields.has(el)) passwordFields.add(twins[0]);
  return twins.length === 1 ? twins[0] : undefined;
}

/** What the field holds now, unless it is a secret. @param {number} id @param {string} typed */
function readBack(id, typed) {
  const el = successorOf(known.get(id)?.element.deref(), known.get(id)?.name ?? "");
  if (!el) throw new Refusal("STALE_REF", "the field was removed before it could be read back");
  const held = rawValue(el);
  const secret = isSecret(el);
  if (secret && isPassword(el) ? held === typed : keeps(typed, held))
    return { value: secret ? null : held, dropped: droppedHalf(id) };
  const holds = secret
    ? "does not hold what was typed"
    : `holds ${JSON.stringify(clip(held, 500))}, not what was typed`;
  const most =
    takesText(el) && el.maxLength >= 0 && typed.length > el.maxLength ? `; it takes ${el.maxLength} characters` : "";
  throw new Refusal("VALUE_REJECTED", `${mention(el)} ${holds}${most}`);
}

/** Whether `held` is `typed`, at most formatted. @param {string} typed @param {string} held */
function keeps(typed, held) {
  const [a, b] = [typed, held].map((text) => text.normalize("NFKC").toLowerCase().trim());
  const lines = (/** @type {string} */ text) => text.split(/\s*\n\s*/).length;
  if (lines(b) < lines(a) && /\S\n+\S/.test(a) && !/\s/.test(b)) return false;
  if (squash(a) === squash(b)) return true;
  // A unit after a number, or midnight after a date, adds nothing.
  if (
    /\d$/.test(a) &&
    b.startsWith(a) &&
    /^(\s*[\p{Script=Han}a-z%]{1,3}|[ t]00:00(:00)?)$/u.test(b.slice(a.length)) &&
    !/[万千百亿km]$/.test(b)
  )
    return true;
  const amount = (/** @type {string} */ text) => {
    const [, sign, whole, part] = /^(-?)(\d+)(?:\.(\d*))?$/.exec(text.replace(/[\s,\p{Sc}%元]/gu, "")) ?? [];
    return whole && `${sign}${whole.replace(/^0+(?=\d)/, "")}.${(part ?? "").replace(/0+$/, "")}`;
  };
  const zeroLed = /^0\d/.test(a) && !b.startsWith("0");
  if (amount(a) && amount(b)) return amount(a) === amount(b) && !zeroLed && !/^-?\d+,\d{1,2}$/.test(a);
  if (amount(a) && /^-|\./.test(a)) return false;
  const groups = (/** @type {string} */ text) => text.match(/\d+/g)?.map(Number).join();
  const dated = /^\d+([-/.:年月 t]\d+)+日?$/;
  if (dated.test(a) && dated.test(b) && groups(a) === groups(b)) return true;
  // A mask adds separators; only in a long run of digits may it also take them away.
  const letters = (/** @type {string} */ text) => text.replace(/[\s\-()/._+]/g, "");
  if (letters(a) !== letters(b) || !letters(a)) return false;
  return (
    (/^\d{7,}$/.test(letters(a)) && !/\.|^\(.*\)$/.test(a)) ||
    [...squash(a)].reduce((from, c) => (from < 0 ? from : b.indexOf(c, from) + 1 || -1), 0) >= 0
  );
}
