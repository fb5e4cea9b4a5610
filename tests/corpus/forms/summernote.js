import { editedText, labelled } from "../form.js";

export const files = [
  "jquery/dist/jquery.min.js",
  "summernote/dist/summernote-lite.js",
  "summernote/dist/summernote-lite.css",
];

export const controls = {
  editor: (app) => labelled(app, "<textarea id=v name=v>Old words</textarea>", editedText).summernote(),
};
