// Reads the page as lines, a piece at a time: the snapshot, and plain text.

/** @typedef {string | Element} Piece a line, or the element of a frame whose content belongs here */
/** @typedef {{plain: boolean, skip: Set<Element>, line: string}} Reading */

/** The reading that a cursor continues. @type {{pieces: Generator<Piece>, find: string | null} | null} */
let reader = null;

/** @param {Element} el @param {string} role */
function controlLine(el, role) {
  const name = nameOf(el, role);
  return [mark(idOf(el, role, name)), role, ...(name ? [quote(name)] : []), ...stateOf(el, role, name)].join(" ");
}

/** @param {Reading} reading @returns {Generator<Piece>} */
function* endLine(reading) {
  const line = reading.line.replace(/ +/g, " ").trim();
  reading.line = "";
  if (line && line !== "#") yield line;
}

/** @param {Element} el @param {Reading} reading @param {CSSStyleDeclaration} style @param {boolean} mute its text is already in a name @returns {Generator<Piece>} */
function* readChildren(el, reading, style, mute) {
  const drawn = !mute && style.visibility === "visible" && !(el instanceof HTMLDetailsElement && !el.open);
  for (const node of childrenOf(el)) {
    if (!node.isConnected)
      throw new Refusal("STALE_REF", "the page has changed since this cursor was given; read it again from the start");
    if (node instanceof Element) yield* readElement(node, reading, mute);
    if (!(node instanceof Text) || !drawn) continue;
    const text = node.data.replace(/(?![\n\t])\p{Cc}/gu, "");
    const lines = style.whiteSpace.startsWith("pre") ? text.split("\n") : [text.replace(/[\n\t]/g, " ")];
    for (const [at, line] of lines.entries()) {
      if (at) yield* endLine(reading);
      reading.line += reading.plain ? line : defuse(line);
    }
  }
}

/** @param {Element} el @param {Reading} reading @param {boolean} mute @returns {Generator<Piece>} */
function* readElement(el, reading, mute) {
  if (UNDRAWN.has(el.localName) || reading.skip.has(el) || el.matches("title,desc,defs")) return;
  const style = getComputedStyle(el);
  const field = el.matches(FIELDS);
  if (field ? !isShown(el) : !el.checkVisibility() && style.display !== "contents" && !el.matches("map,area")) return;
  if (
    !field &&
    style.overflow === "hidden" &&
    !el.clientHeight &&
    !style.display.startsWith("inline") &&
    el !== document.body &&
    el !== document.documentElement
  )
    return;
  if (el.matches("iframe,frame")) {
    yield* endLine(reading);
    if (isVisible(el)) yield el;
    return;
  }
  const role = reading.plain ? "" : roleOf(el);
  if (USABLE_ROLES.has(role) && isShown(el)) {
    yield* endLine(reading);
    yield controlLine(el, role);
    // Its text is in its name, unless that was cut or stated otherwise; controls inside it still get their lines.
    const told = LABELLED_ROLES.has(role)
      ? role !== "listbox"
      : squash(nameOf(el, role)).includes(squash(textOf(el, 200)));
    const holdsControls =
      el.querySelector(`${CONTROLS},[role]`) ||
      (role === "clickable" && [...el.querySelectorAll("*")].some(hasHandler));
    if (!field && (!told || holdsControls)) yield* readChildren(el, reading, style, told);
    return yield* endLine(reading);
  }
  if (field) {
    if (reading.plain && !CHECKED_ROLES.has(roleOf(el)))
      reading.line += ` ${tidy(roleOf(el) === "button" ? nameOf(el) : rawValue(el) && shownValue(el))} `;
    return;
  }
  if (!reading.plain && el.matches("img[alt]:not([alt=''])") && !mute)
    reading.line += ` (image: ${defuse(tidy(el.getAttribute("alt")))}) `;
  if (!reading.plain && el.matches("embed,object,video"))
    reading.line += ` (${el.localName}: its content cannot be read) `;
  const block = el.localName === "br" || !/^(inline|contents|ruby)/.test(style.display);
  if (block) yield* endLine(reading);
  if (el.matches("tr,[role=row]") && !el.querySelector("table,iframe,[role=row]")) return yield* readRow(el, reading);
  if (role === "heading") reading.line += "# ";
  const named =
    !reading.plain &&
    el instanceof HTMLLabelElement &&
    el.control !== null &&
    isShown(el.control) &&
    nameOf(el.control) === bare(textOf(el));
  const input = reading.plain || el.childElementCount > 6 ? null : el.querySelector("input[role]");
  yield* readChildren(el, reading, style, mute || named || (input !== null && shellOf(input) === el));
  if (block) yield* endLine(reading);
  else if (style.display !== "inline" && style.display !== "contents") reading.line += " ";
}

