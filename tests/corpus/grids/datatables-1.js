import { columns, load, PAGE_SIZE } from "../page.js";

export const files = [
  "jquery/dist/jquery.min.js",
  "datatables1/media/js/jquery.dataTables.min.js",
  "datatables1/media/css/jquery.dataTables.min.css",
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
  german: (app) =>
    show(app, {
      pagingType: "simple",
      language: { info: "Seite _PAGE_ von _PAGES_", paginate: { previous: "Zurück", next: "Weiter" } },
    }),
  "unlisted-language": (app) =>
    show(app, {
      pagingType: "full",
      language: {
        info: "Ukurasa _PAGE_ kati ya _PAGES_",
        paginate: { first: "Mwanzo", previous: "Nyuma", next: "Mbele", last: "Mwisho" },
      },
    }),
};
