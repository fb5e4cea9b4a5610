import { sorted, vueControl } from "../form.js";

export const files = [
  "vue2/dist/vue.min.js",
  "moment/min/moment.min.js",
  "ant-design-vue1/dist/antd.min.js",
  "ant-design-vue1/dist/antd.min.css",
];

const mount = (el, page) => new window.Vue({ ...page, el });
const select = (attributes, ...rest) =>
  vueControl(mount, `<a-form-item :label=label><a-select v-model=v ${attributes} /></a-form-item>`, ...rest);

export const controls = {
  select: select(":options=cities"),
  multiple: select(":options=cities mode=multiple", ["bj"], sorted),
  remote: select(":options=found show-search :filter-option=false @search=find"),
};
