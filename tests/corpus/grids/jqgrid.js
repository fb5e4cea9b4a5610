import { columns, GRAND_TOTAL, loadPage, PAGE_SIZE } from "../page.js";

export const files = [
  "jquery/dist/jquery.min.js",
  "bootstrap3/dist/css/bootstrap.min.css",
  "free-jqgrid/js/jquery.jqgrid.min.js",
  "free-jqgrid/css/ui.jqgrid.min.css",
];

function show(app, options) {
  return window
    .$("<table id=grid>")
    .appendTo(app)
    .jqGrid({
      colModel: columns((name, label, at) => ({ name, label, width: 140, frozen: at === 0 })),
      guiStyle: "bootstrap",
      iconSet: "glyph",
      pager: true,
      rowNum: PAGE_SIZE,
      height: 300,
      async datatype({ page }) {
        const { rows, total } = await loadPage(page);
        this.addJSONData({ rows, page, records: total, total: Math.ceil(total / PAGE_SIZE) });
      },
      ...options,
    });
}

export const variants = {
  paged: (app) => show(app, { viewrecords: true, rownumbers: true, caption: "Invoices" }).jqGrid("filterToolbar"),
  "wide-frozen": (app) => show(app, { width: 880, shrinkToFit: false }).jqGrid("setFrozenColumns"),
  grouped: (app) => show(app, { grouping: true, groupingView: { groupField: ["city"] } }),
  summed: (app) => show(app, { footerrow: true }).jqGrid("footerData", "set", { no: "Total", amount: GRAND_TOTAL }),
};
