//! The two ops: find the table, walk its pages, have the evidence judged, and keep the file.

use super::collector::Collector;
use super::output::{Output, may_be_added, places_of};
use super::pager::Pager;
use super::proof::{Demands, Ending, Verdict, check_sums, explain, find_repeat, judge};
use super::redacting::CellRedactor;
use super::replay::make_replayable;
use super::spool::{Lines, Spool};
use super::total::given_total;
use super::walk::Walk;
use super::watcher::{Found, Watcher, incomplete};
use crate::blocking;
use crate::ops::page::context::{PageContext, PageOp};
use crate::sheets::{self, DecimalMark};
use crate::store::named;
use agent_spi::driver::{Sign, TableQuery};
use agent_spi::ops::{ExtractList, ExtractTable, Proof, SignName, Total};
use agent_spi::results::TableRead;
use agent_spi::{ErrorCode, Result};

impl PageOp for ExtractTable {
    type Own = TableRead;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<TableRead> {
        extract(page, self, query_of_table(self)).await
    }
}

impl PageOp for ExtractList {
    type Own = TableRead;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<TableRead> {
        let (op, query) = as_table(self)?;
        extract(page, &op, query).await
    }
}

pub fn query_of_table(op: &ExtractTable) -> TableQuery {
    let mut query = TableQuery::default();
    query.layout.clone_from(&op.layout);
    query
}

/// A list is read as a table is, with another query.
pub fn as_table(list: &ExtractList) -> Result<(ExtractTable, TableQuery)> {
    let mut op = list.table.clone();
    let mut query = TableQuery::default();
    query.is_list = true;
    query.fields = list.named_fields()?;
    // A selector may match every block.
    if op.target.nth.is_none() && op.target.selector.is_some() {
        query.selector.clone_from(&op.target.selector);
        op.target.nth = Some(0);
        if let Some(within) = op.target.within.take() {
            op.target = *within;
        }
    }
    Ok((op, query))
}

async fn extract(page: &mut PageContext<'_>, op: &ExtractTable, mut query: TableQuery) -> Result<TableRead> {
    let mark = DecimalMark::of_language(op.numbers.as_deref())?;
    query.needed = op.headings.clone().unwrap_or_default();
    let found = Watcher::new(page, op, query.clone()).find().await?;
    if let Some(table) = &found.table {
        if table.awaits_server && !found.has_open_query {
            page.warn("a request of the page is still open, so the rows may be those from before it");
        }
        make_replayable(page, op, table, &query).await;
    }
    if found.passed_over > 0 {
        page.warn(format!("empty holds, so a table of {} rows on the page was not read", found.passed_over));
    }
    let mut collector = new_collector(page, op, &found, query.is_list)?;
    let mut walked = walk(page, op, query.clone(), found, &mut collector).await?;
    if let Some(sign) = page.browser.failed_query() {
        if let Err(error) = &mut walked {
            error.message += &format!("; {}", sign.detail);
        }
        collector.evidence.add_sign(sign);
    }
    let mut warnings = Vec::new();
    let reading = Reading { op, mark, query: &query, collector, warnings: &mut warnings };
    let outcome = blocking::in_place(|| reading.conclude(page, walked));
    for warning in warnings {
        page.warn(warning);
    }
    outcome
}

/// A heading that the caller has misspelt is found out before any page is turned.
fn new_collector(page: &PageContext<'_>, op: &ExtractTable, found: &Found, is_list: bool) -> Result<Collector> {
    let mut of_the_page = op.columns.clone().unwrap_or_default();
    let headers = if found.headers.is_empty() { of_the_page.clone() } else { found.headers.clone() };
    let mut key = Vec::new();
    if found.table.is_some() {
        of_the_page.retain(|heading| !may_be_added(heading) && !is_list);
        places_of(&of_the_page, &headers, "columns")?;
        key = places_of(op.key.as_deref().unwrap_or_default(), &headers, "key")?;
    }
    let redactor = CellRedactor::new(page.session.egress().redactors());
    Ok(Collector::new(Spool::new(page.services.artifacts.draft()?), headers, redactor, op, key))
}

