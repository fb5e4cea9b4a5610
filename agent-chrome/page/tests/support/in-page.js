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

/** The tables in an element, or on the page, as the driver first asks for them. */
globalThis.tablesIn = (selector, query = {}) => {
  const first = { isList: false, layout: null, fields: [], selector: null, adapters: true, like: [], shape: null };
  return engine.findTables(selector ? ref(selector) : null, { ...first, ...query });
};

/** All that the engine says of the only table in an element, with the rows of all its batches. */
globalThis.readTable = async (selector, query, probe = false) => {
  const tables = await tablesIn(selector, query);
  if (tables.length !== 1) throw new Error(`${tables.length} tables were found`);
  const table = { ...tables[0], ...engine.tableState(tables[0].id), rows: [], totals: [], notes: [], links: [] };
  for (let batch; batch?.then !== "end";) {
    batch = await engine.nextRows(table.id, probe);
    for (const key of ["rows", "totals", "notes", "links", "signs"]) table[key].push(...batch[key]);
  }
  return table;
};

/** Runs a job as the driver would, but with clicks that are simulated. Returns its outcome. */
globalThis.job = async (selector, wanted) => {
  let turn = await engine.beginJob(ref(selector), wanted);
  while (turn.move !== "done") {
    if (turn.move === "click") engine.elementOf(turn.element.id).click();
    turn = await engine.nextMove({});
  }
  return turn.outcome;
};
