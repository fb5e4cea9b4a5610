import { columns, load, loadPage, PAGE_SIZE, underHeading } from "../page.js";

export const files = ["tabulator-tables/dist/js/tabulator.min.js", "tabulator-tables/dist/css/tabulator.min.css"];

function show(app, options, freezes = false) {
  new window.Tabulator(app, {
    columns: columns((field, title, at, isLast) => ({
      field,
      title,
      width: 160,
      frozen: freezes && (at === 0 || isLast),
    })),
    ajaxURL: "rows",
    async ajaxRequestFunc(url, config, { page }) {
      if (!page) return (await load()).rows;
      const { rows, total } = await loadPage(page);
      return { data: rows, last_page: Math.ceil(total / PAGE_SIZE) };
    },
    ...options,
  });
}

const paged = { pagination: true, paginationMode: "remote", paginationSize: PAGE_SIZE };

export const variants = {
  paged: (app) => show(app, paged),
  "wide-frozen": (app) => show(app, { ...paged, height: 400 }, true),
  "wide-virtual": (app) => show(app, { height: 400, renderHorizontal: "virtual" }),
  progressive: (app) => show(app, { height: 400, progressiveLoad: "scroll" }),
  grouped: (app) => show(app, { height: 400, groupBy: "city" }),
  tree: (app) => show(app, { ...paged, dataTree: true, dataTreeChildField: "children" }),
  "layered-summed": (app) =>
    show(app, {
      height: 400,
      columns: underHeading(
        columns((field, title) => ({
          field,
          title,
          headerFilter: true,
          bottomCalc: field === "amount" ? "sum" : undefined,
        })),
        (title, inner) => ({ title, columns: inner }),
      ),
    }),
};
