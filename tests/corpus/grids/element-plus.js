import { ALL, columns, frozenSide, vuePage } from "../page.js";

export const files = [
  "vue/dist/vue.global.prod.js",
  "element-plus/dist/index.full.min.js",
  "element-plus/dist/index.css",
];

function show(app, template, more, size) {
  window.Vue.createApp(vuePage(template, more, size))
    .use(window.ElementPlus)
    .mount(app);
}

const table = (attributes) =>
  `<el-table :data=rows v-loading=loading ${attributes}><el-table-column v-for="one in all" :key=one.prop v-bind=one /></el-table>`;
const pager = (layout) =>
  `<el-pagination layout="${layout}" :total=total :page-size=size :current-page=page @current-change=go @size-change="() => {}" />`;
const all = (freezes) => ({
  all: columns((prop, label, at, isLast) => ({
    prop,
    label,
    width: 150,
    sortable: "custom",
    fixed: freezes && frozenSide(at, isLast),
  })),
});

export const variants = {
  paged: (app) => show(app, table("") + pager("prev, pager, next"), all(false)),
  "wide-frozen": (app) => show(app, table("height=400") + pager("total, sizes, prev, pager, next, jumper"), all(true)),
  tree: (app) => show(app, table("row-key=id") + pager("total, prev, pager, next"), all(false)),
  "wide-virtual": (app) =>
    show(
      app,
      "<el-table-v2 :columns=all :data=rows :width=880 :height=400 fixed />",
      {
        all: columns((key, title, at, isLast) => ({
          key,
          dataKey: key,
          title,
          width: 150,
          fixed: frozenSide(at, isLast),
        })),
      },
      ALL,
    ),
  summed: (app) => show(app, table("show-summary height=400") + pager("prev, pager, next"), all(true)),
  empty: (app) => show(app, table("") + pager("total, prev, pager, next"), all(true)),
};
