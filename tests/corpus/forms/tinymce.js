import { labelled } from "../form.js";

export const files = ["tinymce/tinymce.min.js"];

const savedText = () => window.tinymce.activeEditor.getContent({ format: "text" });

export const controls = {
  editor: (app) =>
    window.tinymce.init({
      target: labelled(app, "<textarea id=v name=v>Old words</textarea>", savedText),
      height: 250,
    }),
};
