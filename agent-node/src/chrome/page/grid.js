// One table as headers and rows, however its page draws it.

/** @typedef {{root: Element, head: Element[], body: Element | null, more: Element[], foot: Element[], sides: Grid[]}} Grid
 * `body` holds the rows of data, and `more` go on with them; `sides` are fixed columns that are drawn as tables of their own. */
/** @typedef {{el: Element, cells: string[], kind: "data" | "total" | "note" | "blank"}} Row */

const GRIDS = "table,[role=table],[role=grid],[role=treegrid]";
const TOTAL_WORDS = /^(.{0,8}([合总總小累][计計])|总和|汇总|总额|(grand|page|sub)?totals?|sum)([(（].*[)）])?$/;
const NO_DATA =
  /暂无|无(相关|符合.*|匹配.*)?(数据|记录|结果)|没有.*(数据|记录|结果)|未(查询|找)到|\bno (\w+ )?(data|records?|results?|rows|entries|items)|nothing (found|to)|^empty$/i;
const LOADING = /^(正在|数据)?(加载|查询|处理)中|^正在(加载|查询)|^(loading|processing|please wait)\W*$/i;

/** The rows that belong to `box` itself and are drawn. @param {Element} box @returns {Element[]} */
function rowsIn(box) {
  // Libraries measure their columns by a row of no height that repeats the headings.
  const isDrawn = (/** @type {Element} */ row) => isLaidOut(row) && (row.ariaHidden !== "true" || row.clientHeight > 1);
  if (box instanceof HTMLTableElement) return [...box.rows].filter(isDrawn);
  const stated = [...box.querySelectorAll("[role=row],tr")];
  const own = stated.filter(
    (row) => !box.contains(row.parentElement?.closest(GRIDS) ?? null) || row.parentElement?.closest(GRIDS) === box,
  );
  const rows = (stated.length ? own : [...box.children]).filter(isDrawn);
  // Headings that are drawn over the rows may come after them in the document.
  const heads = rows.filter(
    (row) => row.querySelector("[role=columnheader]") && !row.querySelector("[role=cell],[role=gridcell]"),
  );
  return [...heads, ...rows.filter((row) => !heads.includes(row))];
}

/** @param {Element} row @returns {Element[]} */
function cellsIn(row) {
  if (row instanceof HTMLTableRowElement) return [...row.cells].filter(isLaidOut);
  const stated = [...row.querySelectorAll("[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]")];
  return (stated.length ? stated.filter((cell) => cell.closest("[role=row]") === row) : [...row.children]).filter(
    isLaidOut,
  );
}

/** A minus that a style sheet draws before an amount. @param {Element} cell */
function drawnSign(cell) {
  const styled = [cell, cell.firstElementChild].filter((el) => el?.hasAttribute("class"));
  return styled.some((el) => el && /^"[-−]"$/.test(getComputedStyle(el, "::before").content)) ? "-" : "";
}

/** A cell's exact text. Line breaks stay; a field gives its value. @param {Element} cell */
function cellText(cell) {
  const flow = (/** @type {Text} */ node) => {
    const kept =
      /\s\s|[\n\t]/.test(node.data.trim()) && getComputedStyle(node.parentElement ?? cell).whiteSpace.startsWith("pre");
    return kept ? node.data.replaceAll(" ", "\0") : node.data.replace(/[ \t\r\n\f]+/g, " ");
  };
  /** @param {Element} el @param {boolean} all also what `visibility` hides @returns {string} */
  const inner = (el, all) => {
    const parts = childrenOf(el).map((node) => {
      if (node instanceof Text) return flow(node);
      if (!(node instanceof Element) || UNDRAWN.has(node.localName) || node.localName === "svg") return "";
      if (node.localName === "br") return "\n";
      const style = getComputedStyle(node);
      if (style.display === "none" || (!all && style.visibility !== "visible")) return "";
      if (node.matches(FIELDS))
        return checkedOf(node) !== null
          ? checkedOf(node)
            ? "✓"
            : ""
          : roleOf(node) === "button"
            ? nameOf(node)
            : rawValue(node) && shownValue(node);
      const stacked =
        !/^(inline|contents)/.test(style.display) &&
        !/flex/.test(getComputedStyle(el).display) &&
        style.float === "none";
      return stacked ? `\r${inner(node, all)}\r` : inner(node, all);
    });
    return parts.join("");
  };
  const only = cell.firstChild;
  // The cells under a fixed column are hidden by `visibility`, and still hold the text.
  const text = only instanceof Text && !only.nextSibling ? flow(only) : inner(cell, false).trim() || inner(cell, true);
  const lines = text
    .replace(/ *\r[\r ]*/g, "\n")
    .replace(/ +/g, " ")
    .replace(/ ?\n ?/g, "\n")
    .trim()
    .replaceAll("\0", " ");
  return (lines && drawnSign(cell) + lines) || tidy(cell.querySelector("img[alt]")?.getAttribute("alt"));
}

