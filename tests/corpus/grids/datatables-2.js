import { columns, load, PAGE_SIZE } from "../page.js";

export const files = [
  "jquery/dist/jquery.min.js",
  "datatables.net/js/dataTables.min.js",
  "datatables.net-dt/css/dataTables.dataTables.min.css",
  "datatables.net-scroller/js/dataTables.scroller.min.js",
  "datatables.net-fixedcolumns/js/dataTables.fixedColumns.min.js",
];

function show(app, options) {
  window
    .$("<table class='display nowrap' style='width: 100%'>")
    .appendTo(app)
    .DataTable({
      serverSide: true,
      pageLength: PAGE_SIZE,
      columns: columns((data, title) => ({ data, title })),
      async ajax({ start, length, draw }, answer) {
        const { rows, total } = await load(start, length);
        answer({ draw, data: rows, recordsTotal: total, recordsFiltered: total });
      },
      ...options,
    });
}

export const variants = {
  paged: (app) => show(app, {}),
  "scroll-y": (app) => show(app, { scrollY: 250 }),
  "wide-frozen": (app) => show(app, { scrollX: true, scrollY: 250, fixedColumns: { start: 1, end: 1 } }),
  scroller: (app) => show(app, { scrollY: 300, scroller: true }),
  empty: (app) => show(app, { scrollY: 250 }),
};
