import { sorted, vueControl } from "../form.js";

export const files = [
  "vue/dist/vue.global.prod.js",
  "quasar/dist/quasar.umd.prod.js",
  "quasar/dist/quasar.prod.css",
  "material-icons/iconfont/filled.css",
];

const mount = (element, page) => window.Vue.createApp(page).use(window.Quasar).mount(element);
const select = (attributes) =>
  `<q-select v-model=v :label=label :options=cities emit-value map-options ${attributes} />`;

export const controls = {
  select: vueControl(mount, select("")),
  multiple: vueControl(mount, select("multiple use-chips"), ["bj"], sorted),
  switch: vueControl(mount, "<q-toggle v-model=v :label=label />", false),
  slider: vueControl(mount, "<div>{{label}}</div><q-slider v-model=v />", 0),
  date: vueControl(
    mount,
    `<q-input v-model=v :label=label readonly><template #append><q-icon name=event class=cursor-pointer>
      <q-popup-proxy cover><q-date v-model=v mask=YYYY-MM-DD /></q-popup-proxy></q-icon></template></q-input>`,
  ),
};
