import { ALL, columns, reactPage } from "../page.js";

export const files = ["rsuite-table/dist/css/rsuite-table.min.css"];

async function show(app, options) {
  const [{ createElement: h, default: React }, { createRoot }, { Table, Column, HeaderCell, Cell }] = await Promise.all(
    [import("react"), import("react-dom/client"), import("rsuite-table")],
  );
  const described = columns((dataKey, title, at) =>
    h(Column, { width: 150, fixed: at === 0 }, h(HeaderCell, null, title), h(Cell, { dataKey })),
  );
  createRoot(app).render(
    reactPage(React, ({ rows }) => h(Table, { data: rows, height: 400, ...options }, ...described), ALL),
  );
}

export const variants = {
  virtual: (app) => show(app, { virtualized: true }),
  wide: (app) => show(app, {}),
};
