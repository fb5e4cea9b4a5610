import { columns, load } from "../page.js";

export const files = ["handsontable/dist/handsontable.full.min.js", "handsontable/dist/handsontable.full.min.css"];

async function show(app, options) {
  new window.Handsontable(app, {
    data: (await load()).rows,
    columns: columns((data) => ({ data })),
    colHeaders: columns((key, title) => title),
    colWidths: 140,
    width: 880,
    height: 400,
    ...options,
  });
}

export const variants = {
  virtual: (app) => show(app, {}),
  "wide-frozen": (app) => show(app, { rowHeaders: true, fixedColumnsLeft: 1 }),
};
