import { editedText, labelled } from "../form.js";

export const files = ["jodit/es2021/jodit.min.js", "jodit/es2021/jodit.min.css"];

export const controls = {
  editor: (app) => window.Jodit.make(labelled(app, "<textarea id=v name=v>Old words</textarea>", editedText)),
};
