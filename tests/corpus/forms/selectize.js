import { CITIES, labelled, options, sorted } from "../form.js";

export const files = [
  "jquery/dist/jquery.min.js",
  "@selectize/selectize/dist/js/selectize.js",
  "@selectize/selectize/dist/css/selectize.default.css",
];

const show = (select) => select.selectize();

export const controls = {
  select: (app) => show(labelled(app, `<select id=v name=v >${options()}</select>`)),
  multiple: (app) =>
    show(
      labelled(app, `<select id=v name=v multiple >${options(CITIES, "bj")}</select>`, (data) =>
        sorted(data.getAll("v")),
      ),
    ),
};
