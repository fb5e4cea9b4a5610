import { columns, vuePage } from "../page.js";

export const files = [
  "vue2/dist/vue.min.js",
  "vue-good-table/dist/vue-good-table.min.js",
  "vue-good-table/dist/vue-good-table.min.css",
];

function show(app, attributes) {
  const template = `<vue-good-table mode=remote :columns=all :rows=rows :total-rows=total :is-loading=loading :pagination-options="{enabled: true, perPage: size}" @on-page-change="go($event.currentPage)" ${attributes} />`;
  const all = columns((field, label) => ({ field, label, filterOptions: { enabled: true } }));
  window.Vue.use(window["vue-good-table"].default);
  new window.Vue({ ...vuePage(template, { all }), el: app });
}

export const variants = {
  paged: (app) => show(app, "line-numbers"),
  "fixed-header": (app) => show(app, "fixed-header max-height=300px"),
};
