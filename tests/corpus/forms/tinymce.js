import { editedText, labelled } from "../form.js";

export const files = ["tinymce/tinymce.min.js"];

export const controls = {
editor: (app) => window.tinymce.init({ target: labelled(app, "<textarea id=v name=v>Old words</textarea>", editedText), height: 250 }),
};