/** @param {Element} cell @param {"col" | "row"} axis */
function spanOf(cell, axis) {
  const span = parseInt(cell.getAttribute(`${axis}span`) ?? cell.getAttribute(`aria-${axis}span`) ?? "1", 10);
  return span === 0 && axis === "row" ? Infinity : Math.min(span > 0 ? span : 1, axis === "col" ? 1000 : 65534);
}

/** Lays rows out in columns. A cell stands in every place that it spans. @param {Element[]} rows @returns {Generator<(Element | undefined)[]>} */
function* layOut(rows) {
  /** @type {({cell: Element, left: number} | undefined)[]} */
  let above = [];
  for (const [at, row] of rows.entries()) {
    if (at && row.parentNode !== rows[at - 1].parentNode) above = [];
    const places = above.map((span) => (span && --span.left > 0 ? span.cell : undefined));
    let column = 0;
    for (const cell of cellsIn(row)) {
      while (places[column]) column++;
      const down = spanOf(cell, "row");
      for (let across = spanOf(cell, "col"); across > 0; across--, column++) {
        places[column] = cell;
        if (down > 1) above[column] = { cell, left: down };
      }
    }
    yield Array.from(places.slice(0, places.findLastIndex(Boolean) + 1));
  }
}

/** The leading rows that are headings. @param {Element[]} rows @returns {Element[]} */
function headRows(rows) {
  const [title, ...below] = rows.slice(0, 6);
  if (
    below.length > 1 &&
    title.matches(":not(thead) > *") &&
    cellsIn(title).length === 1 &&
    cellsIn(below[0]).length > 1
  ) {
    const underTitle = headRows(below);
    if (underTitle.length) return [title, ...underTitle];
  }
  const heads = (/** @type {Element} */ row) => {
    const cells = cellsIn(row);
    const named = cells.filter((cell) => cell.matches("th:not([scope=row]),[role=columnheader]"));
    const rest = cells.filter((cell) => !named.includes(cell));
    return (
      row.parentElement?.localName === "thead" ||
      (named.length > 0 && named.length >= rest.length && !rest.some(cellText))
    );
  };
  const end = rows.findIndex((row) => !heads(row));
  if (end !== 0) return end < 0 ? rows : rows.slice(0, end);
  // Old pages set their headings off by style alone.
  const look = (/** @type {Element | undefined} */ row) => {
    const cell = row && cellsIn(row).at(-1);
    return (
      cell &&
      [
        getComputedStyle(cell.querySelector("b,strong") ?? cell).fontWeight,
        getComputedStyle(cell).backgroundColor,
        getComputedStyle(row).backgroundColor,
      ].join()
    );
  };
  const wordy = cellsIn(rows[0]).every(
    (cell) => !/^[-\d.,/: ]+$/.test(cellText(cell)) && !cell.querySelector("input[type=text],select"),
  );
  return wordy && rows.length > 1 && look(rows[0]) !== look(rows[1]) && look(rows[0]) !== look(rows[2])
    ? [rows[0]]
    : [];
}

