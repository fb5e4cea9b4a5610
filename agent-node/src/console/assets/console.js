// The console: keeps its panels fresh, and sends the stop button.

const panels = /** @type {HTMLElement} */ (document.getElementById("panels"));
const lost = /** @type {HTMLElement} */ (document.getElementById("lost"));
const title = document.title;

// The cookie has taken over from the token, which should not stay in the address bar.
const here = new URL(location.href);
here.searchParams.delete("token");
history.replaceState(null, "", here);

async function refresh() {
  const response = await fetch(`console/panels${here.search}`).catch(() => null);
  lost.hidden = Boolean(response?.ok);
  if (!response?.ok) return;
  const fresh = document.createElement("template");
  fresh.innerHTML = await response.text();
  // Only a panel that has changed is replaced, so that focus and selection stay in the others.
  for (const [at, panel] of [...fresh.content.children].entries()) {
    if (!panel.isEqualNode(panels.children[at])) panels.children[at].replaceWith(panel);
  }
  const waiting = panels.querySelectorAll(".gate").length;
  document.title = waiting ? `(${waiting}) ${title}` : title;
}

panels.addEventListener("click", async ({ target }) => {
  const sessionId = target instanceof HTMLElement ? target.dataset.stop : undefined;
  if (!sessionId || !confirm(panels.dataset.confirm)) return;
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ sessionId }),
  };
  const reply = await fetch("console/freeze", request).then(
    (response) => response.json(),
    () => ({ errorMessage: lost.textContent }),
  );
  if (!reply.success) alert(reply.errorMessage ?? reply.message);
  await refresh();
});

for (;;) {
  await refresh().catch(() => (lost.hidden = false));
  await new Promise((resolve) => setTimeout(resolve, 1000));
}
