import { isoDay, isoDayAndTime, label, reactControl } from "../form.js";

export const files = ["react-datepicker/dist/react-datepicker.css"];

async function load() {
  const [React, { createRoot }, library] = await Promise.all([
    import("react"),
    import("react-dom/client"),
    import("react-datepicker"),
  ]);
  return { React, library, mount: (drawn, element) => createRoot(element).render(drawn) };
}

function picker(properties, toSent) {
  const render = ({ React, library, value, onChange }) => [
    React.createElement("label", { htmlFor: "v" }, label()),
    React.createElement(library.default, { id: "v", selected: value, onChange, ...properties }),
  ];
  return reactControl(load, render, null, toSent);
}

export const controls = {
  date: picker({ dateFormat: "dd/MM/yyyy" }, isoDay),
  "date-time": picker({ showTimeSelect: true, timeIntervals: 5, dateFormat: "Pp" }, isoDayAndTime),
};
