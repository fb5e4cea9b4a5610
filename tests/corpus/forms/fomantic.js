import { CITIES, labelled, options, sorted } from "../form.js";

export const files = [
  "jquery/dist/jquery.min.js",
  "fomantic-ui-css/semantic.min.js",
  "fomantic-ui-css/semantic.min.css",
];

const show = (select) => select.dropdown();

export const controls = {
  select: (app) => show(labelled(app, `<select id=v name=v class="ui search dropdown">${options()}</select>`)),
  multiple: (app) =>
    show(
      labelled(
        app,
        `<select id=v name=v multiple class="ui search dropdown">${options(CITIES, "bj")}</select>`,
        (data) => sorted(data.getAll("v")),
      ),
    ),
  date(app) {
    labelled(app, `<div class="ui calendar"><div class="ui input"><input id=v name=v></div></div>`);
    window.$(".calendar").calendar({ type: "date", formatter: { date: "YYYY-MM-DD" } });
  },
  slider(app) {
    labelled(app, `<div class="ui slider" id=v></div><input name=v value=0>`).slider({
      min: 0,
      max: 100,
      onChange: (value) => window.$("[name=v]").val(value),
    });
  },
};
