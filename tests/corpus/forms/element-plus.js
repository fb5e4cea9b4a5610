import { isoDay, isoDayAndTime, isoDays, isoMonth, isoTime, sorted, vueControl } from "../form.js";

export const files = [
  "vue/dist/vue.global.prod.js",
  "element-plus/dist/index.full.min.js",
  "element-plus/dist/index.css",
];

const mount = (element, page) => window.Vue.createApp(page).use(window.ElementPlus).mount(element);
const control = (template, ...rest) =>
  vueControl(
    mount,
    `<el-form label-width=80px><el-form-item :label=label>${template}</el-form-item></el-form>`,
    ...rest,
  );
const select = (attributes, list = "cities") =>
  `<el-select v-model=v ${attributes}><el-option v-for="one in ${list}" :key=one.value v-bind=one /></el-select>`;
const picker = (attributes, toSent) => control(`<el-date-picker v-model=v ${attributes} />`, null, toSent);

export const controls = {
  select: control(select("")),
  multiple: control(select("multiple"), ["bj"], sorted),
  remote: control(select("filterable remote :remote-method=find", "found")),
  autocomplete: control(
    `<el-autocomplete v-model=v value-key=label :fetch-suggestions="(words, give) => search(words).then(give)" />`,
  ),
  cascader: control("<el-cascader v-model=v :options=regions />"),
  "cascader-by-list": control(
    `<el-cascader v-model=v :options=regions :props="{expandTrigger: 'hover'}" filterable />`,
  ),
  "select-virtual": control("<el-select-v2 v-model=v :options=cities />"),
  "tree-select": control("<el-tree-select v-model=v :data=regions />"),
  tree: vueControl(
    mount,
    `<el-tree :data=regions node-key=value show-checkbox default-expand-all @check="(_, all) => v = all.checkedKeys" />`,
  ),
  radio: control(
    `<el-radio-group v-model=v><el-radio-button v-for="one in few" :value=one.value>{{one.label}}</el-radio-button></el-radio-group>`,
  ),
  switch: control("<el-switch v-model=v />", false),
  slider: control("<el-slider v-model=v />", 0),
  number: control("<el-input-number v-model=v :precision=2 />", 1),
  date: picker("format=DD/MM/YYYY", isoDay),
  "date-far": picker(":editable=false", isoDay),
  "date-time": picker("type=datetime :editable=false", isoDayAndTime),
  month: picker("type=month :editable=false", isoMonth),
  time: control("<el-time-picker v-model=v :editable=false format=HH:mm />", null, isoTime),
  range: picker("type=daterange", isoDays),
  "range-read-only": picker("type=daterange :editable=false", isoDays),
};
