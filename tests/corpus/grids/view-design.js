import { columns, frozenSide, vuePage } from "../page.js";

export const files = ["vue2/dist/vue.min.js", "view-design/dist/iview.min.js", "view-design/dist/styles/iview.css"];

function show(app, template, more, size) {
  new window.Vue({ ...vuePage(template, more, size), el: app });
}

const listing = (table, pager) =>
  `<Table :columns=all :data=rows :loading=loading ${table} /><Page :total=total :page-size=size @on-change=go ${pager} />`;
const all = (freezes) => ({
  all: columns((key, title, at, isLast) => ({
    key,
    title,
    width: 150,
    tree: at === 0,
    fixed: freezes && frozenSide(at, isLast),
  })),
});

export const variants = {
  simple: (app) => show(app, listing("", "simple"), all(false)),
  "wide-frozen": (app) => show(app, listing("height=400", "show-total show-elevator"), all(true)),
  tree: (app) => show(app, listing("row-key=id", ""), all(false)),
};
