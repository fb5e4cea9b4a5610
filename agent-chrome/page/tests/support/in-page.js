// What a test's function can use in the page, besides `engine`.

/** The first element that matches, also in a shadow root. */
globalThis.$ = (selector) => {
  const [el] = engine.queryAll(selector);
  if (!el) throw new Error(`the page has no ${selector}`);
  return el;
};

/** The number by which the driver would name that element. */
globalThis.ref = (selector) => engine.idOf($(selector));

/** The code and message of the refusal that a function ends in. */
globalThis.refusal = async (work) => {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof engine.Refusal)) throw error;
    return `${error.code}: ${error.message}`;
  }
  throw new Error("nothing was refused");
};

/** Stands in for the driver's binding, and keeps what it is told. */
globalThis.reportedPasswords = [];
globalThis.agentNodePassword = (json) => globalThis.reportedPasswords.push(JSON.parse(json));
