import { CITIES, labelled, options, sorted } from "../form.js";

export const files = [
  "jquery/dist/jquery.min.js",
  "bootstrap4/dist/js/bootstrap.bundle.js",
  "bootstrap4/dist/css/bootstrap.css",
  "bootstrap-select/dist/js/bootstrap-select.js",
  "bootstrap-select/dist/css/bootstrap-select.css",
];

const show = (select) => select.selectpicker({ liveSearch: !select.prop("multiple"), size: 8 });

export const controls = {
  select: (app) => show(labelled(app, `<select id=v name=v >${options()}</select>`)),
  multiple: (app) =>
    show(
      labelled(app, `<select id=v name=v multiple >${options(CITIES, "bj")}</select>`, (data) =>
        sorted(data.getAll("v")),
      ),
    ),
};
