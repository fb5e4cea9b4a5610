import { columns, load, PAGE_SIZE } from "../page.js";

export const files = ["webix/webix.min.js", "webix/webix.min.css"];

async function show(app, options) {
  app.innerHTML = "<div id=grid></div><div id=pager></div>";
  window.webix.ui({
    view: "datatable",
    container: "grid",
    width: 880,
    height: 400,
    columns: columns((id, header) => ({ id, header, width: 150 })),
    data: (await load()).rows,
    ...options,
  });
}

export const variants = {
  virtual: (app) => show(app, {}),
  paged: (app) => show(app, { pager: { container: "pager", size: PAGE_SIZE, group: 5 } }),
  "wide-frozen": (app) => show(app, { leftSplit: 1 }),
  "filters-summed": (app) =>
    show(app, {
      footer: true,
      columns: columns((id, title) => ({
        id,
        header: [title, { content: "textFilter" }],
        footer: id === "amount" ? { content: "summColumn" } : "",
        width: 150,
      })),
    }),
};
