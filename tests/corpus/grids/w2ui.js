import { columns, load } from "../page.js";

export const files = ["jquery/dist/jquery.min.js", "w2ui/w2ui-1.5.min.js", "w2ui/w2ui-1.5.min.css"];

async function show(app, freezes, options) {
  const { rows } = await load();
  window
    .$(app)
    .height(400)
    .w2grid({
      name: "grid",
      recid: "id",
      columns: columns((field, text, at) => ({ field, text, size: "150px", frozen: freezes && at === 0 })),
      records: rows,
      ...options,
    });
}

export const variants = {
  virtual: (app) => show(app, false, { show: { footer: true, toolbar: true } }),
  "wide-frozen": (app) => show(app, true, { show: { lineNumbers: true } }),
};
