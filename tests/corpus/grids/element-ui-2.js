import { columns, frozenSide, vuePage } from "../page.js";

export const files = ["vue2/dist/vue.min.js", "element-ui/lib/index.js", "element-ui/lib/theme-chalk/index.css"];

function show(app, template, more, size) {
  new window.Vue({ ...vuePage(template, more, size), el: app });
}

const table = (attributes) =>
  `<el-table :data=rows v-loading=loading ${attributes}><el-table-column v-for="one in all" :key=one.prop v-bind=one /></el-table>`;
const pager = (layout) =>
  `<el-pagination layout="${layout}" :total=total :page-size=size :current-page=page @current-change=go />`;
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
  "page-box": (app) => show(app, table("") + pager("total, jumper"), all(false)),
  summed: (app) => show(app, table("show-summary height=400") + pager("prev, pager, next"), all(true)),
  empty: (app) => show(app, table("") + pager("total, prev, pager, next"), all(true)),
};
