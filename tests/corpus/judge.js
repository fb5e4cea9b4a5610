// Judges a reply: "right", "loud" (an error, or not called complete) or "silent" (wrong, and called complete).

/** `truth` is `{headers, rows}`. A grid may add columns with no name, or of its own, such as row numbers. */
export function judge(reply, truth) {
  if (!reply.success) return { outcome: "loud", why: `${reply.errorCode}: ${reply.errorMessage}` };
  if (!reply.result.complete) return { outcome: "loud", why: `not complete: ${reply.result.warnings}` };
  const why = difference(reply.result, truth);
  return why ? { outcome: "silent", why } : { outcome: "right", why: String(reply.result.proof) };
}

function difference({ headers: joined, rows }, truth) {
  const headers = joined.map((heading) => heading.replace("Details / ", ""));
  const places = truth.headers.map((heading) => headers.indexOf(heading));
  const hasTwins = truth.headers.some((heading) => headers.indexOf(heading) !== headers.lastIndexOf(heading));
  const isInOrder = places.every((place, at) => place > (places[at - 1] ?? -1));
  if (hasTwins || !isInOrder) return `the headings are ${JSON.stringify(headers)}`;
  for (const [at, wanted] of truth.rows.entries()) {
    const got = JSON.stringify(places.map((place) => rows[at]?.[place]));
    if (got !== JSON.stringify(wanted))
      return `row ${at + 1} of ${rows.length} is ${got}, not ${JSON.stringify(wanted)}`;
  }
  return rows.length === truth.rows.length ? "" : `${rows.length} rows, not ${truth.rows.length}`;
}

/** `reply` is that of the last step, and `received` has each value that the form has sent. It must send one. */
export function judgeForm(reply, received, wanted) {
  if (!reply.success) return { outcome: "loud", why: `${reply.errorCode}: ${reply.errorMessage}` };
  if (received.length === 1 && received[0] === wanted) return { outcome: "right", why: wanted };
  return { outcome: "silent", why: `the server received ${JSON.stringify(received)}, not ${JSON.stringify(wanted)}` };
}
