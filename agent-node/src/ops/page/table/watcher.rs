//! Looks at a table again and again: until it is there, and until it has really changed.

use crate::ops::page::context::{PageContext, scope};
use crate::ops::page::wait::holds_now;
use agent_spi::driver::{Pending, Table, TableQuery};
use agent_spi::ops::{ExtractTable, SignName};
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

/// From the last of its numbers, some pagers lead on to the first page.
pub fn is_at_last_number(table: &Table) -> bool {
    table.page.is_some_and(|page| page > 1) && table.page == table.last_number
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
    let has_wrapped = now.page == Some(1) && is_at_last_number(before);
    let number_fits = awaited.number.is_none() || now.page.is_none() || now.page == awaited.number || has_wrapped;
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

/// What the first look for a table has come to.
pub struct Found {
    /// `None` if the caller's `empty` holds.
    pub table: Option<Table>,
    pub headers: Vec<String>,
    /// A query has had no answer in time.
    pub has_open_query: bool,
    /// How many rows a table shows although `empty` holds.
    pub passed_over: usize,
}

pub struct Watcher<'a> {
    page: &'a PageContext<'a>,
    op: &'a ExtractTable,
    query: TableQuery,
}

impl<'a> Watcher<'a> {
    pub fn new(page: &'a PageContext<'a>, op: &'a ExtractTable, query: TableQuery) -> Self {
        Self { page, op, query }
    }

    /// From now on it watches this table, on whichever page.
    pub fn following(mut self, table: &Table) -> Self {
        self.query.like.clone_from(&table.headers);
        self.query.shape = Some(table.shape.clone());
        self
    }

    /// Waits until the table is there and has stopped loading, or the page says that there is none.
    pub async fn find(&self) -> Result<Found> {
        let (op, progress) = (self.op, self.page.progress());
        progress.waiting_for("the table");
        let busy_until = Instant::from(progress.within(op.target.wait().max(DUE).min(progress.left() / 2)));
        let has_open_query = self.wait_for_query(busy_until).await;
        let absent_until = Instant::from(progress.within(op.target.wait()));
        // An empty table is often one whose rows are about to be asked for.
        let empty_until = absent_until.min(Instant::now() + DOUBTFUL);
        let waits_for_server = !self.ignores_requests();
        loop {
            let shown = self.shown().await;
            let now = Instant::now();
            let is_loading = shown.as_ref().is_ok_and(|table| table.busy || table.awaits_server) && now < busy_until;
            if let Some(empty) = op.empty.as_ref().filter(|_| !is_loading)
                && holds_now(self.page.browser, empty).await?
            {
                let passed_over = shown.as_ref().map_or(0, |table| table.drawn);
                let headers = shown.ok().filter(|table| table.drawn == 0).map(|table| table.headers);
                return Ok(Found { table: None, headers: headers.unwrap_or_default(), has_open_query, passed_over });
            }
            match shown {
                Ok(table) if table.busy && now >= busy_until => {
                    return Err(incomplete("the table still says that it is loading; nothing was read"));
                }
                Ok(table) if table.busy => {}
                Ok(table) if table.drawn == 0 && table.stated_total != Some(0) && now < empty_until => {}
                // The rows that are shown may be those of the query before.
                Ok(table) if table.awaits_server && waits_for_server && now < busy_until => {}
                Ok(table) if table.drawn == 0 && !table.says_empty && !table.notice.is_empty() => {
                    let notice = table.notice;
                    return Err(incomplete(format!(
                        "the table says {notice:?} in place of rows; nothing was read. If that means that there are none, give it as empty"
                    )));
                }
                Ok(table) => {
                    return Ok(Found {
                        headers: table.headers.clone(),
                        table: Some(table),
                        has_open_query,
                        passed_over: 0,
                    });
                }
                Err(error) if is_absence(&error) && op.target.reference.is_none() && now < absent_until => {}
                Err(error) => return Err(error),
            }
            self.page.browser.changed(DUE).await;
        }
    }

    fn ignores_requests(&self) -> bool {
        self.op.ignore.iter().flatten().any(|name| *name == SignName::Request)
    }

    /// Waits for the timers and requests that input has set off. Returns whether a request is open still at `end`.
    async fn wait_for_query(&self, end: Instant) -> bool {
        let browser = self.page.browser;
        let mut has_waited = false;
        loop {
            let pending = browser.pending().await;
            let is_over = pending == Pending::Nothing || (pending == Pending::Query && self.ignores_requests());
            if Instant::now() >= end || (is_over && !has_waited) {
                return pending == Pending::Query;
            }
            if is_over {
                // An answer may set off the next request.
                browser.settle(self.page.progress()).await;
            } else {
                browser.changed(DUE).await;
            }
            has_waited = !is_over;
        }
    }

    /// Waits until the table has stopped loading, as after a branch has been unfolded.
    pub async fn until_idle(&self) -> Result<()> {
        let end = Instant::now() + DUE;
        while self.page.browser.pending().await == Pending::Query || self.shown().await?.busy {
            if Instant::now() >= end {
                return Err(incomplete("the rows of a branch are still loading"));
            }
            self.page.browser.changed(DUE).await;
        }
        Ok(())
    }

    /// The table as it is now.
    pub async fn shown(&self) -> Result<Table> {
        let target = &self.op.target;
        let is_followed = self.query.shape.is_some();
        let element = match self.page.find(&at_once(target)).await {
            // A ref goes with its page, and so does the block that names a list. The next is known by its headings or shape.
            Err(error)
                if is_followed && (error.code == ErrorCode::StaleRef || (self.query.is_list && is_absence(&error))) =>
            {
                None
            }
            element => element?,
        };
        self.page.browser.table(scope(target, element.as_ref()), &self.query).await
    }

    /// The table as it is now; `None` if it is not there, or another has its place.
    async fn still_shown(&self) -> Result<Option<Table>> {
        let is_same = |table: &Table| table.headers == self.query.like || table.drawn == 0 || self.query.is_list;
        match self.shown().await {
            Ok(table) => Ok(Some(table).filter(is_same)),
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
            let cause = now.failure.map_or("the login may have run out".into(), |why| format!("it came with {why}"));
            let (title, url) = (now.title, now.url);
            return Err(incomplete(format!("then the table was gone, and the page is {title:?} at {url}; {cause}")));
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
