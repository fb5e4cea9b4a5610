import { labelled } from "../form.js";

export const files = [
  "jquery/dist/jquery.min.js",
  "bootstrap3/dist/css/bootstrap.css",
  "bootstrap-datepicker/dist/js/bootstrap-datepicker.js",
  "bootstrap-datepicker/dist/css/bootstrap-datepicker3.css",
];

const picker = (attributes, settings) => (app) =>
  labelled(app, `<input id=v name=v ${attributes}>`).datepicker(settings);

export const controls = {
  "date-mdy": picker("", {}),
  "date-dmy": picker("value=25/12/2026", { format: "dd/mm/yyyy", calendarWeeks: true }),
  date: picker("readonly", { format: "yyyy-mm-dd", autoclose: true }),
  month: picker("readonly", { format: "yyyy-mm", minViewMode: 1 }),
};
