import { columns, loadPage, PAGE_SIZE } from "../page.js";

export const files = [
  "jquery/dist/jquery.min.js",
  "jsgrid/dist/jsgrid.min.js",
  "jsgrid/dist/jsgrid.min.css",
  "jsgrid/dist/jsgrid-theme.min.css",
];

function show(app, options) {
  window.$(app).jsGrid({
    width: "100%",
    height: 400,
    fields: columns((name, title) => ({ name, title, type: "text" })),
    autoload: true,
    paging: true,
    pageLoading: true,
    pageSize: PAGE_SIZE,
    controller: {
      async loadData({ pageIndex }) {
        const { rows, total } = await loadPage(pageIndex);
        return { data: rows, itemsCount: total };
      },
    },
    ...options,
  });
}

export const variants = {
  paged: (app) => show(app, {}),
  filters: (app) => show(app, { filtering: true, pageButtonCount: 3 }),
};
