import { columns, frozenSide, GRAND_TOTAL, load, PAGE_SIZE, underHeading } from "../page.js";

export const files = ["ag-grid-community/dist/ag-grid-community.min.js"];

function show(app, options, pins = false) {
  app.style.height = "420px";
  window.agGrid.createGrid(app, {
    columnDefs: columns((field, headerName, at, isLast) => ({
      field,
      headerName,
      width: 170,
      filter: true,
      floatingFilter: pins,
      pinned: pins && frozenSide(at, isLast),
    })),
    ...options,
  });
}

const fromServer = {
  rowModelType: "infinite",
  cacheBlockSize: PAGE_SIZE,
  datasource: {
    async getRows({ startRow, endRow, successCallback }) {
      const { rows, total } = await load(startRow, endRow - startRow);
      successCallback(rows, endRow >= total ? total : -1);
    },
  },
};
const paged = { ...fromServer, pagination: true, paginationPageSize: PAGE_SIZE };

export const variants = {
  paged: (app) => show(app, paged),
  pinned: (app) => show(app, paged, true),
  infinite: (app) => show(app, fromServer),
  wide: async (app) => show(app, { rowData: (await load()).rows }),
  "wide-pinned": (app) => show(app, paged, true),
  summed: (app) => show(app, { ...paged, pinnedBottomRowData: [{ no: "Total", amount: GRAND_TOTAL }] }),
  layered: (app) =>
    show(app, {
      ...paged,
      columnDefs: underHeading(
        columns((field, headerName) => ({ field, headerName, width: 170 })),
        (headerName, children) => ({ headerName, children }),
      ),
    }),
  empty: (app) => show(app, { rowData: [] }),
};
