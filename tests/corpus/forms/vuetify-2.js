import { sorted, vueControl } from "../form.js";

export { files } from "../grids/vuetify-2.js";

const mount = (el, page) => new window.Vue({ ...page, vuetify: new window.Vuetify(), el });
const control = (template, ...rest) => vueControl(mount, `<v-app>${template}</v-app>`, ...rest);
const list = (tag, attributes = "") => `<${tag} v-model=v :label=label :items=cities item-text=label ${attributes} />`;
const picker = (attributes) =>
  control(`<v-menu :close-on-content-click=false offset-y min-width=auto>
    <template #activator="{on}"><v-text-field :value=v :label=label readonly v-on=on /></template>
    <v-date-picker v-model=v ${attributes} /></v-menu>`);

export const controls = {
  select: control(list("v-select")),
  multiple: control(list("v-select", "multiple chips"), ["bj"], sorted),
  "select-searched": control(list("v-autocomplete")),
  switch: control("<v-switch v-model=v :label=label />", false),
  slider: control("<v-slider v-model=v :label=label />", 0),
  date: picker(""),
  month: picker("type=month"),
};