/** Reads the shape of one table element, and finds the other parts of a table that is drawn in parts.
 * @param {Element} root @param {Element[]} tables all the tables in sight @returns {Grid} */
function gridOf(root, tables) {
  const rows = rowsIn(root);
  const head = headRows(rows);
  /** @type {Grid} */
  const grid = { root, head, body: root, more: [], foot: [], sides: [] };
  if (!head.length || rows.length > head.length) return grid;
  const box = boxOf(root);
  const under = (/** @type {Element} */ upper, /** @type {Element} */ el, anyWidth = false) => {
    const { left, width } = boxOf(el);
    const near = lineage(upper)
      .slice(1, 5)
      .some((around) => around.contains(el));
    return (
      near &&
      !el.contains(upper) &&
      !!(upper.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING) &&
      Math.abs(left - box.left) < 20 &&
      (anyWidth || Math.abs(width - box.width) < 40)
    );
  };
  const width = [...layOut(head)].at(-1)?.length ?? 0;
  const hasHead = (/** @type {Element} */ table) =>
    rowsIn(table)
      .slice(0, 1)
      .some((row) => row.parentElement?.localName === "thead" && boxOf(row).height > 1);
  const continues = (/** @type {Element} */ upper, /** @type {Element} */ table) => {
    const alike =
      [...layOut(rowsIn(table).slice(0, 1))][0]?.length === width && boxOf(table).top - boxOf(upper).bottom < 30;
    return !upper.contains(table) && under(upper, table, alike);
  };
  const next = tables.find((table) => continues(root, table));
  if (next && !hasHead(next)) {
    grid.body = next;
    const shared = lineage(next)
      .slice(1, 6)
      .find((el) => el.contains(root));
    for (const table of tables) {
      if (!continues(grid.more.at(-1) ?? next, table) || !shared?.contains(table)) continue;
      if (hasHead(table) || headRows(rowsIn(table)).some((row) => row.querySelector("th"))) break;
      if (/foot|summary/i.test(`${table.className} ${table.parentElement?.className}`))
        return { ...grid, foot: rowsIn(table) };
      grid.more.push(table);
    }
    return grid;
  }
  // A virtual body may be plain boxes with no roles: rows with a child for each column, each under its heading.
  const columns = [...layOut(head)].at(-1) ?? [];
  const fits = (/** @type {Element} */ row) => {
    const lefts = [...row.children].map((cell) => cell.getBoundingClientRect().left);
    return (
      lefts.length > 1 &&
      lefts.length >= columns.length - 1 &&
      lefts.every((left, at) => Math.abs(left - boxOf(columns[at] ?? row).left) < 20)
    );
  };
  for (const around of lineage(root).slice(1, 4)) {
    const first = [...around.querySelectorAll("div")].find((row) => under(root, row) && fits(row));
    if (first) return { ...grid, body: first.parentElement };
  }
  return grid;
}

/** @param {Grid} grid */
function ownHeaders(grid) {
  const layers = [...layOut(grid.head)];
  const width = Math.max(0, ...layers.map((layer) => layer.length));
  // A row that spans the whole table is its title.
  const named = layers.filter((layer) => layers.length === 1 || new Set(layer).size > 1 || width === 1);
  const headers = Array.from({ length: width }, (_, column) => {
    const cells = [...new Set(named.map((layer) => layer[column]))];
    return cells
      .map((cell) => (cell ? tidy(cellText(cell)) : ""))
      .filter(Boolean)
      .join(" / ");
  });
  const first = dataRows(grid).slice(0, 20);
  const columns = Math.max(
    0,
    ...[...layOut(first)].filter((places) => new Set(places).size > 1 || !width).map((places) => places.length),
  );
  // The filler above a scroll bar is no column.
  while (columns && headers.length > columns && !headers.at(-1)) headers.pop();
  while (headers.length < columns) headers.push(`Column ${headers.length + 1}`);
  return headers;
}

