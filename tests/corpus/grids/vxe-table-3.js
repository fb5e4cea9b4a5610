import { ALL, columns, frozenSide, GRAND_TOTAL, vuePage } from "../page.js";

export const files = [
  "vue2/dist/vue.min.js",
  "xe-utils/dist/xe-utils.umd.min.js",
  "vxe-table/lib/index.umd.min.js",
  "vxe-table/lib/style.min.css",
];

function show(app, template, more, size) {
  new window.Vue({ ...vuePage(template, more, size), el: app });
}

const PAGER = `<vxe-pager :total=total :page-size=size :current-page=page @page-change="go($event.currentPage)" />`;
const grid = (attributes) => `<vxe-grid :columns=all :data=rows :loading=loading ${attributes} />`;
const all = (freezes) => ({
  all: columns((field, title, at, isLast) => ({
    field,
    title,
    width: 150,
    treeNode: at === 0,
    fixed: freezes ? frozenSide(at, isLast) : undefined,
  })),
});

export const variants = {
  "wide-frozen": (app) => show(app, grid("height=400") + PAGER, all(true)),
  "wide-virtual": (app) =>
    show(
      app,
      grid(`height=400 show-overflow show-header-overflow :scroll-x="{gt: 0}" :scroll-y="{gt: 0}"`),
      all(true),
      ALL,
    ),
  tree: (app) => show(app, grid(`:tree-config="{}"`) + PAGER, all(false)),
  summed: (app) =>
    show(
      app,
      grid(`height=400 show-footer :footer-method="() => [['合计', '', '', '', '${GRAND_TOTAL}']]"`) + PAGER,
      all(true),
    ),
};
