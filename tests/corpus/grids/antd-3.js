import { columns, frozenSide, PAGE_SIZE, reactPage, underHeading } from "../page.js";

export const files = [
  "react16/umd/react.production.min.js",
  "react-dom16/umd/react-dom.production.min.js",
  "moment/min/moment.min.js",
  "antd3/dist/antd.min.js",
  "antd3/dist/antd.min.css",
];

function show(app, options, pagination, size = PAGE_SIZE) {
  const { React, ReactDOM, antd } = window;
  const described = columns((dataIndex, title, at, isLast) => ({
    dataIndex,
    title,
    width: 150,
    fixed: options.scroll && frozenSide(at, isLast),
  }));
  const render = ({ rows, total, page, loading, go }) =>
    React.createElement(antd.Table, {
      columns: described,
      dataSource: rows,
      rowKey: "id",
      loading,
      pagination: size === PAGE_SIZE && { current: page, total, pageSize: size, onChange: go, ...pagination },
      ...options,
    });
  ReactDOM.render(reactPage(React, render, size), app);
}

export const variants = {
  paged: (app) => show(app, { rowSelection: {} }),
  simple: (app) => show(app, { expandedRowRender: () => "Details" }, { simple: true }),
  "wide-frozen": (app) => show(app, { scroll: { x: 4500, y: 300 } }),
  tree: (app) => show(app, {}),
  empty: (app) => show(app, {}),
  layered: (app) =>
    show(app, {
      scroll: { y: 300 },
      columns: underHeading(
        columns((dataIndex, title) => ({ dataIndex, title, width: 150 })),
        (title, children) => ({ title, children }),
      ),
    }),
};
