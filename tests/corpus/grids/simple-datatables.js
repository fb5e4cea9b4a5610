import { columns, load } from "../page.js";

export const files = ["simple-datatables/dist/umd/simple-datatables.js", "simple-datatables/dist/style.css"];

async function show(app, options) {
  const { rows } = await load();
  const data = { headings: columns((key, title) => title), data: rows.map((row) => columns((key) => row[key])) };
  new window.simpleDatatables.DataTable(app.appendChild(document.createElement("table")), {
    data,
    type: "string",
    perPage: 25,
    ...options,
  });
}

export const variants = {
  paged: (app) => show(app, {}),
  "scroll-y": (app) => show(app, { scrollY: "300px" }),
};
