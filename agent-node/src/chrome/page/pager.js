// What a table's pager says: the way on, the way back, and how many rows there are.

/** @typedef {{found: boolean, page: number | null, next: Element | null, back: Element | null, anchor: Element | null}} Pager */

const NEXT_WORDS = /^([下后後]一?[页頁]|(goto)?next(page)?|(点击)?加载更多|(load|show)more)$/;
const BACK_WORDS = /^(首[页頁]|第一[页頁]|[上前]一?[页頁]|(goto)?(first|prev(ious)?)(page)?)$/;
const NEXT_ICON = /(^|[-_ /])next(page)?($|[-_ .])|(?<!double[-_])(angle|chevron|arrow|caret|icon)[-_]right($| )/i;
const BACK_ICON =
  /(^|[-_ /])prev(ious)?(page)?($|[-_ .])|(?<!double[-_])(angle|chevron|arrow|caret|icon)[-_]left($| )/i;
const CURRENT_CLASS = /(^|[-_ ])(active|current|curr?|selected|on|this-page)($|[-_ ])/i;
const COUNT = String.raw`(\d{1,3}(?:,\d{3})+|\d+)`;
const TOTAL_PATTERNS = [
  String.raw`(?:共|总|總|合计)(?:计|有|共|找到|查询到)?\s*[:：]?\s*${COUNT}\s*(?:条|條|记录)`,
  String.raw`(?:总记录数?|总条数|记录总?数|总数|\btotal (?:records|rows|items|results))\s*[:：]?\s*${COUNT}`,
  String.raw`\d\s*(?:-|–|to)\s*[\d,]+\s+of\s+${COUNT}`,
  String.raw`(?:共|总|總|合计)(?:计|有|共|找到|查询到)?\s*[:：]?\s*${COUNT}\s*(?:项|笔|筆|行|张|人|个(?![月工]))`,
  String.raw`共\s*\d+\s*页\s*[/,，]?\s*${COUNT}\s*条(?!\s*\/)`,
  String.raw`(?<!(?:每页|显示|选择?|选中|第|[-–到至])\s*|[\d,.])${COUNT}\s*条记录(?!\s*\/)`,
  String.raw`\btotal:?\s*${COUNT}(?![\d.,]|\s*(?:pages?|usd|eur|gbp|cny|rmb|[元$€£¥%]))`,
  String.raw`(?<!(?:show|showing|selected|of \d)\s*|[\d,.])${COUNT}\s+(?:results?|records?|rows|items|entries)\b(?!\s*(?:per|\/|selected))`,
].map((pattern) => new RegExp(pattern, "i"));

/** @param {Element} el */
function looksDisabled(el) {
  const marked = [el, el.parentElement].some(
    (part) => /disabled/i.test(part?.getAttribute("class") ?? "") || part?.hasAttribute("disabled"),
  );
  const inert = el.localName === "a" && !el.hasAttribute("href") && !hasHandler(el) && !el.closest("li");
  return (
    marked ||
    inert ||
    isDisabled(el) ||
    getComputedStyle(el).cursor === "not-allowed" ||
    !!el.querySelector(":disabled")
  );
}

/** Whether the search for a pager leaves an element out. @param {Element} el @param {Set<Element>} rows */
const isAside = (el, rows) =>
  rows.has(el) || UNDRAWN.has(el.localName) || el.matches("aside,body > header,[role=banner]") || !isLaidOut(el);

/** The text in an element, less rows and drop-downs. @param {Element} el @param {Set<Element>} rows @returns {string} */
function wordsIn(el, rows) {
  if (isAside(el, rows) || el.localName === "select") return "";
  return childrenOf(el)
    .map((node) => (node instanceof Element ? ` ${wordsIn(node, rows)} ` : node instanceof Text ? node.data : ""))
    .join("");
}

/** Everything that could be a pager's control. @param {Element} around @param {Set<Element>} rows @returns {Element[]} */
function pagerParts(around, rows) {
  if (isAside(around, rows)) return [];
  const inner = childrenOf(around).filter((node) => node instanceof Element);
  if (around.matches("a,button,input,select,[role=button]") || !inner.length) return isVisible(around) ? [around] : [];
  return inner.flatMap((el) => pagerParts(el, rows));
}

