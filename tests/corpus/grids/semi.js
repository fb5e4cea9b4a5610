import { ALL, columns, frozenSide, PAGE_SIZE, reactPage } from "../page.js";

export const files = [
  "@douyinfe/semi-ui/dist/css/semi.min.css",
  "react16/umd/react.production.min.js",
  "react-dom16/umd/react-dom.production.min.js",
  "@douyinfe/semi-ui/dist/umd/semi-ui.min.js",
];

function show(app, options, size = PAGE_SIZE) {
  const { React, ReactDOM, SemiUI } = window;
  const described = columns((dataIndex, title, at, isLast) => ({
    dataIndex,
    title,
    width: 150,
    fixed: options.scroll && frozenSide(at, isLast),
  }));
  const render = ({ rows, total, page, loading, go }) =>
    React.createElement(SemiUI.Table, {
      columns: described,
      dataSource: rows,
      rowKey: "id",
      loading,
      pagination: size === PAGE_SIZE && { currentPage: page, total, pageSize: size, onPageChange: go },
      ...options,
    });
  ReactDOM.render(reactPage(React, render, size), app);
}

export const variants = {
  "wide-frozen": (app) => show(app, { scroll: { x: 4500, y: 300 } }),
  tree: (app) => show(app, {}),
  virtual: (app) => show(app, { virtualized: true, scroll: { x: 750, y: 400 }, style: { width: 800 } }, ALL),
};
