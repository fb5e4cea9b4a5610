import { ALL, columns, frozenSide, vuePage } from "../page.js";

export const files = [
  "vue/dist/vue.global.prod.js",
  "tdesign-vue-next/dist/tdesign.min.js",
  "tdesign-vue-next/dist/tdesign.min.css",
];

function show(app, template, more, size) {
  window.Vue.createApp(vuePage(template, more, size))
    .use(window.TDesign)
    .mount(app);
}

const table = (attributes) => `<t-table row-key=id :columns=all :data=rows :loading=loading ${attributes} />`;
const paged = (theme) =>
  `:pagination="{current: page, pageSize: size, total, theme: '${theme}'}" @page-change="go($event.current)"`;
const all = () => ({
  all: columns((colKey, title, at, isLast) => ({ colKey, title, width: 150, fixed: frozenSide(at, isLast) })),
});

export const variants = {
  simple: (app) => show(app, table(paged("simple")), all()),
  "wide-frozen": (app) => show(app, table(`${paged("default")} :max-height=400`), all()),
  virtual: (app) => show(app, table(`:height=400 :scroll="{type: 'virtual'}"`), all(), ALL),
};
