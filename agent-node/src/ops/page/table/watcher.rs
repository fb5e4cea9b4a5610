//! Looks at a table again and again: until it is there, and until it has really changed.

use crate::ops::page::context::{PageContext, scope};
use agent_spi::driver::Table;
use agent_spi::ops::ExtractTable;
use agent_spi::{Error, ErrorCode, Result, Target};
use std::time::Duration;
use tokio::time::Instant;

/// How long a page that must exist may take, and how long one that need not is waited for.
pub const DUE: Duration = Duration::from_secs(15);
const DOUBTFUL: Duration = Duration::from_millis(1500);
/// How long the rest of a page, or its pager, may come after its first rows.
pub const LAG: Duration = Duration::from_secs(1);
/// How long the table may be missing from a page that has loaded.
const GONE: Duration = Duration::from_secs(4);

pub fn incomplete(why: impl Into<String>) -> Error {
    ErrorCode::Incomplete.because(why)
}

pub fn is_absence(error: &Error) -> bool {
    matches!(error.code, ErrorCode::ElementNotFound | ErrorCode::StaleRef)
}

/// The target, not waited for.
pub fn at_once(target: &Target) -> Target {
    let mut target = target.clone();
    target.wait_ms = Some(0);
    target
}

/// The page that a click should bring.
pub struct Awaited {
    /// Its number, where the pager shows numbers.
    pub number: Option<u64>,
    /// It is known to exist.
    pub is_due: bool,
    /// How long it may take if so.
    pub patience: Duration,
}

/// What one look at a table after a click shows.
enum Look {
    Turned,
    Stayed,
    NotYet,
}

/// Whether `now` is another page than `before`, `waited` after the click.
fn compare(before: &Table, now: &Table, awaited: &Awaited, waited: Duration) -> Result<Look> {
    if now.busy {
        let is_late = waited >= awaited.patience;
        return if is_late { Err(incomplete("the next page is still loading")) } else { Ok(Look::NotYet) };
    }
    let time_is_up = waited >= if awaited.is_due { awaited.patience } else { DOUBTFUL };
    let is_redrawn = now.drawing != before.drawing;
    // One cell that ticks does not make another page.
    let same_rows = now.samples.iter().zip(&before.samples).filter(|(now, then)| now == then).count();
    let mostly_differs =
        now.drawn != before.drawn || same_rows * 2 < now.samples.len() || (waited >= DOUBTFUL && is_redrawn);
    let differs = now.digest != before.digest && mostly_differs;
    let number_fits = awaited.number.is_none() || now.page.is_none() || now.page == awaited.number;
    let has_its_rows = now.drawn > 0 || time_is_up || (now.says_empty && waited >= GONE);
    if differs && number_fits && has_its_rows {
        return Ok(Look::Turned);
    }
    if !time_is_up {
        return Ok(Look::NotYet);
    }
    // Two pages may truly read alike, but only after old rows have had their time to go.
    if is_redrawn && awaited.number.is_some() && now.page == awaited.number {
        return Ok(Look::Turned);
    }
    if differs {
        let (came, wanted) = (now.page.unwrap_or_default(), awaited.number.unwrap_or_default());
        return Err(incomplete(format!("page {came} came in place of page {wanted}")));
    }
    Ok(Look::Stayed)
}

pub struct Watcher<'a> {
    page: &'a PageContext<'a>,
    op: &'a ExtractTable,
    /// The table's headings, once it has been found.
    headers: Vec<String>,
}

impl<'a> Watcher<'a> {
    /// Watches a table that has been found.
    pub fn of(page: &'a PageContext<'a>, op: &'a ExtractTable, table: &Table) -> Self {
        Self { page, op, headers: table.headers.clone() }
    }

