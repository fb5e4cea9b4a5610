import { ALL, columns, frozenSide, PAGE_SIZE, reactPage, underHeading } from "../page.js";

export const files = [];

async function show(app, options, pagination, size = PAGE_SIZE) {
  const [React, { createRoot }, antd] = await Promise.all([
    import("react"),
    import("react-dom/client"),
    import("antd"),
  ]);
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
  createRoot(app).render(reactPage(React, render, size));
}

export const variants = {
  paged: (app) => show(app, { rowSelection: {} }),
  simple: (app) => show(app, { expandedRowRender: () => "Details" }, { simple: true }),
  "wide-frozen": (app) => show(app, { scroll: { x: 4500, y: 300 } }),
  tree: (app) => show(app, {}),
  "wide-virtual": (app) => show(app, { virtual: true, scroll: { x: 4500, y: 400 } }, {}, ALL),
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
