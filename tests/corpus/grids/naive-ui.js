import { ALL, columns, frozenSide, vuePage } from "../page.js";

export const files = ["vue/dist/vue.global.prod.js", "naive-ui/dist/index.prod.js"];

function show(app, template, more, size) {
  window.Vue.createApp(vuePage(template, more, size))
    .use(window.naive)
    .mount(app);
}

const table = (attributes) =>
  `<n-data-table :columns=all :data=rows :loading=loading :row-key="(row) => row.id" ${attributes} />`;
const PAGED = `remote :pagination="{page, pageSize: size, itemCount: total}" @update:page=go`;
const all = (freezes) => ({
  all: columns((key, title, at, isLast) => ({
    key,
    title,
    width: 150,
    fixed: freezes ? frozenSide(at, isLast) : undefined,
  })),
});

export const variants = {
  paged: (app) => show(app, table(PAGED), all(false)),
  tree: (app) => show(app, table(PAGED), all(false)),
  "wide-virtual": (app) =>
    show(
      app,
      table(
        `:max-height=400 :scroll-x=4500 virtual-scroll virtual-scroll-x virtual-scroll-header :header-height=48 :min-row-height=48 :height-for-row="() => 48"`,
      ),
      all(true),
      ALL,
    ),
};