    /// Waits until the table is there and has stopped loading.
    pub async fn find(page: &'a PageContext<'a>, op: &'a ExtractTable) -> Result<Table> {
        let watcher = Self { page, op, headers: Vec::new() };
        let progress = page.progress();
        progress.waiting_for("the table");
        let began = Instant::now();
        let absent_until = Instant::from(progress.within(op.target.wait()));
        let busy_until = Instant::from(progress.within(op.target.wait().max(DUE).min(progress.left() / 2)));
        // An empty table is often one whose rows are about to be asked for.
        let empty_until = absent_until.min(began + DOUBTFUL);
        loop {
            let shown = watcher.shown().await;
            let now = Instant::now();
            match shown {
                Ok(table) if table.busy && now >= busy_until => {
                    return Err(incomplete("the table still says that it is loading; nothing was read"));
                }
                Ok(table) if table.busy => {}
                Ok(table) if table.drawn == 0 && table.stated_total != Some(0) && now < empty_until => {}
                // The rows that are shown may be those of the query before.
                Ok(table) if table.awaits_server && now < busy_until => {}
                Ok(table) if table.drawn == 0 && !table.says_empty && !table.notice.is_empty() => {
                    let notice = table.notice;
                    return Err(incomplete(format!("the table says {notice:?} in place of rows; nothing was read")));
                }
                Ok(table) => return Ok(table),
                Err(error) if is_absence(&error) && op.target.reference.is_none() && now < absent_until => {}
                Err(error) => return Err(error),
            }
            page.browser.changed(DUE).await;
        }
    }

    /// The table as it is now.
    pub async fn shown(&self) -> Result<Table> {
        let target = &self.op.target;
        let element = match self.page.find(&at_once(target)).await {
            // A ref goes with its page. The table on the next is known by its headings.
            Err(error) if error.code == ErrorCode::StaleRef && !self.headers.is_empty() => None,
            element => element?,
        };
        let needed = self.op.headings.as_deref().unwrap_or_default();
        self.page.browser.table(scope(target, element.as_ref()), needed, &self.headers).await
    }

    /// The table as it is now; `None` if it is not there, or another has its place.
    async fn still_shown(&self) -> Result<Option<Table>> {
        match self.shown().await {
            Ok(table) => Ok(Some(table).filter(|table| table.headers == self.headers || table.drawn == 0)),
            Err(error) if is_absence(&error) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Waits for other rows than those of `before`. `None` if the same ones stay.
    pub async fn changed_from(&self, before: &Table, awaited: Awaited) -> Result<Option<Table>> {
        let began = Instant::now();
        loop {
            let waited = began.elapsed();
            match self.still_shown().await? {
                Some(now) => match compare(before, &now, &awaited, waited)? {
                    Look::Turned => return Ok(Some(now)),
                    Look::Stayed => return Ok(None),
                    Look::NotYet => {}
                },
                None if waited >= GONE => self.check_may_come_back(before, waited >= awaited.patience).await?,
                None => {}
            }
            self.page.browser.changed(DUE).await;
        }
    }

    /// Fails once a missing table's time is up, or another page has finished loading without it.
    async fn check_may_come_back(&self, before: &Table, time_is_up: bool) -> Result<()> {
        let now = self.page.browser.page().await;
        let is_another_page = now.document.is_empty() || !before.drawing.starts_with(&now.document);
        if time_is_up || (is_another_page && now.ready_state == "complete") {
            return Err(incomplete(format!(
                "then the table was gone, and the page is {:?} at {}; the login may have run out",
                now.title, now.url
            )));
        }
        Ok(())
    }

    /// A page that has fewer rows than `expected` may still be being drawn.
    pub async fn filled(&self, mut table: Table, expected: usize) -> Result<Table> {
        let mut grown_at = Instant::now();
        while table.drawn < expected && grown_at.elapsed() < LAG {
            self.page.browser.changed(LAG).await;
            let now = self.shown().await?;
            if now.drawn != table.drawn {
                grown_at = Instant::now();
            }
            table = now;
        }
        Ok(table)
    }
}
