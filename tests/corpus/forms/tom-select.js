import { CITIES, labelled, options, search, sorted } from "../form.js";

export const files = ["tom-select/dist/js/tom-select.complete.js", "tom-select/dist/css/tom-select.css"];

const show = (select) => new window.TomSelect(select);

export const controls = {
  select: (app) => show(labelled(app, `<select id=v name=v >${options()}</select>`)),
  multiple: (app) =>
    show(
      labelled(app, `<select id=v name=v multiple >${options(CITIES, "bj")}</select>`, (data) =>
        sorted(data.getAll("v")),
      ),
    ),
  remote: (app) =>
    new window.TomSelect(labelled(app, "<select id=v name=v></select>"), {
      labelField: "label",
      searchField: "label",
      create: true,
      load: (words, give) => search(words).then(give),
    }),
};
