import { columns, load } from "../page.js";

export const files = [
  "jquery1/dist/jquery.min.js",
  "jquery-ui-dist/jquery-ui.min.js",
  "slickgrid2/lib/jquery.event.drag-2.3.0.js",
  "slickgrid2/slick.core.js",
  "slickgrid2/slick.grid.js",
  "slickgrid2/slick.grid.css",
];

async function show(app) {
  app.style.height = "400px";
  const { rows } = await load();
  new window.Slick.Grid(
    app,
    rows,
    columns((field, name) => ({ id: field, field, name, width: 140 })),
    {},
  );
}

export const variants = { virtual: show, wide: show };
