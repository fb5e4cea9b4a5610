// Which fields hold secrets. Their values stay in the browser.

/** @type {WeakSet<Element>} */
const passwordFields = new WeakSet();
const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(number|csc)/i;
const SECRET_WORDS =
  /passw(or)?d|\bpwd\b|\bpin\b|\bt?otp\b|\b[2m]fa\b|\bcv[vc]2?\b|card.?(number|num|no\b)|(sms|verif\w*|security|one.time|auth\w*).?code|密码|口令|(短信|手机|动态|邮箱)(验证|校验)?码|卡号/i;

/** Whether the field is or was a password field, or takes a one-time code or a card number. @param {Element} el */
function isSecret(el) {
  if (isPassword(el)) return true;
  if (!el.matches("input,textarea")) return false;
  const words = [el.getAttribute("name"), el.getAttribute("id"), ...labelsFor(el)].join(" ").replaceAll("_", " ");
  // Drop-downs claim "new-password" only to keep the browser's suggestions away.
  const claimed = el.getAttribute("role") === "combobox" ? "" : (el.getAttribute("autocomplete") ?? "");
  return SECRET_AUTOCOMPLETE.test(claimed) || SECRET_WORDS.test(words);
}

/** @param {Element} el */
function isPassword(el) {
  if (passwordFields.has(el)) return true;
  if (!(el instanceof HTMLInputElement)) return false;
  const hidden = el.type === "password" || getComputedStyle(el).getPropertyValue("-webkit-text-security") !== "none";
  if (hidden && el.isConnected) passwordFields.add(el);
  return hidden;
}

/** Follows the page's password fields from its first moment. */
function watchPasswords() {
  // A "show password" button turns the field into a text field.
  const typeChanges = new MutationObserver((records) => {
    for (const { target, oldValue } of records) {
      if (oldValue?.toLowerCase() === "password" && target instanceof Element) passwordFields.add(target);
    }
  });
  typeChanges.observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
}

/** Tells the node what a password field holds, so that it is struck if the page ever echoes it. */
function reportPassword() {
  const el = focusedElement();
  if (el && isPassword(el)) agentNodePassword(JSON.stringify([idOf(el), rawValue(el).toWellFormed()]));
}
