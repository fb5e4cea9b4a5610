import { isoDay, isoDays, isoMonth, regions, sorted, vueControl } from "../form.js";

export const files = ["vue/dist/vue.global.prod.js", "primevue/umd/primevue.min.js", "@primeuix/themes/umd/aura.js"];

function control(component, attributes, ...rest) {
  function mount(element, page) {
    const { Vue, PrimeVue, PrimeUIX } = window;
    const app = Vue.createApp(page).use(PrimeVue.Config, { theme: { preset: PrimeUIX.Themes.Aura } });
    app.component("p-control", PrimeVue[component]).mount(element);
  }
  return vueControl(mount, `<label for=v>{{label}}</label> <p-control v-model=v input-id=v ${attributes} />`, ...rest);
}
const LIST = ":options=cities option-label=label option-value=value";

export const controls = {
  select: control("Select", LIST),
  multiple: control("MultiSelect", `${LIST} filter`, ["bj"], sorted),
  "tree-select": control("TreeSelect", ":options=tree", null, (value) => Object.keys(value ?? {}), {
    tree: regions("key", "label"),
  }),
  number: control("InputNumber", "mode=currency currency=EUR locale=de-DE"),
  slider: control("Slider", "", 0),
  date: control("DatePicker", "", null, isoDay),
  month: control("DatePicker", "view=month date-format=mm/yy", null, isoMonth),
  range: control("DatePicker", "selection-mode=range :manual-input=false", null, isoDays),
};
