// What the pages under grids/ share. A page's path is /LIBRARY/VARIANT/, and its rows come from "rows" under that.

import { columnsFor, PAGE_SIZE, rowsFor } from "./data.js";

export { PAGE_SIZE };

/** Each column, as `describe(key, title, index, isLast)` puts it for a library. */
export function columns(describe) {
  const all = columnsFor(location.pathname.split("/")[2]);
  return all.map(({ key, title }, at) => describe(key, title, at, at === all.length - 1));
}

/** `{total, rows}` from the server. */
export async function load(offset = 0, limit = 1000) {
  const response = await fetch(`rows?offset=${offset}&limit=${limit}`);
  return unsealed(await response.json());
}

export function unsealed(answer) {
  return answer.sealed ? JSON.parse(decodeURIComponent(answer.sealed)) : answer;
}

/** Pages count from 1. */
export function loadPage(page, size = PAGE_SIZE) {
  return load((page - 1) * size, size);
}

/** "left" for the first column, and "right" for the last. */
export function frozenSide(at, isLast) {
  if (at === 0) return "left";
  return isLast ? "right" : undefined;
}

/** A component for Vue 2 or 3. Its template sees `rows`, `total`, `page`, `loading`, `go(page)` and all of `more`. */
export function vuePage(template, more = {}, size = PAGE_SIZE) {
  return {
    template: `<div>${template}</div>`,
    data: () => ({ rows: [], total: 0, page: 1, size, loading: false, ...more }),
    created() {
      this.go(1);
    },
    methods: {
      async go(page) {
        Object.assign(this, { page, loading: true });
        Object.assign(this, await loadPage(page, size), { loading: false });
      },
    },
  };
}

/** A React component. `render` gets `{rows, total, page, loading, go}`. */
export function reactPage(React, render, size = PAGE_SIZE) {
  return React.createElement(() => {
    const [state, setState] = React.useState({ rows: [], total: 0, page: 1, loading: true });
    async function go(page) {
      setState((before) => ({ ...before, page, loading: true }));
      setState({ ...(await loadPage(page, size)), page, loading: false });
    }
    React.useEffect(() => void go(1), []);
    return render({ ...state, go });
  });
}

/** As a page's size: every row at once. */
export const ALL = 1000;

/** The sum of all the amounts, for a row of totals. */
export const GRAND_TOTAL = rowsFor("")
  .reduce((sum, row) => sum + Number(row.amount), 0)
  .toFixed(2);

/** The columns, with all but the first two under one heading. `group` makes that from its title and its columns. */
export function underHeading(described, group) {
  return [...described.slice(0, 2), group("Details", described.slice(2))];
}