/** The columns that only a side table has: [side, its column, whether it goes before the rest]. @param {Grid} grid */
function sideColumns(grid) {
  const own = ownHeaders(grid);
  const middle = (/** @type {Grid} */ part) => boxOf(part.root).left + boxOf(part.root).width / 2;
  return grid.sides.flatMap((side) => {
    return ownHeaders(side).flatMap((name, column) =>
      name && !own.includes(name) ? [{ side, column, name, before: middle(side) < middle(grid) }] : [],
    );
  });
}

/** @param {Grid} grid */
function headersOf(grid) {
  const extra = sideColumns(grid);
  const names = (/** @type {boolean} */ before) => extra.filter((one) => one.before === before).map((one) => one.name);
  return [...names(true), ...ownHeaders(grid), ...names(false)];
}

/** The row elements below the headings, from top to bottom. @param {Grid} grid */
function dataRows(grid) {
  const rows = grid.body?.isConnected
    ? [grid.body, ...grid.more]
        .flatMap(rowsIn)
        .filter((row) => !grid.head.includes(row) && row.parentElement?.localName !== "thead")
    : [];
  // A virtual list may reuse its rows in any order.
  const placed = rows.length > 0 && rows.length < 2000 && getComputedStyle(rows[0]).position === "absolute";
  return placed ? rows.sort((a, b) => boxOf(a).top - boxOf(b).top) : rows;
}

/** @param {Element} row */
const isPagerRow = (row) => row.querySelector("a,button,input") !== null && readPager(pagerParts(row, new Set())).found;

/** @param {Grid} grid @returns {Generator<Row>} */
function* readRows(grid) {
  const rows = [...dataRows(grid), ...grid.foot];
  const headers = ownHeaders(grid);
  const width = headers.length;
  const extra = sideColumns(grid).map((one) => ({ ...one, rows: dataRows(one.side) }));
  let at = 0;
  for (const places of layOut(rows)) {
    const el = rows[at++];
    // What spans columns is counted once, in the first of them.
    const cells = places.map((cell, column) => (cell && places[column - 1] !== cell ? cellText(cell) : ""));
    const first = cells.find(Boolean) ?? "";
    const spans = new Set(places).size === 1 && (width > 1 || NO_DATA.test(first) || LOADING.test(first));
    const gappy = at === rows.length || cells.some((cell) => /^[-—/]*$/.test(cell));
    const label = cells.find((cell) => /\p{L}/u.test(cell)) ?? "";
    const foots = grid.foot.includes(el) || el.parentElement?.localName === "tfoot";
    const sums = foots || (gappy && label.length < 30 && TOTAL_WORDS.test(squash(bare(label))));
    const empty =
      !first && (spans || !el.clientHeight || el.matches("[aria-hidden=true]") || !el.querySelector("img,input,svg"));
    const repeatsHead = width > 1 && headers.every((header, column) => header === tidy(cells[column]));
    const saysNone = rows.length === 1 && NO_DATA.test(first) && cells.filter(Boolean).length === 1;
    const kind =
      empty ||
      repeatsHead ||
      saysNone ||
      (spans && (NO_DATA.test(first) || LOADING.test(first))) ||
      ((spans || foots) && isPagerRow(el))
        ? "blank"
        : sums
          ? "total"
          : spans
            ? "note"
            : "data";
    while (cells.length < width) cells.push("");
    const beside = (/** @type {boolean} */ before) =>
      extra
        .filter((one) => one.before === before)
        .map((one) => {
          const twin = one.rows.find((row) => Math.abs(boxOf(row).top - boxOf(el).top) < 4);
          if (!twin && kind === "data")
            throw new Refusal("INCOMPLETE", `the fixed column ${quote(one.name)} has no cell beside a row`);
          return twin ? cellText(cellsIn(twin)[one.column] ?? twin) : "";
        });
    yield { el, kind, cells: extra.length ? [...beside(true), ...cells, ...beside(false)] : cells };
  }
}
