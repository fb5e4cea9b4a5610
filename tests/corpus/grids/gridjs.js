import { columns, loadPage, PAGE_SIZE } from "../page.js";

export const files = ["gridjs/dist/gridjs.umd.js", "gridjs/dist/theme/mermaid.min.css"];

function show(app, options) {
  new window.gridjs.Grid({
    columns: columns((id, name) => ({ id, name })),
    pagination: { limit: PAGE_SIZE, server: { url: (_, page) => String(page + 1) } },
    server: {
      url: "",
      async data({ url }) {
        const { rows, total } = await loadPage(Number(url));
        return { data: rows, total };
      },
    },
    ...options,
  }).render(app);
}

export const variants = {
  paged: (app) => show(app, {}),
  "fixed-header": (app) => show(app, { fixedHeader: true, height: "300px", sort: true }),
};
