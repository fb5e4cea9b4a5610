import { isoDay, isoDayAndTime, isoDays, isoMonth, sorted, vueControl } from "../form.js";

export const files = ["vue2/dist/vue.min.js", "view-design/dist/iview.min.js", "view-design/dist/styles/iview.css"];

const mount = (el, page) => new window.Vue({ ...page, el });
const control = (template, ...rest) =>
  vueControl(mount, `<i-form :label-width=80><form-item :label=label>${template}</form-item></i-form>`, ...rest);
const select = (attributes, list = "cities") =>
  `<i-select v-model=v ${attributes}><i-option v-for="one in ${list}" :key=one.value :value=one.value>{{one.label}}</i-option></i-select>`;
const picker = (attributes, toSent) => control(`<date-picker v-model=v ${attributes} />`, null, toSent);

export const controls = {
  select: control(select("")),
  multiple: control(select("multiple"), ["bj"], sorted),
  remote: control(select("filterable :remote-method=find", "found")),
  cascader: control("<cascader v-model=v :data=regions />", []),
  "switch-off": control("<i-switch v-model=v />", true),
  slider: control("<slider v-model=v />", 0),
  date: picker(":editable=false", isoDay),
  "date-time": picker("type=datetime", isoDayAndTime),
  month: picker("type=month :editable=false", isoMonth),
  range: picker("type=daterange", isoDays),
};
