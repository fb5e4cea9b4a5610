import { labelled } from "../form.js";

export const files = ["autonumeric/dist/autoNumeric.min.js"];

const amount = (settings) => (app) => {
  const field = new window.AutoNumeric(
    labelled(app, "<input id=v value=7>", () => field.getNumber()),
    settings,
  );
};

export const controls = {
  number: amount({ currencySymbol: "¥" }),
  "number-with-comma": amount({ decimalCharacter: ",", digitGroupSeparator: ".", decimalCharacterAlternative: "." }),
};