/// The inner error is one after which what has been read is still kept.
async fn walk(
    page: &PageContext<'_>,
    op: &ExtractTable,
    query: TableQuery,
    found: Found,
    collector: &mut Collector,
) -> Result<Result<()>> {
    if found.has_open_query {
        let detail = "a request that input has sent is still open, so the rows may be those from before it";
        collector.evidence.add_sign(Sign::new(SignName::Request, detail));
    }
    let Some(mut table) = found.table else {
        if let Some(Total::Count(total)) = op.total {
            collector.evidence.given_total = Some(total);
        }
        collector.evidence.ending = Ending::NoPager;
        return Ok(Ok(()));
    };
    let watcher = Watcher::new(page, op, query).following(&table);
    let mut pager = None;
    if let Some(next) = &op.next {
        table = pager.insert(Pager::new(page, &watcher, next).await?).rewind(table).await?;
    }
    collector.evidence.given_total = given_total(page, op.total.as_ref()).await?;
    let unfolds = op.next.is_some() && !op.ignore.iter().flatten().any(|name| *name == SignName::Collapsed);
    Ok(Walk { page, watcher: &watcher, pager, collector, unfolds }.read(table).await)
}

/// A reading that has ended, whole or not.
struct Reading<'a> {
    op: &'a ExtractTable,
    mark: Option<DecimalMark>,
    query: &'a TableQuery,
    collector: Collector,
    warnings: &'a mut Vec<String>,
}

