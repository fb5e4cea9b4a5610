import { columns, frozenSide, loadPage, PAGE_SIZE } from "../page.js";

export const files = ["gridmanager/index.js", "gridmanager/index.css"];

function show(app, freezes) {
  app.appendChild(document.createElement("table")).GM({
    gridManagerName: "invoices",
    height: "450px",
    supportAjaxPage: true,
    pageSize: PAGE_SIZE,
    dataKey: "rows",
    totalsKey: "total",
    ajaxData: (settings, { cPage }) => loadPage(cPage),
    columnData: columns((key, text, at, isLast) => ({
      key,
      text,
      width: "150px",
      fixed: freezes ? frozenSide(at, isLast) : undefined,
    })),
  });
}

export const variants = {
  paged: (app) => show(app, false),
  "wide-frozen": (app) => show(app, true),
};
