// The chores that the scripted person shows on the applications.

const hasRows =
  (count) =>
  ({ outputs: { table } }) =>
    table.complete && table.rowCount === count ? "" : `${table.rowCount} rows`;

async function logIn(person) {
  await person.enter("[name=username]", "clerk");
  await person.enter("[name=password]", "a long password");
  await person.click("Sign In", -1);
  await person.find("List Invoice");
}

export const CHORES = {
  django: [
    {
      name: "search-and-read",
      path: "/admin/",
      async show(person) {
        await person.click("Users");
        await person.enter("#searchbar", "002645");
        await person.press("Enter");
        await person.point("table", "00264505");
      },
      check: hasRows(14),
    },
    {
      name: "filter-and-read",
      path: "/admin/auth/user/",
      async show(person) {
        await person.click("No");
        await person.find("✖ Clear all filters", 0, 15_000);
        await person.point("table", "00264407");
      },
      ignores: /./,
      check: hasRows(230),
    },
    {
      name: "edit",
      path: "/admin/auth/user/",
      async show(person) {
        await person.click("00264407");
        await person.enter("[name=last_name]", "Trading");
        await person.enter("[name=email]", "books@example.test");
        await person.click("Save");
        await person.point("appears", "Select user to change");
      },
    },
    {
      name: "bulk-action",
      path: "/admin/auth/group/",
      async show(person) {
        await person.clickField("tbody tr:nth-child(3) .action-select");
        await person.choose("[name=action]", "Delete selected groups");
        await person.click(["Go", "Run"]);
        await person.click("No, take me back");
      },
    },
    {
      name: "each-row",
      path: "/admin/auth/group/?q=0026442",
      async show(person) {
        await person.point("eachRow", "00264421");
        await person.click("00264421");
        await person.click("History");
        await person.point("value", "Change history: 00264421");
      },
      ignores: /./,
      check: ({ outputs: { rows2, rows } }) =>
        JSON.stringify(rows2 ?? rows).includes("history: 00264428") ? "" : "a row is missing",
    },
  ],
  appbuilder: [
    {
      name: "log-in-and-read",
      path: "/invoices/list/",
      logIn,
      async show(person) {
        await logIn(person);
        await person.point("table", "00264407");
      },
      ignores: /./,
      check: hasRows(230),
    },
    {
      name: "edit-in-a-row",
      path: "/invoices/list/",
      logIn,
      async show(person) {
        await logIn(person);
        await person.clickField("tbody tr:nth-child(2) a[href*=edit], tr:nth-child(3) a[href*=edit]");
        await person.enter("[name=amount]", "99.00");
        await person.click("Save");
      },
    },
    {
      name: "add-by-keyboard",
      path: "/invoices/list/",
      logIn,
      async show(person) {
        await logIn(person);
        await person.clickField("a[href*=add]");
        await person.enter("[name=number]", "N-1");
        await person.press("Tab");
        await person.type("甲公司");
        await person.click("Save");
      },
    },
  ],
};
