import { columns, frozenSide, PAGE_SIZE, unsealed } from "../page.js";

export const files = ["layui-src/dist/layui.js", "layui-src/dist/css/layui.css"];

function show(app, freezes, options) {
  app.innerHTML = "<table id=grid></table>";
  window.layui.use("table", () =>
    window.layui.table.render({
      elem: "#grid",
      url: "rows",
      page: true,
      limit: PAGE_SIZE,
      cols: [
        [
          { type: "checkbox", fixed: freezes && "left" },
          ...columns((field, title, at, isLast) => ({
            field,
            title,
            width: 140,
            sort: true,
            totalRow: field === "amount",
            fixed: freezes && frozenSide(at, isLast),
          })),
        ],
      ],
      parseData(answer) {
        const { rows, total } = unsealed(answer);
        return { code: 0, count: total, data: rows };
      },
      ...options,
    }),
  );
}

export const variants = {
  paged: (app) => show(app, false, {}),
  "wide-frozen": (app) => show(app, true, { height: 400, toolbar: true }),
  summed: (app) => show(app, true, { totalRow: true }),
  empty: (app) => show(app, true, {}),
};
