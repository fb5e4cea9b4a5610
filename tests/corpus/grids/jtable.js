import { columns, load, PAGE_SIZE } from "../page.js";

export const files = [
  "jquery/dist/jquery.min.js",
  "jquery-ui-dist/jquery-ui.min.js",
  "jquery-ui-dist/jquery-ui.min.css",
  "jtable/lib/jquery.jtable.min.js",
  "jtable/lib/themes/lightcolor/gray/jtable.min.css",
];

function show(app, options) {
  function listAction(_, { jtStartIndex, jtPageSize }) {
    const answer = window.$.Deferred();
    load(jtStartIndex, jtPageSize).then(({ rows, total }) =>
      answer.resolve({ Result: "OK", Records: rows, TotalRecordCount: total }),
    );
    return answer;
  }
  const fields = Object.fromEntries(columns((key, title) => [key, { title }]));
  window
    .$(app)
    .jtable({ title: "Invoices", paging: true, pageSize: PAGE_SIZE, actions: { listAction }, fields, ...options })
    .jtable("load");
}

export const variants = {
  paged: (app) => show(app, {}),
  minimal: (app) =>
    show(app, { pageList: "minimal", gotoPageArea: "textbox", selecting: true, selectingCheckboxes: true }),
};
