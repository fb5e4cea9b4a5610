import { columns, vuePage } from "../page.js";

export const files = ["vue2/dist/vue.min.js", "vuetify2/dist/vuetify.min.js", "vuetify2/dist/vuetify.min.css"];

function show(app, template, more, size) {
  new window.Vue({ ...vuePage(template, more, size), vuetify: new window.Vuetify(), el: app });
}

const table = (attributes) =>
  `<v-app><v-data-table :headers=all :items=rows :loading=loading :server-items-length=total :items-per-page=size @update:page=go ${attributes} /></v-app>`;
const all = () => ({ all: columns((value, text) => ({ value, text })) });

export const variants = {
  paged: (app) => show(app, table("show-select"), all()),
  "fixed-header": (app) => show(app, table("fixed-header height=300"), all()),
};
