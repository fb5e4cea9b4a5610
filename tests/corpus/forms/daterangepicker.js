import { labelled } from "../form.js";

export const files = [
  "jquery/dist/jquery.min.js",
  "moment/min/moment.min.js",
  "daterangepicker/daterangepicker.js",
  "daterangepicker/daterangepicker.css",
];

const picker = (attributes, settings, read) => (app) =>
  labelled(app, `<input id=v name=v size=30 ${attributes}>`, read).daterangepicker(settings);
const isoEnds = (data) =>
  data
    .get("v")
    .split(" - ")
    .map((end) => window.moment(end, "MM/DD/YYYY").format("YYYY-MM-DD"));

export const controls = {
  range: picker("", {}, isoEnds),
  "range-read-only": picker("readonly", {}, isoEnds),
  "date-time": picker("readonly", { singleDatePicker: true, timePicker: true, locale: { format: "YYYY-MM-DD HH:mm" } }),
};
