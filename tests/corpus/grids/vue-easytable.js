import { ALL, columns, frozenSide, vuePage } from "../page.js";

export const files = [
  "vue2/dist/vue.min.js",
  "vue-easytable/libs/umd/index.js",
  "vue-easytable/libs/theme-default/index.css",
];

function show(app, template, more, size) {
  new window.Vue({ ...vuePage(template, more, size), el: app });
}

const table = (attributes) =>
  `<ve-table row-key-field-name=id :columns=all :table-data=rows :max-height=400 ${attributes} />`;
const all = () => ({
  all: columns((field, title, at, isLast) => ({ field, key: field, title, width: 150, fixed: frozenSide(at, isLast) })),
});

export const variants = {
  "wide-frozen": (app) =>
    show(
      app,
      table(":scroll-width=4500") + "<ve-pagination :total=total :page-size=size @on-page-number-change=go />",
      all(),
    ),
  virtual: (app) => show(app, table(`:virtual-scroll-option="{enable: true}"`), all(), ALL),
};
