import { ALL, columns, vuePage } from "../page.js";

export const files = [
  "vue/dist/vue.global.prod.js",
  "@arco-design/web-vue/dist/arco-vue.min.js",
  "@arco-design/web-vue/dist/arco.min.css",
];

function show(app, template, more, size) {
  window.Vue.createApp(vuePage(template, more, size))
    .use(window.ArcoVue)
    .mount(app);
}

const table = (attributes) => `<a-table row-key=id :columns=all :data=rows :loading=loading ${attributes} />`;
const PAGED = `:pagination="{current: page, pageSize: size, total}" @page-change=go`;
const all = () => ({ all: columns((dataIndex, title) => ({ dataIndex, title, width: 150 })) });

export const variants = {
  "wide-scroll": (app) => show(app, table(`${PAGED} :scroll="{x: 4500, y: 300}"`), all()),
  tree: (app) => show(app, table(PAGED), all()),
  virtual: (app) => show(app, table(`:pagination=false :virtual-list-props="{height: 400}"`), all(), ALL),
};
