import { columns, reactPage } from "../page.js";

export const files = [];

async function show(app, size, options) {
  const [React, { createRoot }, { DataGrid }] = await Promise.all([
    import("react"),
    import("react-dom/client"),
    import("@mui/x-data-grid"),
  ]);
  const described = columns((field, headerName) => ({ field, headerName, width: 150 }));
  const render = ({ rows, total, page, loading, go }) =>
    React.createElement(DataGrid, {
      columns: described,
      rows,
      loading,
      rowCount: total,
      paginationMode: "server",
      paginationModel: { page: page - 1, pageSize: size },
      onPaginationModelChange: (model) => go(model.page + 1),
      ...options,
    });
  app.style.height = "500px";
  createRoot(app).render(reactPage(React, render, size));
}

export const variants = {
  paged: (app) => show(app, 25, { checkboxSelection: true }),
  wide: (app) => show(app, 50, {}),
  empty: (app) => show(app, 25, {}),
};
