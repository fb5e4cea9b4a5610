// What an element is to a person: its role, name, value and state.

const FIELDS = "input:not([type=hidden]),select,textarea";
const CONTROLS = `${FIELDS},button,a[href],[role=button],[role=combobox],[role=textbox]`;
const USABLE_ROLES = new Set(
  (
    "button link textbox searchbox combobox listbox checkbox radio switch slider spinbutton option tab menuitem " +
    "menuitemcheckbox menuitemradio treeitem file canvas clickable draggable"
  ).split(" "),
);
/** Roles that are named by a label, never by their content. */
const LABELLED_ROLES = new Set("textbox searchbox combobox listbox slider spinbutton file canvas".split(" "));
const CHECKED_ROLES = new Set("checkbox radio switch menuitemcheckbox menuitemradio".split(" "));
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  number: "spinbutton",
  search: "searchbox",
  file: "file",
};
/** @type {Record<string, string>} */
const TAG_ROLES = {
  button: "button",
  summary: "button",
  textarea: "textbox",
  option: "option",
  canvas: "canvas",
  img: "img",
  table: "table",
  tr: "row",
  td: "cell",
  th: "columnheader",
  ul: "list",
  ol: "list",
  li: "listitem",
  form: "form",
  dialog: "dialog",
  nav: "navigation",
  main: "main",
  fieldset: "group",
  iframe: "frame",
  frame: "frame",
  h1: "heading",
  h2: "heading",
  h3: "heading",
  h4: "heading",
  h5: "heading",
  h6: "heading",
};
/** Elements with a mouse listener, as the driver hands them in. @type {WeakSet<Element>} */
const listening = new WeakSet();

/** @param {Element} el @returns {string} */
function roleOf(el) {
  const stated = el.getAttribute("role")?.trim().split(/\s/)[0].toLowerCase() ?? "";
  if (USABLE_ROLES.has(stated)) return stated;
  if (el instanceof HTMLInputElement) return INPUT_ROLES[el.type] ?? "textbox";
  if (el instanceof HTMLSelectElement) return el.multiple || el.size > 1 ? "listbox" : "combobox";
  if (el.matches("a[href],area[href]")) return "link";
  if (el instanceof HTMLElement && el.isContentEditable && !el.parentElement?.isContentEditable) return "textbox";
  const own =
    (/^[a-z]{1,20}$/.test(stated) && stated) ||
    (Object.hasOwn(TAG_ROLES, el.localName) ? TAG_ROLES[el.localName] : "generic");
  if (USABLE_ROLES.has(own) || own === "row" || !invitesClick(el)) return own;
  return el.getAttribute("draggable") === "true" ? "draggable" : "clickable";
}

/** Whether an element with no role of its own is used like a button. @param {Element} el */
function invitesClick(el) {
  if (el.matches("html,body,form,table,tbody,iframe,frame") || (el instanceof HTMLLabelElement && el.control))
    return false;
  if (!hasHandler(el) && el.getAttribute("draggable") !== "true") return false;
  // A listener on a container serves the things inside it.
  const inner = el.querySelectorAll("*");
  if (inner.length > 30 || el.textContent.length > 600 || el.querySelector(`${CONTROLS},iframe`)) return false;
  // But a row that shows a hand and has a listener is used itself, beside the icons in it.
  const own = listening.has(el) && getComputedStyle(el).cursor === "pointer";
  return ![...inner].some(
    (child) =>
      USABLE_ROLES.has(child.getAttribute("role") ?? "") || (!own && (listening.has(child) || isHandle(child))),
  );
}

/** An empty thing that takes the focus, such as a slider's handle. @param {Element} el */
const isHandle = (el) => el.getAttribute("tabindex") === "0" && !el.hasChildNodes();

/** @param {Element} el */
function hasHandler(el) {
  if (listening.has(el) || el.hasAttribute("onclick") || isHandle(el)) return true;
  const style = getComputedStyle(el);
  if (style.cursor !== "pointer") return false;
  const parent = parentOf(el);
  const isIcon = !el.hasChildNodes() && style.content.startsWith("url");
  return !parent || isIcon || getComputedStyle(parent).cursor !== "pointer";
}

/** @param {Element} el */
const isUsable = (el) => USABLE_ROLES.has(roleOf(el));

/** The usable element that `el` is a part of, or `el`. @param {Element} el */
const usableAround = (el) => lineage(el).slice(0, 6).find(isUsable) ?? el;

/** @param {Element} el @returns {HTMLLabelElement[]} */
function labelsOf(el) {
  const labels = el.matches(`${FIELDS},button`) ? /** @type {HTMLInputElement} */ (el).labels : null;
  return [...(labels ?? [])];
}

/** A label less its colon and its "required" star. @param {string} text */
const bare = (text) => text.replace(/^[*＊\s]+|[*＊:：\s]+$/g, "");

