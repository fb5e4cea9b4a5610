import { labelled } from "../form.js";

export const files = ["jquery/dist/jquery.min.js", "icheck/icheck.js", "icheck/skins/square/blue.css"];

export const controls = {
  checkbox: (app) =>
    labelled(app, "<input type=checkbox id=v name=v value=true>").iCheck({ checkboxClass: "icheckbox_square-blue" }),
};
