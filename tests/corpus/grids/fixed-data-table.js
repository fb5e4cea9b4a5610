import { columns, load } from "../page.js";

export const files = [
  "react16/umd/react.production.min.js",
  "react-dom16/umd/react-dom.production.min.js",
  "fixed-data-table-2/dist/fixed-data-table.min.js",
  "fixed-data-table-2/dist/fixed-data-table.min.css",
];

async function show(app, allowCellsRecycling) {
  const { React, ReactDOM, FixedDataTable } = window;
  const { Table, Column, Cell } = FixedDataTable;
  const h = React.createElement;
  const { rows } = await load();
  const described = columns((key, title, at) =>
    h(Column, {
      width: 150,
      fixed: at === 0,
      allowCellsRecycling,
      header: h(Cell, null, title),
      cell: (place) => h(Cell, place, rows[place.rowIndex][key]),
    }),
  );
  ReactDOM.render(
    h(Table, { rowsCount: rows.length, rowHeight: 36, headerHeight: 36, width: 880, height: 400 }, ...described),
    app,
  );
}

export const variants = {
  virtual: (app) => show(app, false),
  wide: (app) => show(app, true),
};
