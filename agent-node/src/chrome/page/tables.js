// Finds the page's tables, and walks through the rows of one, also where only those in view are drawn.

/** The tables last found, by the number of their element. @type {Map<number, Grid>} */
const grids = new Map();
/** @typedef {{rows: Generator<Row> | null, tail: string[], last: Element | null, lastAt: number, misses: number, began: boolean, driven: boolean}} Walk */
/** @type {Walk} */
let walk = newWalk();
/** A number for each node that has been seen, to tell a row that was drawn anew. @type {WeakMap<Node, number>} */
const serials = new WeakMap();
let lastSerial = 0;

/** @returns {Walk} */
function newWalk() {
  return { rows: null, tail: [], last: null, lastAt: 0, misses: 0, began: false, driven: false };
}

/** All the tables in sight, each with its parts joined. @returns {Grid[]} */
function allGrids() {
  const shown = everywhere(GRIDS).filter((el) => isVisible(el) && !el.matches("[role=presentation],[role=none]"));
  // A table that only arranges other tables holds no data.
  const holdsData = (/** @type {Element} */ el) => {
    const rows = rowsIn(el);
    return (
      !el.querySelector(GRIDS) ||
      rows.filter((row) => !row.querySelector(GRIDS) && cellsIn(row).length > 1).length * 2 > rows.length
    );
  };
  // Nor does one that lays out the pager in a row of another.
  const isPager = (/** @type {Element} */ el) =>
    el.parentElement?.matches("td[colspan]") && rowsIn(el).length === 1 && isPagerRow(el);
  const tables = shown.filter((el) => holdsData(el) && !isPager(el));
  const found = tables.map((table) => gridOf(table, tables));
  const whole = found.filter(
    (grid) =>
      !found.some(
        (other) =>
          other !== grid &&
          (other.body === grid.root ||
            other.more.includes(grid.root) ||
            other.foot.some((row) => grid.root.contains(row))),
      ),
  );
  const width = (/** @type {Grid} */ grid) => boxOf(grid.root).width;
  for (const grid of [...whole].sort((a, b) => ownHeaders(b).length - ownHeaders(a).length || width(b) - width(a))) {
    if (whole.some((other) => other.sides.includes(grid))) continue;
    const [box, first] = [boxOf(grid.root), dataRows(grid)[0]];
    grid.sides = whole.filter((side) => {
      if (side === grid || side.sides.length || grid.root.contains(side.root) || side.root.contains(grid.root))
        return false;
      const [{ left, right, top }, twin] = [boxOf(side.root), dataRows(side)[0]];
      const level =
        Math.abs(top - box.top) < 4 && (!first || !twin || Math.abs(boxOf(first).height - boxOf(twin).height) < 4);
      return level && left < box.right + 3 && right > box.left - 3;
    });
  }
  return whole.filter((grid) => !whole.some((other) => other.sides.includes(grid)));
}

/** The tables in or around an element, with a score that says how much each looks like the page's main one. @param {number | null} id */
function findTables(id) {
  const scope = id === null ? null : elementOf(id);
  const all = allGrids();
  const parts = (/** @type {Grid} */ grid) => [grid.root, grid.body ?? grid.root];
  const inside = all.filter((grid) => !scope || parts(grid).some((part) => lineage(part).includes(scope)));
  const chosen = inside.length
    ? inside
    : all.filter((grid) => parts(grid).some((part) => lineage(scope).includes(part))).slice(-1);
  grids.clear();
  for (const grid of all) grids.set(idOf(grid.root, "table", ""), grid);
  return chosen.map((grid) => {
    const [headers, rows] = [headersOf(grid), dataRows(grid)];
    const form =
      rows
        .slice(0, 10)
        .filter((row) => row.querySelector("input:not([type=checkbox],[type=radio],[type=hidden]),select")).length *
        2 >
      Math.min(rows.length, 10);
    const score = parts(grid).includes(scope ?? document.head)
      ? 1e12
      : (rows.length + 3) * headers.length * (grid.head.length ? 1 : form ? 0.01 : 0.2);
    return {
      id: idOf(grid.root, "table", ""),
      name: statedName(grid.root) || tidy(grid.root.querySelector("caption")?.textContent),
      headers,
      rows: rows.length,
      score,
    };
  });
}

