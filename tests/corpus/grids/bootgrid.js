import { columns, load, PAGE_SIZE } from "../page.js";

export const files = [
  "jquery/dist/jquery.min.js",
  "bootstrap3/dist/css/bootstrap.min.css",
  "jquery-bootgrid/dist/jquery.bootgrid.min.js",
  "jquery-bootgrid/dist/jquery.bootgrid.min.css",
];

export const variants = {
  async paged(app) {
    const { rows } = await load();
    const headings = columns((key, title) => `<th data-column-id=${key}>${title}</th>`);
    app.innerHTML = `<table class=table><thead><tr>${headings.join("")}</tr></thead></table>`;
    window.$("table").bootgrid({ rowCount: PAGE_SIZE }).bootgrid("append", rows);
  },
};
