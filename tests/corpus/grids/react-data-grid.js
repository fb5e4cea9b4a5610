import { ALL, columns, reactPage } from "../page.js";

export const files = ["react-data-grid/lib/styles.css"];

async function show(app, freezes) {
  const [React, { createRoot }, { DataGrid }] = await Promise.all([
    import("react"),
    import("react-dom/client"),
    import("react-data-grid"),
  ]);
  const described = columns((key, name, at) => ({ key, name, width: 150, frozen: freezes && at === 0 }));
  createRoot(app).render(
    reactPage(React, ({ rows }) => React.createElement(DataGrid, { columns: described, rows }), ALL),
  );
}

export const variants = {
  virtual: (app) => show(app, false),
  "wide-frozen": (app) => show(app, true),
};