/** @param {number} id */
function gridFor(id) {
  const grid = grids.get(id);
  if (!grid?.root.isConnected) throw new Refusal("STALE_REF", "the table was replaced while it was read");
  return grid;
}

/** Whether the table, or something over it, says that it is loading. @param {Grid} grid */
function isBusy(grid) {
  const around = lineage(grid.root)
    .slice(0, 6)
    .filter((box) => box !== document.documentElement);
  if (around.some((box) => box.matches("[aria-busy=true]"))) return true;
  const table = boxOf(around.find((box) => box.contains(grid.body)) ?? grid.root);
  const over = (/** @type {Element} */ el) => {
    const box = boxOf(el);
    return box.left < table.right && box.right > table.left && box.top < table.bottom + 60 && box.bottom > table.top;
  };
  const named = (/** @type {Element} */ el) =>
    /(^|[^a-z])(loading|spinning|processing)|[a-z](Loading|Processing)/.test(
      `${el.getAttribute("class")} ${el.getAttribute("id")}`,
    ) || el.ariaBusy === "true";
  const signs = document.querySelectorAll(
    "[aria-busy=true],[class*=loading i],[class*=spinning i],[id*=loading i],[id*=processing i]",
  );
  const shows = (/** @type {Element} */ el) =>
    isVisible(el) && over(el) && getComputedStyle(el).opacity !== "0" && !/leave/.test(el.className);
  const sign = [...signs].some(
    (el) => named(el) && !el.contains(grid.root) && !el.closest("td,[role=cell]") && shows(el),
  );
  const last = dataRows(grid).at(-1);
  return sign || (last !== undefined && last.childElementCount <= 1 && LOADING.test(textOf(last, 40)));
}

/** The pager around a frame, for a table that has none in its own. @param {number} id */
const pagerAround = (id) =>
  pagerOf(
    elementOf(id),
    allGrids()
      .filter((grid) => grid.head.length)
      .map((grid) => grid.root),
    new Set(),
  );

/** The table as it is shown now, and what its pager says. @param {number} id */
function tableState(id) {
  const grid = gridFor(id);
  const rows = dataRows(grid);
  const spanning = (/** @type {Element} */ row) => row.childElementCount === 1 && spanOf(row.children[0], "col") > 1;
  const data = rows.filter(
    (row) => !spanning(row) && row.parentElement?.localName !== "tfoot" && row.textContent.trim(),
  );
  const rivals = [...grids.values()].filter(
    (other) =>
      other !== grid && other.head.length && !other.root.contains(grid.root) && !grid.root.contains(other.root),
  );
  const pager = pagerOf(
    grid.root,
    rivals.map((rival) => rival.root),
    new Set([...grid.head, ...data]),
  );
  const texts = data.map((row) => row.textContent.replace(/\s+/g, ""));
  const notice = data.length
    ? ""
    : tidy(
        rows
          .filter((row) => spanning(row) && !isPagerRow(row))
          .map((row) => textOf(row, 200))
          .join(" "),
      );
  const stated = Number(grid.root.getAttribute("aria-rowcount"));
  const first = Number(data[0]?.getAttribute("aria-rowindex"));
  const serial = (/** @type {Node} */ node) => serials.get(node) ?? (serials.set(node, ++lastSerial), lastSerial);
  walk = newWalk();
  return {
    ...pager,
    statedTotal:
      pager.statedTotal ?? (stated > 0 && first > 0 && first <= grid.head.length + 1 ? stated - first + 1 : null),
    drawn: data.length,
    digest: digestOf(texts.join("\n")),
    samples: texts.slice(0, 20).map(digestOf),
    saysEmpty:
      !data.length &&
      (notice
        ? [notice]
        : lineage(grid.body ?? grid.root)
            .slice(0, 3)
            .map((box) => textOf(box, 500))
      ).some((text) => NO_DATA.test(text)),
    notice,
    drawing: `${performance.timeOrigin} ${data.length ? serial(data[0]) : 0}`,
    busy: isBusy(grid),
  };
}

