import { ALL, columns, vuePage } from "../page.js";

export const files = ["vue/dist/vue.global.prod.js", "primevue/umd/primevue.min.js", "@primeuix/themes/umd/aura.js"];

function show(app, template, more, size) {
  const { Vue, PrimeVue, PrimeUIX } = window;
  const page = Vue.createApp(vuePage(template, more, size));
  page.use(PrimeVue.Config, { theme: { preset: PrimeUIX.Themes.Aura } });
  page.component("p-table", PrimeVue.DataTable).component("p-column", PrimeVue.Column).mount(app);
}

const table = (attributes) =>
  `<p-table :value=rows :loading=loading ${attributes}><p-column v-for="one in all" v-bind=one /></p-table>`;
const all = () => ({ all: columns((field, header) => ({ field, header, sortable: true })) });
const PAGED = `lazy paginator :rows=size :total-records=total @page="go($event.page + 1)"`;

export const variants = {
  paged: (app) => show(app, table(PAGED), all()),
  "drop-down": (app) =>
    show(app, table(`${PAGED} paginator-template="PrevPageLink JumpToPageDropdown NextPageLink"`), all()),
  virtual: (app) =>
    show(app, table(`scrollable scroll-height=400px :virtual-scroller-options="{itemSize: 46}"`), all(), ALL),
};
