import { CITIES, labelled, options, sorted } from "../form.js";

export const files = ["jquery1/dist/jquery.min.js", "select2-3/select2.js", "select2-3/select2.css"];

const show = (select) => select.select2({ width: 240 });

export const controls = {
  select: (app) => show(labelled(app, `<select id=v name=v >${options()}</select>`)),
  multiple: (app) =>
    show(
      labelled(app, `<select id=v name=v multiple >${options(CITIES, "bj")}</select>`, (data) =>
        sorted(data.getAll("v")),
      ),
    ),
};
