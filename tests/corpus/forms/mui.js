import { CITIES, label, reactControl, sorted } from "../form.js";

export const files = [];

async function load() {
  const [React, { createRoot }, library] = await Promise.all([
    import("react"),
    import("react-dom/client"),
    import("@mui/material"),
  ]);
  return { React, library, mount: (drawn, element) => createRoot(element).render(drawn) };
}

const select = (multiple) =>
  function render({ React: { createElement }, library, value, onChange }) {
    const items = CITIES.map((city) => createElement(library.MenuItem, { value: city.value }, city.label));
    const field = { select: true, fullWidth: true, label: label(), slotProps: { select: { multiple } } };
    return createElement(
      library.TextField,
      { ...field, value, onChange: (event) => onChange(event.target.value) },
      items,
    );
  };

const searched = (multiple) =>
  function render({ React: { createElement }, library, value, onChange }) {
    const renderInput = (field) => createElement(library.TextField, { ...field, label: label() });
    return createElement(library.Autocomplete, {
      options: CITIES,
      multiple,
      value,
      renderInput,
      onChange: (_, next) => onChange(next),
    });
  };

export const controls = {
  select: reactControl(load, select(false), ""),
  multiple: reactControl(load, select(true), ["bj"], sorted),
  "select-searched": reactControl(load, searched(false), null, (city) => city?.value),
  "multiple-searched": reactControl(load, searched(true), [CITIES[0]], (cities) =>
    sorted(cities.map((city) => city.value)),
  ),
};