/** A control's words, less an icon font's glyphs. @param {Element} el */
const captionOf = (el) => (el.localName === "select" ? "" : tidy(textOf(el, 40).replace(/\p{Co}/gu, "")));

/** @param {Element} el */
const numberOf = (el) => Number(/^\[?(\d+)\]?$/.exec(captionOf(el))?.[1] ?? 0);

/** The number of the page that is shown: the one that is marked, or the one of its run that is no link. @param {Element[]} numbers */
function currentAmong(numbers) {
  const isMarked = (/** @type {Element} */ el) => {
    const own = lineage(el)
      .slice(0, 3)
      .filter((box) => numbers.every((other) => other === el || !box.contains(other)));
    return own.some(
      (box) =>
        box.matches("[aria-current]:not([aria-current=false])") || CURRENT_CLASS.test(box.getAttribute("class") ?? ""),
    );
  };
  const isLink = (/** @type {Element} */ el) => isUsable(usableAround(el));
  const beside = (/** @type {Element} */ el, /** @type {number} */ at) =>
    [-1, 1]
      .filter((step) => numbers[at + step] && numberOf(numbers[at + step]) === numberOf(el) + step)
      .map((step) => numbers[at + step]);
  const marked = numbers.find((el, at) => isMarked(el) && (beside(el, at).length || numbers.length === 1));
  return marked ?? numbers.find((el, at) => !isLink(el) && beside(el, at).some(isLink));
}

/** @param {Element[]} parts @returns {Pager} */
function readPager(parts) {
  const said = (/** @type {Element} */ el) => {
    const around = el.parentElement?.childElementCount === 1 ? el.parentElement : null;
    const stated = [el, around].flatMap((part) =>
      ["aria-label", "title", "alt", "rel"].map((key) => part?.getAttribute(key) ?? ""),
    );
    const texts = [el instanceof HTMLInputElement ? el.value : captionOf(el), ...stated];
    return texts.map((text) => squash(text).replace(/\(.\)$|[<>‹›«»←→[\]….]/g, ""));
  };
  const worded = (/** @type {RegExp} */ words) => parts.filter((el) => said(el).some((text) => words.test(text)));
  const signed = (/** @type {RegExp} */ sign) => parts.filter((el) => sign.test(captionOf(el)));
  const looks = (/** @type {Element} */ el) =>
    [el, el.parentElement, ...el.querySelectorAll("*")].flatMap((part) =>
      ["class", "src"].map((key) => part?.getAttribute(key) ?? ""),
    );
  const drawn = (/** @type {RegExp} */ icon) =>
    parts.filter((el) => !captionOf(el) && looks(el).some((name) => icon.test(name)) && isUsable(usableAround(el)));
  const numbers = parts.filter(numberOf);
  const here = currentAmong(numbers);
  const page = here ? numberOf(here) : null;
  const isNear = (/** @type {Element | undefined} */ anchor, /** @type {Element} */ el) =>
    lineage(anchor ?? null)
      .slice(1, 5)
      .some((box) => box.contains(el));
  const numbered = (/** @type {number} */ wanted) =>
    numbers.filter((el) => el !== here && numberOf(el) === wanted && isNear(here, el));
  // "»" comes last: beside "›" or a row of numbers, it leads to the last page.
  const ways = [
    worded(NEXT_WORDS),
    signed(/^([>›→❯▶►]|chevron_right|navigate_next)$/),
    drawn(NEXT_ICON),
    numbered((page ?? -1) + 1),
    numbers.length > 1 && here
      ? signed(/^(\.\.\.|…)$/).filter((el) => here.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING)
      : signed(/^(»|>>)$/),
  ];
  const next = ways.find((found) => found.length)?.[0];
  const works = (/** @type {Element | undefined} */ el) =>
    el !== undefined && !looksDisabled(el) && !looksDisabled(usableAround(el)) && isUsable(usableAround(el));
  // A site's own "首页" link means its home page, so it counts only beside the way on.
  const isBeside = (/** @type {Element} */ el) =>
    lineage(next ?? here ?? null)
      .slice(1, 4)
      .some((box) => box.contains(el) && (box !== document.body || !/^首/.test(captionOf(el))));
  const backs = [
    ...numbered(1),
    ...worded(BACK_WORDS),
    ...signed(/^([<‹←❮«◀◄]|chevron_left|navigate_before)$/),
    ...drawn(BACK_ICON),
  ];
  const back = backs.find((el) => works(el) && isBeside(el));
  const found = Boolean(next) || (here !== undefined && numbers.length > 1);
  return {
    found,
    page: found ? page : null,
    next: works(next) ? (next ?? null) : null,
    back: page === 1 ? null : (back ?? null),
    anchor: next ?? here ?? null,
  };
}