impl Reading<'_> {
    /// Makes an artifact of what was read, whether or not that is all.
    fn conclude(mut self, page: &PageContext<'_>, walked: Result<()>) -> Result<TableRead> {
        self.collector.spool.flush()?;
        let mut headers = self.collector.headers.clone();
        self.collector.redactor.redact(&mut headers);
        let verdict = match walked.and_then(|()| self.check_unaltered(page)) {
            Ok(()) => self.judge(&headers)?,
            Err(error) => Verdict::Incomplete { why: error.message, signs: Vec::new() },
        };
        let output = self.output(&headers)?;
        let is_named_incomplete = match verdict {
            Verdict::Complete(_) => false,
            Verdict::Partial(_) => page.request.run().is_some_and(|run| run.will_deliver),
            Verdict::Incomplete { .. } => true,
        };
        let read = self.keep(page, &output, is_named_incomplete)?;
        self.warn(&read, &output, &verdict);
        match verdict {
            Verdict::Complete(proofs) => Ok(read.complete(true).proof(proofs)),
            Verdict::Partial(signs) => Ok(read.signs(signs)),
            Verdict::Incomplete { why, signs } => {
                let rows =
                    if read.row_count == 1 { "1 row was".into() } else { format!("{} rows were", read.row_count) };
                let pages = if read.pages == 1 { "1 page".into() } else { format!("{} pages", read.pages) };
                let message = format!("{rows} read from {pages}, but {why}; the result holds what was read");
                Err(incomplete(message).showing(&read.signs(signs)))
            }
        }
    }

    /// Nobody reads a run's result before it is used, so a run takes no table that a secret has altered.
    fn check_unaltered(&self, page: &PageContext<'_>) -> Result<()> {
        let cells = self.collector.redactor.with_secret();
        if cells == 0 || page.request.run().is_none() {
            return Ok(());
        }
        Err(incomplete(format!("a password or secret was redacted from {cells} of the cells")))
    }

    fn judge(&mut self, headers: &[String]) -> Result<Verdict> {
        let Collector { spool, evidence, .. } = &mut self.collector;
        if evidence.other_rows > 0 {
            let sums = check_sums(spool, headers, self.mark)?;
            evidence.adds_up = sums.adds_up;
            evidence.signs.extend(sums.sign);
        }
        if self.op.key.is_some() || evidence.pages > 1 || evidence.was_scrolled {
            evidence.signs.extend(find_repeat(spool, headers, self.op.key.is_some())?);
        }
        let asked = Demands {
            all_pages: self.op.next.is_some(),
            require: self.op.require.as_deref().unwrap_or_default(),
            ignore: self.op.ignore.as_deref().unwrap_or_default(),
        };
        Ok(judge(evidence, &asked))
    }

    fn output(&self, headers: &[String]) -> Result<Output> {
        let all = Output::of(headers, &self.collector.spool)?;
        self.check_fields(&all)?;
        match &self.op.columns {
            Some(wanted) if self.collector.evidence.rows == 0 => Output::of(wanted, &self.collector.spool),
            Some(wanted) => all.keeping(wanted),
            None => Ok(all),
        }
    }

    /// A field that no block has is more likely misspelt than empty.
    fn check_fields(&self, output: &Output) -> Result<()> {
        let mut unseen: Vec<_> = self.query.fields.iter().map(|(heading, _)| heading).collect();
        for row in output.rows(self.collector.spool.lines()?) {
            let row = row?;
            unseen.retain(|heading| {
                !output.headers.iter().zip(&row).any(|(name, cell)| name == *heading && !cell.is_empty())
            });
            if unseen.is_empty() {
                break;
            }
        }
        match unseen.first().filter(|_| self.collector.evidence.rows > 0) {
            Some(heading) => {
                Err(ErrorCode::ElementNotFound.because(format!("fields: {heading:.80?} finds nothing in any block")))
            }
            None => Ok(()),
        }
    }

    fn keep(&self, page: &PageContext<'_>, output: &Output, is_incomplete: bool) -> Result<TableRead> {
        let Collector { spool, evidence, redactor, .. } = &self.collector;
        let (artifacts, session) = (&page.services.artifacts, page.session);
        let draft = artifacts.draft()?;
        sheets::write_table(draft.path(), self.op.format, self.mark, &output.headers, || {
            Ok(output.rows(spool.lines()?))
        })?;
        let mark = if is_incomplete { ".incomplete" } else { "" };
        let name = named(self.op.file_name.as_deref().unwrap_or("table"), mark, sheets::ending_of(self.op.format));
        let artifact = artifacts.adopt(&session.owner().id, session.id(), &name, draft.path())?;
        let wants_rows = page.request.run().is_some_and(|run| run.wants_rows);
        let read = output.for_reply(spool, wants_rows)?.artifact(artifacts.view(&artifact));
        let redacted = Some(redactor.changed()).filter(|cells| *cells > 0);
        Ok(read.row_count(evidence.rows).pages(evidence.pages).total(evidence.total()).redacted_cells(redacted))
    }

    fn warn(&mut self, read: &TableRead, output: &Output, verdict: &Verdict) {
        let Collector { evidence, seam_repeats, .. } = &self.collector;
        let is_only_alone = *verdict == Verdict::Complete(vec![Proof::Alone]) && evidence.rows > 0;
        let warnings = [
            (
                is_only_alone && self.op.next.is_some(),
                "no control for a next page and no total were found, so this page was taken for the only one",
            ),
            (
                *seam_repeats,
                "a page begins with the last row of the one before; both were kept, but the data may have shifted",
            ),
            (read.redacted_cells.is_some(), "secrets or masked data were struck from some cells"),
            (
                !read.notes.is_empty() && !output.has_groups(),
                "rows that span the whole table are under notes, not among the rows",
            ),
            (
                evidence.ending == Ending::OtherPages && matches!(verdict, Verdict::Partial(_)),
                r#"the table has other pages; next: "auto" reads them all"#,
            ),
        ];
        self.warnings
            .extend(warnings.into_iter().filter(|(applies, _)| *applies).map(|(_, warning)| warning.to_owned()));
        if let Verdict::Partial(signs) = verdict {
            self.warnings.extend(signs.iter().map(|sign| format!("these may not be all the rows: {}", explain(sign))));
        }
    }
}
