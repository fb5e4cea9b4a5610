import { columns, loadPage } from "../page.js";

export const files = [];

export const variants = {
  async lazy(app) {
    await import("@vaadin/grid");
    const grid = app.appendChild(document.createElement("vaadin-grid"));
    grid.append(
      ...columns((path, header) => Object.assign(document.createElement("vaadin-grid-column"), { path, header })),
    );
    grid.dataProvider = async ({ page, pageSize }, answer) => {
      const { rows, total } = await loadPage(page + 1, pageSize);
      answer(rows, total);
    };
  },
};