/** @param {Element} row @param {Reading} reading @returns {Generator<Piece>} */
function* readRow(row, reading) {
  const cells = [];
  for (let cell = row.firstElementChild; cell; cell = cell.nextElementSibling) {
    if (!isLaidOut(cell)) continue;
    const only = cell.firstChild;
    if (only instanceof Text && !only.nextSibling && !listening.has(cell) && !cell.hasAttribute("onclick")) {
      cells.push(reading.plain ? tidy(only.data) : defuse(tidy(only.data)));
      continue;
    }
    const inner = { ...reading, line: "" };
    cells.push(
      [...readElement(cell, inner, false), ...endLine(inner)].filter((piece) => typeof piece === "string").join(" "),
    );
  }
  if (!cells.some(Boolean)) return;
  if (reading.plain) yield cells.join("\t");
  else yield `${hasHandler(row) ? `${mark(idOf(row))} ` : ""}| ${cells.join(" | ")} |`;
}

/** Short texts that the page marks as errors or alerts. */
function alarms() {
  const marked = everywhere(
    "[role=alert],[aria-live=assertive],[class*=error i]:not(td,th,tr),[class*=invalid-feedback]",
  );
  const shown = marked
    .slice(0, 200)
    .filter((el) => isVisible(el) && !el.querySelector(FIELDS) && !el.matches(CONTROLS) && el.textContent.length < 400);
  return [...new Set(shown.map((el) => textOf(el)).filter(Boolean))].slice(0, 5);
}

/** @param {Element | null} scope @param {boolean} plain @returns {Generator<Piece>} */
function* readAll(scope, plain) {
  /** @type {Reading} */
  const reading = { plain, skip: new Set(), line: "" };
  if (!scope && !plain) {
    for (const modal of modals().reverse()) {
      yield `dialog${statedName(modal) ? ` ${quote(statedName(modal))}` : ""}:`;
      yield* readElement(modal, reading, false);
      yield* endLine(reading);
      yield "end of dialog";
      reading.skip.add(modal);
    }
    for (const text of alarms()) yield `alert: ${defuse(text)}`;
  }
  const root = scope ?? document.documentElement;
  if (root) yield* readElement(root, reading, false);
  yield* endLine(reading);
}

/** @param {number | null} id @param {boolean} plain @param {string | null} find @param {number} most */
function beginReading(id, plain, find, most) {
  const scope = id === null ? null : elementOf(id);
  if (scope && !isShown(scope)) throw new Refusal("ELEMENT_NOT_FOUND", `${mention(scope)} is hidden`);
  reader = { pieces: readAll(scope, plain), find: find && squash(find) };
  return readOn(most);
}

/** Reads on until about `most` characters, a frame or the end. @param {number} most */
function readOn(most) {
  if (!reader)
    throw new Refusal("STALE_REF", "the page has changed since this cursor was given; read it again from the start");
  const page = pageState();
  let text = "";
  while (text.length < most) {
    const { value, done } = reader.pieces.next();
    if (done) return { text, page, done: true };
    if (typeof value !== "string") return { text, page, done: false, frame: idOf(value) };
    if (!reader.find || squash(value).includes(reader.find)) text += `${value}\n`;
  }
  return { text, page, done: false };
}

/** The usable things in view with their boxes, for labelling a screenshot. @param {boolean} wholePage */
function labelSpots(wholePage) {
  const inView = (/** @type {Element} */ el) => pointsOn(faceOf(el)).some(({ x, y }) => reaches(el, elementAt(x, y)));
  const usable = everywhere("*").filter((el) => isUsable(el) && isShown(el) && (wholePage || inView(el)));
  return usable.slice(0, 1000).map((el) => ({ id: idOf(el), box: boxOf(faceOf(el)).toJSON() }));
}

/** @type {HTMLElement | null} */
let overlay = null;

/** Draws boxes over the page, or takes them away. @param {{label: string, box: DOMRect}[]} marks */
function drawMarks(marks) {
  overlay?.remove();
  overlay = marks.length ? document.createElement("div") : null;
  if (!overlay) return;
  overlay.style.cssText = "all:initial;position:absolute;left:0;top:0;overflow:visible;pointer-events:none";
  const root = overlay.attachShadow({ mode: "closed" });
  for (const { label, box } of marks) {
    const frame = root.appendChild(document.createElement("div"));
    frame.style.cssText = `position:absolute;outline:2px solid #e11d48;left:${box.x + scrollX}px;top:${box.y + scrollY}px;width:${box.width}px;height:${box.height}px`;
    const tag = frame.appendChild(document.createElement("span"));
    tag.style.cssText = `position:absolute;left:-2px;top:${box.y < 14 ? 0 : -14}px;background:#e11d48;color:#fff;font:bold 12px/14px sans-serif;white-space:pre`;
    tag.textContent = label && ` ${label} `;
  }
  // The top layer lies above modal dialogs too.
  overlay.popover = "manual";
  document.documentElement.append(overlay);
  overlay.showPopover();
}
