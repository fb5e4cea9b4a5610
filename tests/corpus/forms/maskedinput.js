import { labelled } from "../form.js";

export const files = ["jquery/dist/jquery.min.js", "jquery.maskedinput/src/jquery.maskedinput.js"];

export const controls = {
  mask: (app) => labelled(app, "<input id=v>", () => window.$("#v").mask()).mask("(999) 999-9999"),
};
