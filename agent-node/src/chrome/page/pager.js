// What a table's pager says: the way on, the way back, and how many rows there are.

const NEXT_WORDS = /^(下一?页|后一?页|下一頁|next(page)?|gotonextpage)$/;
const BACK_WORDS =
  /^(首页|第一页|first(page)?|gotofirstpage|上一?页|前一?页|上一頁|prev(ious)?(page)?|gotopreviouspage)$/;
const COUNT = String.raw`(\d{1,3}(?:,\d{3})+|\d+)`;
const TOTAL_PATTERNS = [
  String.raw`(?:共|总)(?:计|有|共|找到|查询到)?\s*${COUNT}\s*(?:条|项|笔|行|张)`,
  String.raw`(?:总记录数?|总条数|记录总?数|总数)\s*[:：]?\s*${COUNT}`,
  String.raw`\d\s*(?:-|–|to)\s*[\d,]+\s+of\s+${COUNT}`,
  String.raw`\btotal:?\s*${COUNT}(?![\d.,]|\s*pages?)`,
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

/** The text around a table, less its rows and drop-downs. @param {Element} around @param {Set<Element>} rows */
function wordsAround(around, rows) {
  /** @param {Element} el @returns {string} */
  const words = (el) => {
    if (rows.has(el) || UNDRAWN.has(el.localName) || el.localName === "select" || !isLaidOut(el)) return "";
    return childrenOf(el)
      .map((node) => (node instanceof Element ? ` ${words(node)} ` : node instanceof Text ? node.data : ""))
      .join("");
  };
  return tidy(words(around));
}

/** Everything that could be a pager's control. @param {Element} around @param {Set<Element>} rows @returns {Element[]} */
function pagerParts(around, rows) {
  if (rows.has(around) || UNDRAWN.has(around.localName) || around.localName === "select" || !isLaidOut(around))
    return [];
  const inner = childrenOf(around).filter((node) => node instanceof Element);
  if (around.matches("a,button,input,[role=button]") || !inner.length) return isVisible(around) ? [around] : [];
  return inner.flatMap((el) => pagerParts(el, rows));
}

/** @param {Element[]} parts */
function readPager(parts) {
  const said = (/** @type {Element} */ el) => {
    const around = el.parentElement?.childElementCount === 1 ? el.parentElement : null;
    const texts = [
      el instanceof HTMLInputElement ? el.value : textOf(el, 40),
      ...[el, around].flatMap((part) =>
        ["aria-label", "title", "alt", "rel"].map((key) => part?.getAttribute(key) ?? ""),
      ),
    ];
    return texts.map((text) => squash(text).replace(/[<>‹›«»←→[\]]/g, ""));
  };
  const worded = (/** @type {RegExp} */ words) => parts.filter((el) => said(el).some((text) => words.test(text)));
  const signed = (/** @type {RegExp} */ sign) => parts.filter((el) => sign.test(textOf(el, 10)));
  const classed = (/** @type {RegExp} */ name) =>
    parts.filter(
      (el) => !textOf(el, 10) && [el, el.parentElement].some((part) => name.test(part?.getAttribute("class") ?? "")),
    );
  const numberOf = (/** @type {Element} */ el) =>
    el.localName !== "input" && /^\[?\d+\]?$/.test(textOf(el, 10)) ? Number(textOf(el).replace(/\D/g, "")) : 0;
  const numbers = parts.filter(numberOf);
  const current = (/** @type {Element | null} */ el) =>
    el?.matches("[aria-current]:not([aria-current=false])") ||
    /\b(active|current|curr|selected|this-page)\b/i.test(el?.getAttribute("class") ?? "");
  const here = numbers.find(
    (el) => current(el) || (el.parentElement?.childElementCount === 1 && current(el.parentElement)),
  );
  const page = here ? numberOf(here) : null;
  const strip =
    here &&
    lineage(here)
      .slice(1, 4)
      .find((box) => numbers.some((el) => el !== here && box.contains(el)));
  const numbered = (/** @type {number} */ wanted) =>
    numbers.filter((el) => el !== here && strip?.contains(el) && numberOf(el) === wanted);
  const first = (/** @type {Element[][]} */ ...ways) => ways.find((found) => found.length)?.[0];
  // "»" comes last: beside "›" it leads to the last page.
  const next = first(
    worded(NEXT_WORDS),
    signed(/^[>›→❯]$/),
    classed(/(^|[-_ ])next($| )/i),
    numbered((page ?? -1) + 1),
    here ? [] : signed(/^(»|>>)$/),
  );
  const backs = [
    ...numbered(1),
    ...worded(BACK_WORDS),
    ...signed(/^[<‹←❮«]$/),
    ...classed(/(^|[-_ ])prev(ious)?($| )/i),
  ];
  // A site's own "首页" link means its home page, so it counts only beside the way on.
  const back = backs.find(
    (el) =>
      !looksDisabled(el) &&
      isUsable(usableAround(el)) &&
      lineage(next ?? here ?? null)
        .slice(1, 4)
        .some((box) => box.contains(el) && box !== document.body),
  );
  return {
    found: Boolean(next ?? here),
    page,
    next: next && !looksDisabled(next) && isUsable(usableAround(next)) ? next : null,
    back: page === 1 ? null : (back ?? null),
    strip,
  };
}

/** Looks outward from a table, as far as the next other table. @param {Grid} grid @param {Grid[]} others @param {Set<Element>} rows */
function pagerOf(grid, others, rows) {
  const all = lineage(grid.root);
  const end = all.findIndex((box) => others.some((other) => box.contains(other.root)));
  const boxes = all.slice(0, end < 0 ? 12 : Math.min(end, 12));
  const siblings = [];
  // Beside another table, only what directly follows this one is its own.
  for (
    let el = end > 0 ? boxes.at(-1)?.nextElementSibling : null;
    el && !others.some((other) => el?.contains(other.root));
    el = el.nextElementSibling
  )
    siblings.push(el);
  let pager = readPager([]);
  let words = "";
  for (const group of [...boxes.map((box) => [box]), siblings]) {
    if (pager.found && TOTAL_PATTERNS.some((pattern) => pattern.test(words))) break;
    if (!pager.found) pager = readPager(group.flatMap((box) => pagerParts(box, rows)));
    const wider = group.map((box) => wordsAround(box, rows)).join(" ");
    if (wider.length < 1500 && !TOTAL_PATTERNS.some((pattern) => pattern.test(words))) words = wider || words;
  }
  const number = (/** @type {string | undefined} */ digits) => (digits ? Number(digits.replaceAll(",", "")) : null);
  // Django's pager ends with the count and the name of the things listed.
  const trailing =
    pager.strip &&
    /(\d+) \p{L}[\p{L} ]*$/u.exec(
      textOf(pager.strip.parentElement?.closest("[class*=paginator]") ?? pager.strip).replace(
        / (Show all|显示全部)$/,
        "",
      ),
    )?.[1];
  const stated = TOTAL_PATTERNS.map((pattern) => pattern.exec(words)?.[1]).find(Boolean);
  const [, at, of] =
    /(?:第|page|页次[:：]?)\s*(\d+)\s*页?\s*(?:\/|of|[,，]?\s*共)\s*(\d+)(?!\d|\s*[条项笔行张])/i.exec(words) ??
    /(\d+)\s*\/\s*(\d+)\s*页/.exec(words) ??
    [];
  return {
    statedTotal: number(stated ?? (trailing && pager.strip?.closest("[class*=paginator]") ? trailing : undefined)),
    page: number(at) ?? pager.page,
    pageCount: number(of ?? /共\s*(\d+)\s*页/.exec(words)?.[1]),
    next: pager.next && describe(usableAround(pager.next)),
    back: number(at) === 1 || !pager.back ? null : describe(usableAround(pager.back)),
  };
}
