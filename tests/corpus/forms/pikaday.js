import { isoDay, labelled } from "../form.js";

export const files = ["pikaday/pikaday.js", "pikaday/css/pikaday.css"];

const picker = (attributes) => (app) =>
  new window.Pikaday({
    field: labelled(app, `<input id=v name=v ${attributes}>`, (data) => isoDay(new Date(data.get("v")))),
  });

export const controls = { date: picker(""), "date-far": picker("readonly") };
