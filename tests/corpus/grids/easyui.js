import { columns, GRAND_TOTAL, loadPage, PAGE_SIZE } from "../page.js";

export const files = [
  "jquery-easyui/js/jquery.min.js",
  "jquery-easyui/js/jquery.easyui.min.js",
  "jquery-easyui/locale/easyui-lang-zh_CN.js",
  "jquery-easyui/css/easyui.css",
];

function show(app, frozenCount, options, plugin = "datagrid") {
  const all = columns((field, title) => ({ field, title, width: 140 }));
  const grid = window.$("<table>").appendTo(app);
  grid[plugin]({
    frozenColumns: [all.slice(0, frozenCount)],
    columns: [all.slice(frozenCount)],
    width: 880,
    height: 400,
    pagination: true,
    pageSize: PAGE_SIZE,
    loader: ({ page }, success) => void loadPage(page).then(success),
    ...options,
  });
}

export const variants = {
  paged: (app) => show(app, 0, {}),
  numbered: (app) => show(app, 0, { rownumbers: true, title: "发票" }),
  "wide-frozen": (app) => show(app, 2, { rownumbers: true }),
  tree: (app) => show(app, 0, { idField: "id", treeField: "no" }, "treegrid"),
  summed: (app) =>
    show(app, 1, {
      showFooter: true,
      loadFilter: (data) => ({ ...data, footer: [{ no: "合计", amount: GRAND_TOTAL }] }),
    }),
  empty: (app) => show(app, 1, {}),
};
