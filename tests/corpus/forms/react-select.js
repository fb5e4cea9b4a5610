import { CITIES, label, reactControl, search, sorted } from "../form.js";

export const files = [];

async function load() {
  const modules = [import("react"), import("react-dom/client"), import("react-select/async")];
  const [React, { createRoot }, library] = await Promise.all(modules);
  return { React, library, mount: (drawn, element) => createRoot(element).render(drawn) };
}

function control(properties, ...rest) {
  const render = ({ React, library, value, onChange }) => [
    React.createElement("label", { htmlFor: "v" }, label()),
    React.createElement(library.default, { inputId: "v", value, onChange, loadOptions: search, ...properties }),
  ];
  return reactControl(load, render, ...rest);
}

export const controls = {
  remote: control({}, null, (city) => city?.value),
  multiple: control({ defaultOptions: CITIES, isMulti: true }, [CITIES[0]], (cities) =>
    sorted(cities.map((city) => city.value)),
  ),
};
