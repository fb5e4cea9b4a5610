// What every page does: shows times in the visitor's own zone, and links to itself in the other language.

/** @param {ParentNode} within */
export function showTimes(within) {
  for (const time of within.querySelectorAll("time")) {
    // Swedish writes a time as ISO does, with a space for the T.
    time.textContent = new Date(Number(time.dataset.at)).toLocaleString("sv-SE");
  }
}

const language = document.getElementById("language");
const other = new URL(location.href);
other.searchParams.set("lang", language?.dataset.lang ?? "");
// At the console, the cookie has taken over from the token.
if (document.querySelector("nav")) other.searchParams.delete("token");
language?.setAttribute("href", other.href);
showTimes(document);