/** The box that scrolls the rows, and whether it has room for rows that are not drawn. @param {Grid} grid */
function viewOf(grid) {
  const rows = dataRows(grid).filter((row) => row.textContent.trim());
  const own = scrollerOf(rows[0]?.parentElement ?? null, true);
  const box = own ?? document.scrollingElement ?? document.documentElement;
  if (!rows.length) return { box, virtual: false, below: 0, origin: 0 };
  const origin = (own ? boxOf(own).top : 0) - box.scrollTop;
  const [first, last] = [boxOf(rows[0]), boxOf(rows[rows.length - 1])];
  // The room that the rows have is that of their outermost wrapper that holds nothing else.
  const wrappers = lineage(rows[0]).slice(1, lineage(rows[0]).indexOf(box) + 1);
  const text =
    (grid.body ?? grid.root).textContent.trim().length + (grid.body === grid.root ? 0 : grid.root.textContent.length);
  const wrapper =
    wrappers.findLast(
      (el) => el.textContent.trim().length <= text && el !== document.body && el !== document.documentElement,
    ) ?? wrappers[0];
  const [top, bottom] =
    wrapper === own ? [origin, origin + own.scrollHeight] : [boxOf(wrapper).top, boxOf(wrapper).bottom];
  const slack = (grid.head.length + 2) * Math.max(last.height, first.height);
  const below = bottom - last.bottom - 2 * last.height;
  return {
    box,
    origin,
    below,
    virtual: box.scrollHeight > box.clientHeight + 1 && (below > 0 || first.top - top > slack),
  };
}

/** @param {Row[]} rows @param {"more" | "scrolled" | "end"} then */
function batch(rows, then) {
  const of = (/** @type {string} */ kind) => rows.filter((row) => row.kind === kind).map((row) => row.cells);
  return { rows: of("data"), totals: of("total"), notes: of("note").map((cells) => cells.join("")), then };
}

/** Remembers the last rows read, to find the place again after a scroll. @param {Row[]} rows @param {number} origin */
function remember(rows, origin) {
  const data = rows.filter((row) => row.kind === "data");
  if (!data.length) return;
  walk.tail = [...walk.tail, ...data.slice(-30).map((row) => row.cells.join("\t"))].slice(-30);
  walk.last = data[data.length - 1].el;
  walk.lastAt = boxOf(walk.last).top - origin;
}

/** The rows that follow those already read; null if the last one read is not drawn. @param {Grid} grid @param {number} origin */
function rowsAfterTail(grid, origin) {
  const all = [...readRows(grid)];
  const data = all.filter((row) => row.kind === "data");
  const texts = data.map((row) => row.cells.join("\t"));
  const joins = (/** @type {number} */ at) =>
    walk.tail
      .slice(-at - 1)
      .reverse()
      .every((text, back) => texts[at - back] === text);
  // Among rows that read alike, the place decides.
  const away = (/** @type {number} */ at) => Math.abs(boxOf(data[at].el).top - origin - walk.lastAt);
  const at = [...data.keys()].filter(joins).sort((a, b) => away(a) - away(b))[0];
  if (at === undefined) return null;
  const fresh = all.slice(all.indexOf(data[at]) + 1).filter((row) => row.kind !== "total");
  // A row with no text yet is a placeholder: what follows it must wait.
  const hole = fresh.findIndex(
    (row) => row.kind === "blank" && row.el.childElementCount > 1 && row.el.clientHeight > 0,
  );
  walk.last = data[at].el;
  return hole < 0 ? fresh : fresh.slice(0, hole);
}

/** Moves a list that no box of its own scrolls: by a scroll bar beside it, or by the wheel. Returns whether it was redrawn.
 * @param {Grid} grid @param {number} part of its height, up if negative */
