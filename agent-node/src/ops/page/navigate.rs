//! `navigate`, `tabs`, and the first page of `open`.

use super::context::{PageContext, PageOp};
use super::wait::url_matches;
use agent_spi::browser::Permit;
use agent_spi::browser::gesture::{Load, Travel};
use agent_spi::ops::{self, TabAction};
use agent_spi::results::{Navigated, Opened, TabList};
use agent_spi::{ErrorCode, Result};
use std::time::Duration;
use tokio::time::Instant;

/// How long a popup may take to show its address.
const TAB_PATIENCE: Duration = Duration::from_secs(10);
const TAB_PAUSE: Duration = Duration::from_millis(30);

/// The permit is for the URL as a browser reads it, so that what is checked and shown is what is loaded.
async fn permit_to_load<'a>(page: &PageContext<'a>, url: &str) -> Result<Permit<'a, Load>> {
    let canonical = url::Url::parse(url).map_or_else(|_| url.to_owned(), String::from);
    page.permit(Load::new(canonical)).await
}

/// Returns the page's HTTP status, if it had one.
async fn load(page: &PageContext<'_>, permit: Permit<'_, Load>) -> Result<Option<u16>> {
    let egress = page.session.egress();
    // An earlier refusal must not be taken for this page's.
    egress.take_refused_page();
    page.browser.navigate(permit).await.map_err(|error| egress.explain(error))
}

pub async fn load_url(page: &PageContext<'_>, url: &str) -> Result<Option<u16>> {
    load(page, permit_to_load(page, url).await?).await
}

impl PageOp for ops::Open {
    type Own = Opened;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<Opened> {
        let opened = Opened::default().session_id(page.session.id());
        let Some(url) = &self.url else { return Ok(opened) };
        let status = load_url(page, url).await?;
        Ok(opened.status(Some(status)))
    }
}

impl PageOp for ops::Navigate {
    type Own = Navigated;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<Navigated> {
        let status = match self.history {
            Some(step) => {
                let travelled = page.browser.history(page.permit(Travel::new(step)).await?).await;
                travelled.map_err(|error| page.session.egress().explain(error))?
            }
            None => load_url(page, self.url.as_deref().unwrap_or_default()).await?,
        };
        Ok(Navigated::default().status(status))
    }
}

async fn new_tab(page: &PageContext<'_>, url: Option<&str>) -> Result<()> {
    if page.session.setup().single_page {
        return Err(ErrorCode::PolicyDenied.because("this session was opened with singlePage, so it has one tab"));
    }
    // It is asked for first, so that a refusal leaves no blank tab behind.
    let permit = match url {
        Some(url) => Some(permit_to_load(page, url).await?),
        None => None,
    };
    page.browser.new_tab().await?;
    page.progress().acting();
    if let Some(permit) = permit {
        load(page, permit).await?;
    }
    Ok(())
}

async fn newest_tab_at(page: &PageContext<'_>, part: &str, patience: Duration) -> Result<u32> {
    let end = Instant::from(page.progress().within(patience));
    loop {
        let tabs = page.browser.tabs().await;
        if let Some(tab) = tabs.iter().rfind(|tab| url_matches(&tab.url, part)) {
            return Ok(tab.tab);
        }
        if Instant::now() >= end {
            let urls: Vec<_> = tabs.iter().map(|tab| format!("{:.200}", tab.url)).collect();
            return Err(ErrorCode::NotFound.because(format!("no tab is at {part:.200?}; the tabs are at {urls:?}")));
        }
        tokio::time::sleep(TAB_PAUSE).await;
    }
}

impl PageOp for ops::Tabs {
    type Own = TabList;

    async fn run(&self, page: &mut PageContext<'_>) -> Result<TabList> {
        let tab = match (&self.url, self.action) {
            (Some(part), TabAction::Switch) => Some(newest_tab_at(page, part, TAB_PATIENCE).await?),
            (Some(part), TabAction::Close) => Some(newest_tab_at(page, part, Duration::ZERO).await?),
            _ => self.tab,
        };
        match (self.action, tab) {
            (TabAction::New, _) => new_tab(page, self.url.as_deref()).await?,
            (TabAction::Switch, Some(tab)) => page.browser.switch_tab(tab).await?,
            (TabAction::Close, Some(tab)) => page.browser.close_tab(tab).await?,
            (TabAction::Close, None) => {
                let active = page.browser.tabs().await.into_iter().find(|tab| tab.active);
                page.browser.close_tab(active.unwrap_or_default().tab).await?;
            }
            _ => page.step.leave_out(),
        }
        Ok(TabList::default().tabs(page.browser.tabs().await))
    }
}
