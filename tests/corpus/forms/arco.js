import { sorted, vueControl } from "../form.js";

export const files = [
  "vue/dist/vue.global.prod.js",
  "@arco-design/web-vue/dist/arco-vue.min.js",
  "@arco-design/web-vue/dist/arco.min.css",
];

const mount = (element, page) => window.Vue.createApp(page).use(window.ArcoVue).mount(element);
const control = (tag, attributes, ...rest) =>
  vueControl(
    mount,
    `<a-form :model={}><a-form-item :label=label><${tag} v-model=v ${attributes} /></a-form-item></a-form>`,
    ...rest,
  );

export const controls = {
  select: control("a-select", ":options=cities"),
  multiple: control("a-select", ":options=cities multiple", ["bj"], sorted),
  remote: control("a-select", ":options=found allow-search :filter-option=false @search=find"),
  cascader: control("a-cascader", ":options=regions path-mode"),
  "tree-select": control(
    "a-tree-select",
    `:data=regions :field-names="{key: 'value', title: 'label'}" :tree-props="{defaultExpandAll: false}"`,
  ),
  boxes: control("a-checkbox-group", ":options=few", ["bj"], sorted),
  slider: control("a-slider", "", 0),
  date: control("a-date-picker", "disabled-input"),
  "date-time": control("a-date-picker", `show-time format="YYYY-MM-DD HH:mm" value-format="YYYY-MM-DD HH:mm"`),
  time: control("a-time-picker", "format=HH:mm"),
  range: control("a-range-picker", "", []),
};
