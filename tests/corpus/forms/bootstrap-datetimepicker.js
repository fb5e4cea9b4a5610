import { labelled } from "../form.js";

export const files = [
  "jquery/dist/jquery.min.js",
  "moment/min/moment.min.js",
  "bootstrap3/dist/js/bootstrap.js",
  "bootstrap3/dist/css/bootstrap.css",
  "eonasdan-bootstrap-datetimepicker/build/js/bootstrap-datetimepicker.min.js",
  "eonasdan-bootstrap-datetimepicker/build/css/bootstrap-datetimepicker.css",
];

const picker = (format) => (app) => {
  const button = `<span class=input-group-addon><span class="glyphicon glyphicon-calendar"></span></span>`;
  labelled(app, `<div class="input-group date"><input class=form-control id=v name=v>${button}</div>`);
  window.$(".date").datetimepicker({ format });
};

export const controls = { "date-dmy": picker("DD/MM/YYYY"), "date-time": picker("YYYY-MM-DD HH:mm") };