/** The name that the page ties to the element. @param {Element} el */
function statedName(el) {
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  const ids = el.isConnected ? (el.getAttribute("aria-labelledby")?.split(/\s+/) ?? []) : [];
  const named = ids.map((id) => root.getElementById(id)).map((label) => (label && label !== el ? textOf(label) : ""));
  return bare(
    tidy(named.join(" ")) ||
      tidy(el.getAttribute("aria-label")) ||
      tidy(
        labelsOf(el)
          .map((label) => textOf(label))
          .join(" "),
      ),
  );
}

/** The words next to a field that has no label: before it, or after a check box. @param {Element} el */
function nameBeside(el) {
  /** @param {Node} from @param {"nextSibling" | "previousSibling"} way @returns {string | null} null at another control */
  const words = (from, way) => {
    for (let node = from[way]; node; node = node[way]) {
      if (node instanceof Element && (UNDRAWN.has(node.localName) || !isLaidOut(node))) continue;
      if (
        node instanceof Element &&
        (node.matches(`${CONTROLS},h1,h2,h3,tr`) || node.querySelector(`${FIELDS},button`))
      )
        return null;
      const text = bare(node instanceof Element ? textOf(node, 80) : node instanceof Text ? tidy(node.data) : "");
      if (/[\p{L}\p{N}]/u.test(text)) return text.length <= 60 ? text : null;
    }
    return "";
  };
  const ticked = CHECKED_ROLES.has(roleOf(el));
  for (const part of lineage(shellOf(el)).slice(0, 5)) {
    const found = (ticked && words(part, "nextSibling")) || words(part, "previousSibling");
    if (found !== "") return found ?? "";
  }
  return "";
}

/** Everything that a person might call a field, the best first. @param {Element} el */
function labelsFor(el) {
  const hints = ["placeholder", "aria-placeholder", "title"].map((key) => tidy(el.getAttribute(key)));
  return [statedName(el) || nameBeside(el), ...hints].filter(Boolean);
}

/** @param {Element} el @param {string} role @returns {string} */
function nameOf(el, role = roleOf(el)) {
  if (el instanceof HTMLInputElement && role === "button") {
    return clip(
      tidy(el.getAttribute("aria-label")) || tidy(el.value) || tidy(el.alt) || tidy(el.title) || el.type,
      120,
    );
  }
  if (role === "canvas") return clip(statedName(el) || tidy(el.getAttribute("title")), 120);
  if (LABELLED_ROLES.has(role) || el.matches(FIELDS)) return clip(labelsFor(el)[0] ?? "", 120);
  const caption =
    el instanceof HTMLTableElement ? el.caption : el instanceof HTMLFieldSetElement ? el.querySelector("legend") : null;
  const name = statedName(el) || textOf(caption ?? el, 120) || pictureName(el);
  return clip(name || (CHECKED_ROLES.has(role) ? nameBeside(el) : ""), 120);
}

/** The name of something that shows no text. @param {Element} el */
function pictureName(el) {
  const inner = el.querySelector("[alt],[aria-label],[title],title");
  const names = [el, inner].flatMap((part) => ["alt", "aria-label", "title"].map((key) => part?.getAttribute(key)));
  return tidy(names.find(Boolean) ?? (inner?.localName === "title" ? inner.textContent : ""));
}

/** The box that is drawn as the field. Component libraries put a bare input inside it. @param {Element} el */
function shellOf(el) {
  if (!(el instanceof HTMLInputElement) || !/^(text|search)$/.test(el.type) || !el.hasAttribute("role")) return el;
  for (const box of lineage(el).slice(0, 6)) {
    if (box.querySelectorAll(FIELDS).length > 1 || box.querySelector("label") || box === document.body) break;
    const style = getComputedStyle(box);
    if (parseFloat(style.borderBottomWidth) > 0 || style.boxShadow !== "none") return box;
  }
  return el;
}

/** What a person aims at to use `el`: itself, its drawn box, or the label that stands in for it. @param {Element} el */
function faceOf(el) {
  if (!el.matches("input[type=checkbox],input[type=radio],input[type=file]")) return shellOf(el);
  const box = el.getBoundingClientRect();
  const shown = isVisible(el) && box.width > 2 && box.height > 2 && box.right + scrollX > 0 && box.bottom + scrollY > 0;
  const wrapper = el.parentElement?.querySelectorAll(FIELDS).length === 1 && isLaidOut(el) ? [el.parentElement] : [];
  const stands = [...labelsOf(el), ...(el.hasAttribute("role") ? wrapper : [])];
  return (shown && takesPointer(el) ? null : stands.find(isVisible)) ?? el;
}

/** @param {Element} el */
function takesPointer(el) {
  const style = getComputedStyle(el);
  return style.pointerEvents !== "none" && style.clip === "auto" && style.clipPath === "none";
}