async function drive(grid, part) {
  const around = lineage(grid.body ?? grid.root)
    .slice(0, 4)
    .filter((box) => box !== document.body && box !== document.documentElement);
  const bar = around.flatMap((box) => [...box.children]).find((el) => !el.textContent.trim() && canScroll(el, true));
  const clipped = around.find((box) => getComputedStyle(box).overflowY === "hidden");
  const [before, row] = [version, dataRows(grid)[0]];
  if (!row || !(bar ?? clipped)) return false;
  const by = part * (bar ?? clipped ?? row).clientHeight;
  const redrawn = changed(120);
  if (bar) bar.scrollBy({ top: by, behavior: "instant" });
  else row.dispatchEvent(new WheelEvent("wheel", { deltaY: by, bubbles: true, cancelable: true }));
  await redrawn;
  await quiet(100);
  return version !== before;
}

/** The end of the rows, unless driving the list brings more. @param {Grid} grid @param {Row[]} rows @param {boolean} probe */
async function batchAtEnd(grid, rows, probe) {
  const fresh = probe && walk.last && (await drive(grid, 0.5)) ? rowsAfterTail(grid, 0) : [];
  if (!fresh) throw new Refusal("INCOMPLETE", "the list draws only the rows in view, and scrolling skipped some");
  remember(fresh, 0);
  walk.driven = fresh.some((row) => row.kind === "data");
  return batch([...rows, ...fresh], walk.driven ? "scrolled" : "end");
}

/** The next rows. After "scrolled", the driver lets the page's requests end before it asks again. @param {number} id @param {boolean} probe */
async function nextRows(id, probe) {
  const grid = gridFor(id);
  if (!walk.began) {
    walk.began = true;
    const { box, virtual } = viewOf(grid);
    if (virtual && box.scrollTop > 0) {
      await scrollBox(box, 0);
      await nextFrame();
      return batch([], "scrolled");
    }
    if (probe && !virtual && (await drive(grid, -1e4))) return batch([], "scrolled");
  }
  if (walk.driven) return batchAtEnd(grid, [], probe);
  if (!walk.rows && !walk.tail.length) walk.rows = readRows(grid);
  const { box, virtual, origin, below } = viewOf(grid);
  /** @type {Row[] | null} */
  let rows = [];
  if (walk.rows) {
    for (let step = walk.rows.next(); !step.done; step = walk.rows.next()) {
      if (rows.push(step.value) === 2000) break;
    }
    remember(rows, origin);
    if (rows.length === 2000) return batch(rows, "more");
    walk.rows = null;
    if (!walk.last || !(virtual || (probe && box.scrollHeight > box.clientHeight + 1)))
      return batchAtEnd(grid, rows, probe);
  } else {
    const grown = virtual || !walk.last?.isConnected || dataRows(grid).slice(-1)[0] !== walk.last;
    rows = grown ? rowsAfterTail(grid, origin) : [];
    const atEnd = box.scrollTop + box.clientHeight >= box.scrollHeight - 2;
    if (!rows?.some((row) => row.kind === "data")) {
      const unfinished = rows === null || (virtual && below > 0) || isBusy(grid);
      if (!unfinished && atEnd && walk.misses > 0) return batchAtEnd(grid, [], probe && !virtual);
      if (++walk.misses > 40)
        throw new Refusal(
          "INCOMPLETE",
          "the list draws only the rows in view, and scrolling did not draw the next ones",
        );
      // Lists put off drawing and loading until the scrolling has paused, so scrolling again at once would starve them.
      const before = version;
      await changed(atEnd && !unfinished ? (probe ? 500 : 50) : 300);
      if (rows && !atEnd && (version === before || walk.misses > 1))
        await scrollBox(box, box.scrollTop + (virtual ? box.clientHeight / 4 : box.scrollHeight));
      if (rows || !virtual || walk.misses % 4) return batch([], "scrolled");
      await scrollBox(box, walk.lastAt - box.clientHeight / 2);
      return batch([], "scrolled");
    }
    walk.misses = 0;
    remember(rows, origin);
  }
  // The last row read stays in view, so that the next rows can be joined to it.
  await scrollBox(box, virtual ? walk.lastAt - Math.min(box.clientHeight / 3, 80) : box.scrollHeight);
  return batch(rows, "scrolled");
}
