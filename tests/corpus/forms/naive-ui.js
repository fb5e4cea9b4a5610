import { isoDay, isoDayAndTime, isoDays, isoMonth, isoTime, sorted, vueControl } from "../form.js";

export const files = ["vue/dist/vue.global.prod.js", "naive-ui/dist/index.prod.js"];

const mount = (element, page) => window.Vue.createApp(page).use(window.naive).mount(element);
const control = (tag, attributes, ...rest) =>
  vueControl(mount, `<n-form-item :label=label><${tag} v-model:value=v ${attributes} /></n-form-item>`, ...rest);

export const controls = {
  select: control("n-select", ":options=cities"),
  multiple: control("n-select", ":options=cities multiple", ["bj"], sorted),
  remote: control("n-select", ":options=found filterable remote @search=find"),
  cascader: control("n-cascader", ":options=regions check-strategy=child", null, (value) => ["sc", value]),
  "tree-select": control("n-tree-select", ":options=regions key-field=value"),
  switch: control("n-switch", "", false),
  slider: control("n-slider", "", 0),
  date: control("n-date-picker", "input-readonly", null, isoDay),
  "date-time": control("n-date-picker", "type=datetime", null, isoDayAndTime),
  month: control("n-date-picker", "type=month input-readonly", null, isoMonth),
  time: control("n-time-picker", "input-readonly format=HH:mm", null, isoTime),
  range: control("n-date-picker", "type=daterange input-readonly", null, isoDays),
};