/** @param {Element} el */
const isShown = (el) => isVisible(faceOf(el));

/** @param {Element} el */
const isDisabled = (el) =>
  lineage(el).some((part) => part.matches(":disabled:not(fieldset),[aria-disabled=true],[inert]"));

/** Whether it is ticked; null when it does not say. @param {Element} el @returns {boolean | "mixed" | null} */
function checkedOf(el) {
  // A drawn switch keeps its state in ARIA, and leaves its input alone.
  const drawn = el.matches("[role=switch][aria-checked]");
  if (el instanceof HTMLInputElement && /checkbox|radio/.test(el.type) && !drawn)
    return el.indeterminate ? "mixed" : el.checked;
  const stated = el.getAttribute("aria-checked") ?? el.getAttribute("aria-pressed");
  return stated === null ? null : stated === "mixed" ? stated : stated === "true";
}

/** What a field shows, secret or not. @param {Element} el @returns {string} */
function rawValue(el) {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => tidy(option.label)).join(", ");
  if (el instanceof HTMLInputElement && el.type === "file")
    return [...(el.files ?? [])].map((file) => file.name).join(", ");
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return el.value;
  if (el instanceof HTMLElement && el.isContentEditable) return el.innerText.replace(/\n$/, "").replace(/\u00a0/g, " ");
  return (
    el.getAttribute("aria-valuetext") ??
    el.getAttribute("aria-valuenow") ??
    (roleOf(el) === "listbox" ? "" : textOf(el, 300))
  );
}

/** Whether the words in a drawn field only invite a choice: they are marked so, and are faint. @param {Element} el */
function showsPlaceholder(el) {
  const hint = shellOf(el).querySelector("[class*=placeholder]");
  const [red, , , alpha = 1] = hint ? (getComputedStyle(hint).color.match(/[\d.]+/g) ?? []).map(Number) : [];
  return (alpha < 0.5 || (red > 130 && red < 200)) && !isDisabled(el);
}

/** What may be said of a field's content. @param {Element} el */
function shownValue(el) {
  const value = rawValue(el) || (shellOf(el) === el || showsPlaceholder(el) ? "" : textOf(shellOf(el), 300));
  return value && isSecret(el) ? "••••" : value;
}

/** Page text in quotes. Something that looks like a ref is defused. @param {string} text */
const quote = (text) => JSON.stringify(defuse(text));

/** @param {string} text */
const defuse = (text) => text.replace(/\[(\d+)\](?= [a-z|])/g, "［$1］");

/** The words that follow a control's name in a snapshot. @param {Element} el @param {string} role @param {string} name */
function stateOf(el, role, name) {
  const words = [];
  if (el instanceof HTMLInputElement && role === "textbox" && el.type !== "text") words.push(`type=${el.type}`);
  const value = LABELLED_ROLES.has(role) && role !== "canvas" ? shownValue(el) : "";
  const placeholder = tidy(el.getAttribute("placeholder")) || (shellOf(el) === el ? "" : textOf(shellOf(el), 80));
  if (value) words.push(`value=${quote(clip(value, 500))}`);
  else if (placeholder && placeholder !== name) words.push(`placeholder=${quote(clip(placeholder, 80))}`);
  if (el instanceof HTMLSelectElement) {
    const more = el.length > 20 ? `, ${el.length - 20} more` : "";
    words.push(
      `options=(${[...el.options]
        .slice(0, 20)
        .map((option) => quote(tidy(option.label)))
        .join(", ")}${more})`,
    );
  }
  const checked = checkedOf(el);
  if (checked !== null) words.push(checked === "mixed" ? checked : checked ? "checked" : "unchecked");
  const open =
    el.localName === "summary" ? String(el.parentElement?.hasAttribute("open")) : el.getAttribute("aria-expanded");
  if (open === "true" || (open === "false" && role !== "combobox"))
    words.push(open === "true" ? "expanded" : "collapsed");
  if (el.matches("[aria-selected=true]")) words.push("selected");
  if (el.matches("[aria-current]:not([aria-current=false])")) words.push("current");
  if (el.matches("[required],[aria-required=true]")) words.push("required");
  if (el.matches("[aria-invalid=true],:user-invalid")) words.push("invalid");
  if (role !== "combobox" && el.matches("[readonly],[aria-readonly=true]")) words.push("readonly");
  if (isDisabled(el)) words.push("disabled");
  // A control with no words can be told from its neighbours only by what its author called it.
  const neighbours = [el.previousElementSibling, el.nextElementSibling];
  const ownClasses = () =>
    [...el.classList].filter((one) => !neighbours.some((other) => other?.classList.contains(one))).join(" ");
  const hint = name
    ? ""
    : tidy(el.getAttribute("id") || el.getAttribute("name") || ownClasses() || el.getAttribute("class"));
  if (hint) words.push(`hint=${quote(clip(hint, 40))}`);
  return words;
}
