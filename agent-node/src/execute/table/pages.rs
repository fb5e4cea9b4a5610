//! Turns a table's pages, and knows when a page has really changed.

use crate::execute::{job::Job, look::scope};
use crate::policy::hosts::Place;
use agent_spi::driver::{Element, Table};
use agent_spi::ops::{Button, Click, ExtractTable, Next, Params};
use agent_spi::{Error, ErrorCode, Result, Target};
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// How long a page that must exist may take, and how long one that need not is waited for.
const DUE: Duration = Duration::from_secs(15);
const DOUBTFUL: Duration = Duration::from_millis(1500);
/// How long the rest of a page, or its pager, may come after its first rows.
const LAG: Duration = Duration::from_secs(1);
/// How long the table may be missing from a page that has loaded.
const GONE: Duration = Duration::from_secs(4);

pub fn broken(why: String) -> Error {
    ErrorCode::Incomplete.because(why)
}

pub struct Pager<'a> {
    job: &'a Job<'a>,
    pub op: &'a ExtractTable,
    headers: Vec<String>,
    /// The caller's next control, in a form that outlasts a page.
    next: Option<Target>,
    seen: HashSet<String>,
    turned: u64,
    /// The most rows that a page has had.
    fullest: usize,
    pub warnings: Vec<String>,
}

fn is_absence(error: &Error) -> bool {
    matches!(error.code, ErrorCode::ElementNotFound | ErrorCode::StaleRef)
}

fn at_once(target: &Target) -> Target {
    let mut target = target.clone();
    target.wait_ms = Some(0);
    target
}

impl<'a> Pager<'a> {
    /// Waits for the table and, if all its pages are wanted, goes back to the first.
    pub async fn first_page(job: &'a Job<'a>, op: &'a ExtractTable) -> Result<(Self, Table)> {
        let mut pager = Self {
            job,
            op,
            headers: Vec::new(),
            next: None,
            seen: HashSet::new(),
            turned: 0,
            fullest: 0,
            warnings: Vec::new(),
        };
        let progress = job.progress();
        progress.waiting_for("the table");
        let (began, end) = (Instant::now(), progress.within(op.target.wait()));
        let busy_end =
            progress.within(op.target.wait().max(DUE).min(progress.deadline().saturating_duration_since(began) / 2));
        let mut table = loop {
            match pager.shown().await {
                Ok(table) if table.busy && Instant::now() >= busy_end => {
                    return Err(broken("the table still says that it is loading; nothing was read".into()));
                }
                // An empty table is often one whose rows are about to be asked for.
                Ok(table)
                    if table.busy
                        || (table.drawn == 0
                            && table.stated_total != Some(0)
                            && began.elapsed() < DOUBTFUL
                            && Instant::now() < end) => {}
                // The rows that are shown may be those of the query before.
                Ok(table) if table.awaits_server && Instant::now() < busy_end => {}
                Ok(table) if table.drawn == 0 && !table.says_empty && !table.notice.is_empty() => {
                    return Err(broken(format!(
                        "the table says {:?} in place of rows; nothing was read",
                        table.notice
                    )));
                }
                Ok(table) => break table,
                Err(error) if is_absence(&error) && op.target.reference.is_none() && Instant::now() < end => {}
                Err(error) => return Err(error),
            }
            job.browser.changed(DUE).await;
        };
        pager.headers.clone_from(&table.headers);
        pager.warnings.extend(
            table
                .awaits_server
                .then(|| "a request of the page is still open, so the rows may be those from before it".into()),
        );
        pager.next = match &op.next {
            Some(Next::Target(next)) if next.reference.is_some() => {
                Some(job.browser.lasting(&job.browser.resolve(next, progress).await?).await?)
            }
            Some(Next::Target(next)) => Some((**next).clone()),
            _ => None,
        };
        while let Some(back) =
            table.back.clone().filter(|_| op.next.is_some() && pager.seen.insert(table.digest.clone()))
        {
            pager.click(&back).await?;
            table = match pager.changed_from(&table, None, table.page.is_some()).await? {
                Some(earlier) => earlier,
                // This was the first page already, but the click may have had it drawn anew.
                None => pager.shown().await?,
            };
        }
        if let Some(page) = table.page.filter(|page| *page > 1 && op.next.is_some()) {
            return Err(broken(format!(
                "the table is at page {page}, and no way to its first page was found; go there first"
            )));
        }
        pager.seen = HashSet::from([table.digest.clone()]);
        Ok((pager, table))
    }

