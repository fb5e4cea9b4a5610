import { labelled } from "../form.js";

export const files = ["jquery/dist/jquery.min.js", "jquery-mask-plugin/dist/jquery.mask.js"];

export const controls = {
  mask: (app) => labelled(app, "<input id=v>", () => window.$("#v").cleanVal()).mask("(000) 000-0000"),
};
