import { columns, frozenSide, vuePage } from "../page.js";

export const files = [
  "vue2/dist/vue.min.js",
  "moment/min/moment.min.js",
  "ant-design-vue1/dist/antd.min.js",
  "ant-design-vue1/dist/antd.min.css",
];

function show(app, template, more, size) {
  new window.Vue({ ...vuePage(template, more, size), el: app });
}

const table = (attributes) =>
  `<a-table row-key=id :columns=all :data-source=rows :loading=loading :pagination="{current: page, pageSize: size, total}" @change="go($event.current)" ${attributes} />`;
const all = (freezes) => ({
  all: columns((dataIndex, title, at, isLast) => ({
    dataIndex,
    title,
    width: 150,
    fixed: freezes && frozenSide(at, isLast),
  })),
});

export const variants = {
  paged: (app) => show(app, table(`:row-selection="{}"`), all(false)),
  "wide-frozen": (app) => show(app, table(`:scroll="{x: 4500, y: 300}"`), all(true)),
};
