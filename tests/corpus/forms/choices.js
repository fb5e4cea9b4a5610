import { CITIES, labelled, options, sorted } from "../form.js";

export const files = ["choices.js/public/assets/scripts/choices.js", "choices.js/public/assets/styles/choices.css"];

const show = (select) => new window.Choices(select, { removeItemButton: true });

export const controls = {
  select: (app) => show(labelled(app, `<select id=v name=v >${options()}</select>`)),
  multiple: (app) =>
    show(
      labelled(app, `<select id=v name=v multiple >${options(CITIES, "bj")}</select>`, (data) =>
        sorted(data.getAll("v")),
      ),
    ),
};
