import { sorted, vueControl } from "../form.js";

export const files = [
  "vue/dist/vue.global.prod.js",
  "tdesign-vue-next/dist/tdesign.min.js",
  "tdesign-vue-next/dist/tdesign.min.css",
];

const mount = (element, page) => window.Vue.createApp(page).use(window.TDesign).mount(element);
const control = (tag, attributes, ...rest) =>
  vueControl(
    mount,
    `<t-form><t-form-item :label=label><${tag} v-model=v ${attributes} /></t-form-item></t-form>`,
    ...rest,
  );

export const controls = {
  select: control("t-select", ":options=cities"),
  multiple: control("t-select", ":options=cities multiple", ["bj"], sorted),
  cascader: control("t-cascader", ":options=regions value-type=full", []),
  "tree-select": control("t-tree-select", ":data=regions"),
  switch: control("t-switch", "", false),
  slider: control("t-slider", "", 0),
  date: control("t-date-picker", "", ""),
  month: control("t-date-picker", "mode=month", ""),
  time: control("t-time-picker", "format=HH:mm", ""),
  range: control("t-date-range-picker", "", []),
};
