// Runs in the page, and changes it as a site's next release might: ids, classes, wrappers, order, and one label.

/** `isOwnMarkup` is false where a library draws the page, and needs its own ids and classes to work. */
export function mutate({ seed, wordings, isOwnMarkup }) {
  let state = seed || 1;
  const random = (count) => (state = (state * 48271) % 2147483647) % count;
  const noise = () => `m${random(1e6)}`;
  const old = wordings[random(wordings.length || 1)];
  const isChinese = /\p{sc=Han}/u.test(old);
  const rewordings = isChinese
    ? [`所需${old}`, `${old}（必填）`, "相关信息"]
    : [`Your ${old}`, `${old} here`, "Details"];
  const reworded = rewordings[random(rewordings.length)];
  const done = new WeakSet();

  function reword() {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const text = walker.currentNode;
      if (text.data.replace(/[:：*]/g, "").trim() === old) text.data = text.data.replace(old, reworded);
    }
    for (const el of document.querySelectorAll("[aria-label],[label],input[type=submit]")) {
      for (const name of ["aria-label", "label", "value"])
        if (el.getAttribute(name) === old) el.setAttribute(name, reworded);
    }
  }

  function change(el) {
    const isOwn = isOwnMarkup || el.matches("form > p > button, [name=note]");
    if (isOwn && el.id && random(2)) {
      const id = noise();
      for (const label of el.labels ?? []) label.htmlFor &&= id;
      el.id = id;
    }
    if (isOwn && !el.matches("[class*=select2],[class*=action]") && random(2)) el.className = "";
    el.classList.add(noise());
    if (!isOwn || el.matches("select") || random(2)) return;
    const wrapper = document.createElement("span");
    el.replaceWith(wrapper);
    wrapper.append(el);
  }

  function reorder(row) {
    const next = row.nextElementSibling;
    if (next && !row.querySelector("iframe") && random(2)) next.after(row);
  }

  function changeAll() {
    if (document.readyState === "loading") return;
    if (old) reword();
    const fresh = (selector) => [...document.querySelectorAll(selector)].filter((el) => !done.has(el) && done.add(el));
    fresh("input:not([type=hidden]),button,select,textarea,a[href]").forEach(change);
    fresh("form > p:first-child, .form-row, form tr:has(input[type=text]), nav li, #changelist-filter li").forEach(
      reorder,
    );
  }

  new MutationObserver(changeAll).observe(document, { childList: true, subtree: true });
  document.addEventListener("DOMContentLoaded", changeAll);
}