    /// The table as it is now.
    pub async fn shown(&self) -> Result<Table> {
        let target = &self.op.target;
        let element = match self.job.optional(&at_once(target)).await {
            // A ref goes with its page. The table on the next is known by its headers.
            Err(error) if error.code == ErrorCode::StaleRef && !self.headers.is_empty() => None,
            element => element?,
        };
        self.job.browser.table(scope(target, element.as_ref()), &self.headers).await
    }

    /// Clicks a pager's control under the rules of any click. It cannot be held, so a confirm rule refuses it.
    async fn click(&self, control: &Element) -> Result<()> {
        let (job, rules) = (self.job, self.job.node.policy.rules());
        job.node
            .policy
            .allows(job.request.caller(), Click::NAME)
            .or_else(|denied| if self.next.is_some() { Err(denied) } else { Ok(()) })?;
        let url = job.url_for_rules().await;
        let urls = [url.as_str(), &control.origin];
        urls.into_iter().try_for_each(|url| job.check_may_act(url))?;
        let places: Vec<_> = urls.into_iter().filter_map(Place::of).collect();
        for rule in rules.confirm.iter().filter(|rule| rule.ops.contains(Click::NAME) && rule.applies_at(&places)) {
            if rule.name.is_none() || job.browser.reach(control).await?.clicks.iter().any(|name| rule.matches(name)) {
                return Err(ErrorCode::PolicyDenied
                    .because(format!("a [policy] confirm rule covers {control}, so it cannot serve to turn pages")));
            }
        }
        job.pace(&url).await;
        job.browser.click(control, Button::Left, 1, job.progress()).await
    }

    /// Waits for other rows than those of `before`. `None` if the same ones stay.
    async fn changed_from(&self, before: &Table, page: Option<u64>, due: bool) -> Result<Option<Table>> {
        let began = Instant::now();
        let patience = self.next.as_ref().and_then(|next| next.wait_ms).map_or(DUE, Duration::from_millis);
        loop {
            let waited = began.elapsed();
            let over = waited >= if due { patience } else { DOUBTFUL };
            let shown = self.shown().await;
            match shown.and_then(|table| {
                if table.headers == self.headers || table.drawn == 0 {
                    Ok(table)
                } else {
                    Err(ErrorCode::ElementNotFound.because(""))
                }
            }) {
                Ok(table) if table.busy && waited >= patience => {
                    return Err(broken("the next page is still loading".into()));
                }
                Ok(table) if table.busy => {}
                Ok(table) => {
                    let numbered = page.is_none() || table.page.is_none() || table.page == page;
                    // One cell that ticks does not make another page.
                    let same = table.samples.iter().zip(&before.samples).filter(|(now, then)| now == then).count();
                    let mostly = table.drawn != before.drawn
                        || same * 2 < table.samples.len()
                        || (waited >= DOUBTFUL && table.drawing != before.drawing);
                    let differs = table.digest != before.digest && mostly;
                    // Two pages may truly read alike, but only after old rows have had their time to go.
                    let redrawn = over && page.is_some() && table.page == page && table.drawing != before.drawing;
                    if (differs && numbered && (table.drawn > 0 || over || (table.says_empty && waited >= GONE)))
                        || redrawn
                    {
                        return Ok(Some(table));
                    }
                    if over && differs {
                        return Err(broken(format!(
                            "page {} came in place of page {}",
                            table.page.unwrap_or_default(),
                            page.unwrap_or_default()
                        )));
                    }
                    if over {
                        return Ok(None);
                    }
                }
                Err(error) if !is_absence(&error) => return Err(error),
                Err(_) if waited < GONE => {}
                Err(_) => {
                    let now = self.job.browser.page().await;
                    if waited >= patience
                        || (now.ready_state == "complete"
                            && (now.document.is_empty() || !before.drawing.starts_with(&now.document)))
                    {
                        return Err(broken(format!(
                            "then the table was gone, and the page is {:?} at {}; the login may have run out",
                            now.title, now.url
                        )));
                    }
                }
            }
            self.job.browser.changed(DUE).await;
        }
    }