/** The parts of the page that may hold a table's pager, from the nearest outward, as far as the next other table.
 * @param {Element} root @param {Element[]} rivals @returns {Element[][]} */
function surroundings(root, rivals) {
  const holdsRival = (/** @type {Element} */ box) => rivals.some((rival) => box.contains(rival));
  const all = lineage(root);
  const end = all.findIndex(holdsRival);
  const boxes = all.slice(0, end < 0 ? 12 : Math.min(end, 12));
  const run = (/** @type {"nextElementSibling" | "previousElementSibling"} */ way) => {
    const siblings = [];
    for (let el = end > 0 ? boxes.at(-1)?.[way] : null; el && !holdsRival(el); el = el[way]) siblings.push(el);
    return siblings;
  };
  // What stands between two tables is more likely the upper one's, unless that is too small to have pages.
  const above = rivals.every((rival) => rowsIn(rival).length < 5) ? run("previousElementSibling") : [];
  return [...boxes.map((box) => [box]), run("nextElementSibling"), above];
}

/** @param {Element} root a table, or the frame that holds one @param {Element[]} rivals @param {Set<Element>} rows */
function pagerOf(root, rivals, rows) {
  const groups = surroundings(root, rivals);
  const wordsOf = (/** @type {Element[]} */ group) => tidy(group.map((box) => wordsIn(box, rows)).join(" "));
  let pager = readPager([]);
  /** @type {Element[]} */
  let parts = [];
  for (const group of groups) {
    if (pager.found) break;
    const own = group.flatMap((box) => pagerParts(box, rows));
    if (own.length) pager = readPager((parts = own));
  }
  // The words nearest to the pager count first.
  const nearest = lineage(pager.anchor)
    .slice(1, 5)
    .filter((box) => !box.contains(root));
  const texts = [...nearest.map((box) => [box]), ...groups].map(wordsOf).filter((text) => text.length < 1500);
  const search = (/** @type {RegExp[]} */ patterns) =>
    texts.flatMap((text) => patterns.map((pattern) => pattern.exec(text))).find(Boolean) ?? [];
  const number = (/** @type {string | undefined} */ digits) => (digits ? Number(digits.replaceAll(",", "")) : null);
  // Django's pager ends with the count and the name of the things listed.
  const django = pager.anchor?.closest("[class*=paginator]");
  const trailing = django ? /(\d+) \p{L}[\p{L} ]*$/u.exec(textOf(django))?.[1] : undefined;
  const [, at, of] = search([
    /(?:第|page|页次[:：]?)\s*(\d+)\s*页?\s*(?:\/|of|[,，]?\s*共)\s*(\d+)(?!\d|\s*[条项笔行张])/i,
    /(\d+)\s*\/\s*(\d+)\s*页/,
  ]);
  const isPageList = (/** @type {Element} */ el) =>
    el instanceof HTMLSelectElement &&
    el.length > 1 &&
    [...el.options].every((option, index) => option.label.replace(/[第页\s]/g, "") === String(index + 1)) &&
    /页|page/i.test(el.parentElement?.textContent ?? "");
  const list = /** @type {HTMLSelectElement | undefined} */ (parts.find(isPageList));
  const page = number(at) ?? pager.page ?? (list ? list.selectedIndex + 1 : null);
  return {
    hasPager: pager.found || page !== null,
    statedTotal: number(search(TOTAL_PATTERNS)[1] ?? trailing),
    page,
    pageCount: number(of ?? search([/共\s*(\d+)\s*页/])[1]) ?? list?.length,
    next: pager.next && describe(usableAround(pager.next)),
    back: page === 1 || !pager.back ? null : describe(usableAround(pager.back)),
  };
}
