import { columns, PAGE_SIZE, reactPage } from "../page.js";

export const files = ["react-table6/react-table.css"];

export const variants = {
  async paged(app) {
    const [React, { createRoot }, table] = await Promise.all([
      import("react"),
      import("react-dom/client"),
      import("react-table6/es/index.js"),
    ]);
    const described = columns((accessor, Header) => ({ accessor, Header }));
    const render = ({ rows, total, page, loading, go }) =>
      React.createElement(table.default, {
        manual: true,
        columns: described,
        data: rows,
        loading,
        page: page - 1,
        pages: Math.ceil(total / PAGE_SIZE),
        onPageChange: (index) => go(index + 1),
      });
    createRoot(app).render(reactPage(React, render));
  },
};
