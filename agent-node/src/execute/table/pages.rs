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
        let mut pager = Self { job, op, headers: Vec::new(), next: None, seen: HashSet::new(), warnings: Vec::new() };
        let progress = job.progress();
        progress.waiting_for("the table");
        let (began, end) = (Instant::now(), progress.within(op.target.wait()));
        let busy_end = progress.within(op.target.wait().max(DUE));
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
                Ok(table) => break table,
                Err(error) if is_absence(&error) && op.target.reference.is_none() && Instant::now() < end => {}
                Err(error) => return Err(error),
            }
            job.browser.changed(DUE).await;
        };
        pager.headers.clone_from(&table.headers);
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
            match pager.changed_from(&table, None, table.page.is_some()).await? {
                Some(earlier) => table = earlier,
                None => break,
            }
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
                    let differs = table.digest != before.digest;
                    // Two pages may truly read alike, but only after old rows have had their time to go.
                    let redrawn = over && page.is_some() && table.page == page && table.drawing != before.drawing;
                    if (differs && numbered && (table.drawn > 0 || over)) || redrawn {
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
                            && !now.version.starts_with(before.drawing.split(' ').next().unwrap_or_default()))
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
    async fn control(&mut self, table: &Table, all_read: Option<bool>) -> Result<Option<Element>> {
        let Some(next) = &self.next else { return Ok(table.next.clone()) };
        match self.job.browser.resolve(&at_once(next), self.job.progress()).await {
            // A pager is often drawn both above and below its table.
            Err(error)
                if error.code == ErrorCode::AmbiguousTarget && next.selector.is_none() && table.next.is_some() =>
            {
                Ok(table.next.clone())
            }
            Err(error)
                if error.code == ErrorCode::AmbiguousTarget && next.selector.is_none() && self.seen.len() > 1 =>
            {
                Ok(None)
            }
            Ok(mut control) => {
                control.patience = next.wait();
                Ok(Some(control).filter(|control| !control.dimmed))
            }
            Err(error) if is_absence(&error) => {
                if self.seen.len() == 1 && all_read.is_none() {
                    self.warnings.push(format!("nothing matches next, {next}, and the page states no total, so this page was taken for the only one"));
                }
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Goes to the next page; `None` after the last. `all_read` says whether a known total has been reached.
    pub async fn turn(&mut self, table: &Table, all_read: Option<bool>) -> Result<Option<Table>> {
        let pages_left = table.page.zip(table.page_count).map(|(page, count)| page < count);
        if pages_left == Some(false) && all_read != Some(false) {
            return Ok(None);
        }
        let (mut table, began) = (table.clone(), Instant::now());
        let expected = all_read.map(|all| !all).or(pages_left);
        let control = loop {
            match self.control(&table, all_read).await? {
                Some(control) => break control,
                None if !expected.unwrap_or(table.next.is_some()) => return Ok(None),
                // The pager may be drawn, or enabled again, a moment after the rows.
                None if began.elapsed() < DOUBTFUL => self.job.browser.changed(DOUBTFUL).await,
                None if all_read == Some(false) && table.next.is_none() => return Ok(None),
                None => {
                    return Err(broken("the pager shows more pages, and next finds no control that leads on".into()));
                }
            }
            table = self.shown().await?;
        };
        if control.role == "generic" && table.next.is_none() && expected == Some(false) {
            return Ok(None);
        }
        self.click(&control).await?;
        let due = expected.unwrap_or(table.next.is_some() || control.role != "generic");
        match self.changed_from(&table, table.page.map(|page| page + 1), due).await? {
            Some(next) if next.drawn == 0 && (next.next.is_none() || !due) => Ok(None),
            Some(next) if self.seen.insert(next.digest.clone()) || (next.page.is_some() && next.page > table.page) => {
                Ok(Some(next))
            }
            _ if !due => Ok(None),
            Some(_) => Err(broken("next led to a page that had already been read".into())),
            None => Err(broken(format!("{control} was clicked, and the rows did not change"))),
        }
    }
}
