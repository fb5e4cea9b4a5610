import { columns, vuePage } from "../page.js";

export const files = [
  "vue2/dist/vue.min.js",
  "bootstrap4/dist/css/bootstrap.min.css",
  "bootstrap-vue/dist/bootstrap-vue.min.js",
  "bootstrap-vue/dist/bootstrap-vue.min.css",
];

function show(app, template, more, size) {
  new window.Vue({ ...vuePage(template, more, size), el: app });
}

const listing = (attributes) =>
  `<b-table :fields=all :items=rows :busy=loading ${attributes} /><b-pagination :value=page :total-rows=total :per-page=size @change=go />`;
const all = () => ({ all: columns((key, label) => ({ key, label, sortable: true })) });

export const variants = {
  paged: (app) => show(app, listing("striped foot-clone"), all()),
  sticky: (app) => show(app, listing("sticky-header"), all()),
};
