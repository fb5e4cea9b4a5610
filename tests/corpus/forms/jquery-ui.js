import { FEW_CITIES, labelled, options, search } from "../form.js";

export const files = ["jquery/dist/jquery.min.js", "jquery-ui-dist/jquery-ui.js", "jquery-ui-dist/jquery-ui.css"];

const picker = (attributes, settings) => (app) =>
  labelled(app, `<input id=v name=v ${attributes}>`).datepicker(settings);
const source = async ({ term }, give) => give((await search(term)).map((city) => city.label));

export const controls = {
  date: picker("readonly", { dateFormat: "yy-mm-dd" }),
  "date-mdy": picker("", {}),
  "date-far": picker("readonly", { dateFormat: "yy-mm-dd", changeYear: true, changeMonth: true }),
  "date-dmy-by-button": picker("readonly", { dateFormat: "dd/mm/yy", showOn: "button", numberOfMonths: 2 }),
  select: (app) => labelled(app, `<select id=v name=v>${options(FEW_CITIES)}</select>`).selectmenu(),
  autocomplete: (app) => labelled(app, "<input id=v name=v>").autocomplete({ source }),
  slider: (app) =>
    labelled(app, "<div id=v></div><output>0%</output>", () => window.$("#v").slider("value")).slider({
      slide: (_, { value }) => window.$("output").text(`${value}%`),
    }),
};
