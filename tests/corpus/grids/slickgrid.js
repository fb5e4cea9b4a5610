import { columns, load } from "../page.js";

export const files = [
  "sortablejs/Sortable.min.js",
  "slickgrid/dist/browser/slick.core.js",
  "slickgrid/dist/browser/slick.interactions.js",
  "slickgrid/dist/browser/slick.grid.js",
  "slickgrid/dist/styles/css/slick-alpine-theme.css",
];

async function show(app, options) {
  app.style.height = "400px";
  app.className = "slick-container";
  const { rows } = await load();
  new window.Slick.Grid(
    app,
    rows,
    columns((field, name) => ({ id: field, field, name, width: 140 })),
    options,
  );
}

export const variants = {
  virtual: (app) => show(app, {}),
  "wide-frozen": (app) => show(app, { frozenColumn: 0 }),
};
