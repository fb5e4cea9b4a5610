import { columns, GRAND_TOTAL, load, PAGE_SIZE } from "../page.js";

export const files = [
  "jquery/dist/jquery.min.js",
  "bootstrap3/dist/css/bootstrap.min.css",
  "bootstrap-table11/dist/bootstrap-table.min.js",
  "bootstrap-table11/dist/bootstrap-table.min.css",
  "bootstrap-table11/dist/locale/bootstrap-table-zh-CN.min.js",
];

function show(app, options) {
  window
    .$("<table>")
    .appendTo(app)
    .bootstrapTable({
      columns: [{ checkbox: true }, ...columns((field, title) => ({ field, title, sortable: true }))],
      pagination: true,
      sidePagination: "server",
      pageSize: PAGE_SIZE,
      ajax: async ({ data, success }) => success(await load(data.offset, data.limit)),
      ...options,
    });
}

export const variants = {
  paged: (app) => show(app, {}),
  height: (app) => show(app, { height: 400, search: true }),
  summed: (app) =>
    show(app, {
      height: 400,
      showFooter: true,
      columns: columns((field, title, at) => ({
        field,
        title,
        footerFormatter: () => ["Total", "", "", "", GRAND_TOTAL][at],
      })),
    }),
  empty: (app) => show(app, {}),
};
