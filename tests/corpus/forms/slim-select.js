import { CITIES, labelled, options, sorted } from "../form.js";

export const files = ["slim-select/dist/slimselect.js", "slim-select/dist/slimselect.css"];

const show = (select) => new window.SlimSelect({ select });

export const controls = {
  select: (app) => show(labelled(app, `<select id=v name=v>${options()}</select>`)),
  multiple: (app) =>
    show(
      labelled(app, `<select id=v name=v multiple>${options(CITIES, "bj")}</select>`, (data) =>
        sorted(data.getAll("v")),
      ),
    ),
};
