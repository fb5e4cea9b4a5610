//! Makes the step of an `extract.table` read the same table on a later visit, when another may be the larger.

use crate::ops::page::context::{PageContext, scope};
use agent_spi::Target;
use agent_spi::driver::{Table, TableQuery};
use agent_spi::ops::{ExtractTable, Next, Total};

/// The headings that will still be there next month: those with a digit are often dates.
fn lasting_headings(page: &PageContext<'_>, table: &Table) -> Vec<String> {
    let lasts = |heading: &&String| {
        let is_secret = page.session.egress().redacted(heading.to_string()) != **heading;
        !heading.is_empty() && !heading.contains(|c: char| c.is_ascii_digit()) && !is_secret
    };
    table.headers.iter().filter(lasts).cloned().collect()
}

/// Whether `headings` alone lead to `table`, which `target` has led to.
async fn is_only_one(page: &PageContext<'_>, target: &Target, table: &Table, headings: &[String]) -> bool {
    if target.given().is_none() {
        return table.twins == 0;
    }
    let mut query = TableQuery::default();
    query.needed = headings.to_vec();
    let found = page.browser.table(scope(target, None), &query).await;
    found.is_ok_and(|found| found.twins == 0 && found.element.reference == table.element.reference)
}

/// It is done at the first page, since the table's element may be gone with that.
pub async fn make_replayable(page: &mut PageContext<'_>, op: &ExtractTable, table: &Table, query: &TableQuery) {
    if matches!(&op.next, Some(Next::Target(next)) if next.reference.is_some()) {
        page.step.set("next", "auto");
    }
    // A later visit has a total of its own.
    if !matches!(&op.total, Some(Total::Target(total)) if total.reference.is_none()) {
        page.step.remove("total");
    }
    let names_its_table = op.target.given().is_some() && op.target.reference.is_none() && op.target.x.is_none();
    if names_its_table || query.layout.is_some() && op.target.given().is_none() {
        return;
    }
    if query.is_list {
        if op.target.given().is_some() {
            page.step.aim_at(page.browser, &table.element).await;
        }
        return;
    }
    let headings = op.headings.clone().unwrap_or_else(|| lasting_headings(page, table));
    for key in ["ref", "x", "y"] {
        page.step.remove(key);
    }
    if !is_only_one(page, &op.target, table, &headings).await {
        page.step.aim_at(page.browser, &table.element).await;
    }
    if !headings.is_empty() {
        page.step.set("headings", headings);
    }
}
