// The form that takes a token.

import { byId, inputById } from "./dom.js";
import { post } from "./ops.js";

byId("sign-in").addEventListener("submit", async (event) => {
  event.preventDefault();
  const response = await post("sign-in", { token: inputById("token").value }).catch(() => null);
  if (response?.ok) location.reload();
  else byId("wrong").hidden = false;
});