    /// The control that leads on, if it is there and does not look spent.
    async fn control(&self, table: &Table) -> Result<Option<Element>> {
        let Some(next) = &self.next else { return Ok(table.next.clone()) };
        match self.job.browser.resolve(&at_once(next), self.job.progress()).await {
            // A pager is often drawn both above and below its table.
            Err(error)
                if error.code == ErrorCode::AmbiguousTarget && next.selector.is_none() && table.next.is_some() =>
            {
                Ok(table.next.clone())
            }
            Err(error) if error.code == ErrorCode::AmbiguousTarget && next.selector.is_none() && table.has_pager => {
                Ok(None)
            }
            Ok(mut control) => {
                control.patience = next.wait();
                Ok(Some(control).filter(|control| !control.dimmed))
            }
            Err(error) if is_absence(&error) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// A page that has fewer rows than `expected` may still be being drawn.
    async fn filled(&self, mut table: Table, expected: usize) -> Result<Table> {
        let mut grown_at = Instant::now();
        while table.drawn < expected && grown_at.elapsed() < LAG {
            self.job.browser.changed(LAG).await;
            let now = self.shown().await?;
            if now.drawn != table.drawn {
                grown_at = Instant::now();
            }
            table = now;
        }
        Ok(table)
    }

    /// Goes to the next page; `None` after the last. `left` is how many rows a known total still lacks.
    pub async fn turn(&mut self, table: &Table, left: Option<u64>) -> Result<Option<Table>> {
        let pages_left = table.page_count.map(|count| table.page.unwrap_or(self.turned + 1) < count);
        let expected = left.map(|left| left > 0).or(pages_left);
        if pages_left == Some(false) && expected != Some(true) {
            return Ok(None);
        }
        let is_short = table.drawn < self.fullest;
        self.fullest = self.fullest.max(table.drawn);
        let (mut table, began) = (table.clone(), Instant::now());
        let control = loop {
            // The pager may be drawn, or enabled again, a moment after the rows.
            let may_come =
                expected.unwrap_or(table.next.is_some() || (!is_short && (table.has_pager || self.turned > 0)));
            match self.control(&table).await? {
                Some(control) if control.role == "generic" && table.next.is_none() && expected == Some(false) => {
                    return Ok(None);
                }
                Some(control) => match self.click(&control).await {
                    Err(error) if error.code == ErrorCode::StaleRef && began.elapsed() < DUE => {}
                    clicked => break clicked.map(|()| control)?,
                },
                None if may_come && began.elapsed() < LAG => self.job.browser.changed(LAG).await,
                None if expected != Some(false)
                    && (table.next.is_some() || (left.is_none() && pages_left == Some(true))) =>
                {
                    return Err(broken("the pager shows more pages, and next finds no control that leads on".into()));
                }
                None => {
                    let unsure = expected.is_none() && self.turned == 0 && !table.has_pager && table.drawn > 0;
                    self.warnings.extend(unsure.then(|| "no control for a next page and no total were found, so this page was taken for the only one".into()));
                    return Ok(None);
                }
            }
            table = self.shown().await?;
        };
        self.turned += 1;
        let due = expected.unwrap_or(!is_short && (table.next.is_some() || control.role != "generic"));
        match self.changed_from(&table, table.page.map(|page| page + 1), due).await? {
            Some(next) if next.drawn == 0 && (!due || (next.says_empty && next.next.is_none())) => Ok(None),
            Some(next) if next.drawn == 0 => {
                Err(broken(format!("the next page has no rows, and says {:?}", next.notice)))
            }
            Some(next) if !self.seen.contains(&next.digest) || next.page > table.page => {
                let next = self.filled(next, left.map_or(self.fullest, |left| self.fullest.min(left as usize))).await?;
                self.seen.insert(next.digest.clone());
                Ok(Some(next))
            }
            _ if !due => Ok(None),
            Some(_) => Err(broken("next led to a page that had already been read".into())),
            None => Err(broken(format!("{control} was clicked, and the rows did not change"))),
        }
    }
}
