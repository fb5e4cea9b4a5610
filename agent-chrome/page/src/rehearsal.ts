// Runs the engine's common paths once in a new browser's blank page. The first page that is loaded takes over that
// process, and finds the code compiled and the fonts loaded.

import { possibleHosts } from "./dom/hosts.ts";
import { findWithHints } from "./lasting/hints.ts";
import { aimAndArm, settle } from "./input/actions.ts";
import { beginFill, endFill } from "./input/fill.ts";
import { beginReading } from "./reading/cursor.ts";
import { needsJob } from "./widgets/filling.ts";
import { elementOf } from "./naming/refs.ts";

const FORM = "<h1>Form</h1><label>Name <input id=name></label><button>Save</button><table><tr><td>1</table>";

export async function rehearse(): Promise<void> {
  if (location.href !== "about:blank") return;
  document.body.innerHTML = FORM;
  try {
    possibleHosts();
    beginReading(null, false, null, FORM.length);
    const [field] = findWithHints({ label: "Name" }, null).elements;
    needsJob(elementOf(field.id), "", true);
    await beginFill(field.id, "", false);
    await endFill(field.id, true, "");
    const [button] = findWithHints({ text: "Save" }, null).elements;
    await aimAndArm(button.id, true, false, true);
    await settle(0);
  } finally {
    document.body.replaceChildren();
  }
}
