import { columns, load, PAGE_SIZE } from "../page.js";

export const files = ["ag-grid9/dist/ag-grid.min.js"];

async function show(app, options, pins = false) {
  app.style.height = "420px";
  app.className = "ag-fresh";
  const columnDefs = columns((field, headerName, at) => ({ field, headerName, width: 170, pinned: pins && at === 0 }));
  new window.agGrid.Grid(app, { columnDefs, rowData: (await load()).rows, ...options });
}

export const variants = {
  paged: (app) => show(app, { pagination: true, paginationPageSize: PAGE_SIZE }),
  "wide-pinned": (app) => show(app, {}, true),
};
