// What using an element could set off, for the policy's confirm rules.

/** The names of what a click or Enter on the element could activate, and what its form would send. @param {number} id */
function reachOf(id) {
  const el = unchangedElement(id);
  const line = lineage(el);
  const activated = [
    ...line.filter(isUsable),
    ...line.flatMap((part) => (part instanceof HTMLLabelElement && part.control ? [part.control] : [])),
  ];
  const inner = isUsable(el) ? [] : [...el.querySelectorAll("*")].slice(0, 5000).filter(isUsable);
  const wordings = (/** @type {Element} */ part) => [
    nameOf(part),
    isUsable(part) && !LABELLED_ROLES.has(roleOf(part)) ? textOf(part, 600) : "",
  ];
  const owner = /** @type {HTMLInputElement} */ (el).form;
  const form =
    (owner instanceof HTMLFormElement
      ? owner
      : line.find((part) => part.matches("form,dialog,[role=form],[role=dialog]"))) ?? null;
  const members = everywhere("input,select,textarea,button,[role=button],[contenteditable]").filter((part) => {
    return !form || /** @type {HTMLInputElement} */ (part).form === form || lineage(part).includes(form);
  });
  const buttons = members.filter((part) => roleOf(part) === "button");
  const submit = buttons.find(
    (part) => /^(submit|image)$/.test(/** @type {HTMLInputElement} */ (part).type) && form instanceof HTMLFormElement,
  );
  // With no submit button, a script decides what Enter does: any button near the field may be meant.
  const near = line.find((part) => buttons.some((button) => part.contains(button)));
  const entered = !el.matches(FIELDS) ? [] : submit ? [submit] : buttons.filter((button) => near?.contains(button));
  const fields = members.filter((part) => roleOf(part) !== "button");
  const state = (/** @type {Element} */ part) =>
    checkedOf(part) === null ? shownValue(part) : String(checkedOf(part));
  return {
    clicks: [el, ...activated, ...inner].flatMap(wordings).filter(Boolean),
    submits: entered.flatMap(wordings).filter(Boolean),
    form: fields
      .filter(isShown)
      .slice(0, 40)
      .map((part) => [nameOf(part) || tidy(part.getAttribute("name")), clip(state(part), 200)]),
    digest: digestOf(
      [
        location.href,
        el.getAttribute("href"),
        el.getAttribute("formaction"),
        form?.getAttribute("action"),
        form ? textOf(form, 20000) : "",
        ...fields.map(
          (part) => `${part instanceof HTMLSelectElement ? part.value : rawValue(part)} ${checkedOf(part)}`,
        ),
      ].join("\n"),
    ),
  };
}

/** A 64-bit checksum, to tell whether text has changed. `crypto.subtle` is missing on plain http pages. @param {string} text */
function digestOf(text) {
  let [a, b] = [0x811c9dc5, text.length];
  for (let at = 0; at < text.length; at++) {
    a = Math.imul(a ^ text.charCodeAt(at), 0x01000193);
    b = Math.imul((b << 5) ^ (b >>> 27) ^ text.charCodeAt(at), 0x9e3779b1);
  }
  return `${(a >>> 0).toString(16)}-${(b >>> 0).toString(16)}`;
}
