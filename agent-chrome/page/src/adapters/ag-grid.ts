import type { Adapter } from "./adapter.ts";

/** Its old versions have no roles, and a pinned pane of one column looks like no grid. */
export const OLD_AG_GRID: Adapter = {
  root: ".ag-root:not([role])",
  rows: ".ag-row",
  cells: ".ag-cell",
  headings: ".ag-header-cell",
};
