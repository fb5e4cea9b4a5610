import { columns, load, PAGE_SIZE } from "../page.js";

export const files = [
  "tui-pagination/dist/tui-pagination.min.js",
  "tui-pagination/dist/tui-pagination.min.css",
  "tui-grid/dist/tui-grid.min.js",
  "tui-grid/dist/tui-grid.min.css",
];

async function show(app, options) {
  const { rows } = await load();
  const described = columns((name, header) => ({ name, header, width: 150 }));
  new window.tui.Grid({ el: app, usageStatistics: false, columns: described, data: rows, bodyHeight: 350, ...options });
}

export const variants = {
  paged: (app) => show(app, { rowHeaders: ["rowNum"], pageOptions: { useClient: true, perPage: PAGE_SIZE } }),
  "wide-frozen": (app) => show(app, { columnOptions: { frozenCount: 1 } }),
};
