import { CITIES, labelled, options, search, sorted } from "../form.js";

export const files = ["jquery/dist/jquery.min.js", "select2/dist/js/select2.full.js", "select2/dist/css/select2.css"];

const ajax = {
  delay: 250,
  transport: ({ data }, success) => void search(data.term).then(success),
  processResults: (found) => ({ results: found.map(({ value, label }) => ({ id: value, text: label })) }),
};

export const controls = {
  select: (app) => labelled(app, `<select id=v name=v>${options()}</select>`).select2({ width: 240 }),
  remote: (app) => labelled(app, "<select id=v name=v></select>").select2({ width: 240, minimumInputLength: 1, ajax }),
  multiple: (app) =>
    labelled(app, `<select id=v name=v multiple>${options(CITIES, "bj")}</select>`, (data) =>
      sorted(data.getAll("v")),
    ).select2({ width: 240 }),
};
