import { ALL, columns, vuePage } from "../page.js";

export const files = [
  "vue/dist/vue.global.prod.js",
  "quasar/dist/quasar.umd.prod.js",
  "quasar/dist/quasar.prod.css",
  "material-icons/iconfont/filled.css",
];

function show(app, template, more, size) {
  window.Vue.createApp(vuePage(template, more, size))
    .use(window.Quasar)
    .mount(app);
}

const all = () => ({ all: columns((name, label) => ({ name, label, field: name })) });

export const variants = {
  paged: (app) =>
    show(
      app,
      `<q-table :rows=rows :columns=all :loading=loading :pagination="{page, rowsPerPage: size, rowsNumber: total}" @update:pagination="() => {}" @request="go($event.pagination.page)" />`,
      all(),
    ),
  virtual: (app) =>
    show(
      app,
      `<q-table style="height: 400px" :rows=rows :columns=all virtual-scroll :rows-per-page-options="[0]" />`,
      all(),
      ALL,
    ),
};
