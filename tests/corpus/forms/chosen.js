import { CITIES, labelled, options, sorted } from "../form.js";

export const files = ["jquery/dist/jquery.min.js", "chosen-js/chosen.jquery.js", "chosen-js/chosen.css"];

const show = (select) => select.chosen({ width: "240px" });

export const controls = {
  select: (app) => show(labelled(app, `<select id=v name=v >${options()}</select>`)),
  multiple: (app) =>
    show(
      labelled(app, `<select id=v name=v multiple >${options(CITIES, "bj")}</select>`, (data) =>
        sorted(data.getAll("v")),
      ),
    ),
};
