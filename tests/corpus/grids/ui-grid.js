import { ALL, columns, loadPage, PAGE_SIZE } from "../page.js";

export const files = ["angular/angular.min.js", "angular-ui-grid/ui-grid.min.js", "angular-ui-grid/ui-grid.min.css"];

function show(app, features, pins) {
  const { angular } = window;
  app.innerHTML = `<div ui-grid="grid" ${features} style="height: 420px"></div>`;
  function start($rootScope) {
    const columnDefs = columns((field, displayName, at) => ({
      field,
      displayName,
      width: 150,
      pinnedLeft: pins && at === 0,
    }));
    const grid = { columnDefs, useExternalPagination: true, paginationPageSizes: [PAGE_SIZE] };
    async function go(page, size) {
      const { rows, total } = await loadPage(page, size);
      $rootScope.$apply(() => Object.assign(grid, { data: rows, totalItems: total }));
    }
    grid.onRegisterApi = (api) => api.pagination?.on.paginationChanged(null, go);
    $rootScope.grid = grid;
    go(1, features.includes("pagination") ? PAGE_SIZE : ALL);
  }
  angular.module("page", ["ui.grid", "ui.grid.pagination", "ui.grid.pinning"]).run(["$rootScope", start]);
  angular.bootstrap(app, ["page"]);
}

export const variants = {
  paged: (app) => show(app, "ui-grid-pagination", false),
  "wide-pinned": (app) => show(app, "ui-grid-pinning", true),
};
