import { columns, frozenSide, PAGE_SIZE, reactPage } from "../page.js";

export const files = [
  "react16/umd/react.production.min.js",
  "react-dom16/umd/react-dom.production.min.js",
  "moment/min/moment.min.js",
  "@alifd/next/dist/next.min.js",
  "@alifd/next/dist/next.min.css",
];

function show(app, options, pagerType) {
  const { React, ReactDOM, Next } = window;
  const described = columns((dataIndex, title, at, isLast) => ({
    dataIndex,
    title,
    width: 150,
    lock: options.fixedHeader && frozenSide(at, isLast),
  }));
  const render = ({ rows, total, page, loading, go }) => [
    React.createElement(Next.Table, { columns: described, dataSource: rows, loading, ...options }),
    React.createElement(Next.Pagination, { current: page, total, pageSize: PAGE_SIZE, onChange: go, type: pagerType }),
  ];
  ReactDOM.render(reactPage(React, render), app);
}

export const variants = {
  paged: (app) => show(app, {}, "mini"),
  "wide-frozen": (app) => show(app, { fixedHeader: true, maxBodyHeight: 300 }, "normal"),
  tree: (app) => show(app, { isTree: true }, "simple"),
};
