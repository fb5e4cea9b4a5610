//! Loads pages and handles tabs.

use super::job::Job;
use crate::policy::hosts::Place;
use crate::{node::Node, session::Session};
use agent_spi::ops::{Navigate, Params, TabAction, Tabs};
use agent_spi::{Error, ErrorCode, Result};
use serde_json::{Value, json};

/// Checks a URL for an op that cannot be held for approval, and so must not get round a rule on `navigate`.
pub fn check_unheld(node: &Node, session: &Session, url: &str) -> Result<()> {
    session.egress().check_url(url)?;
    let places = Vec::from_iter(Place::of(url));
    if node
        .policy
        .rules()
        .confirm
        .iter()
        .any(|rule| rule.ops.contains(Navigate::NAME) && rule.applies_at(&places) && rule.matches(url))
    {
        return Err(ErrorCode::PolicyDenied
            .because("a [policy] confirm rule covers that URL; load it with navigate, which asks a person"));
    }
    Ok(())
}

/// The browser knows only that a connection failed. The proxy knows why.
fn explain(job: &Job<'_>, mut error: Error) -> Error {
    let mut blocked = job.session.egress().blocked.lock();
    if error.code != ErrorCode::NavigationFailed {
        return error;
    }
    if let Some(why) = blocked.unreachable.take().filter(|_| error.message.contains("SOCKS")) {
        error.message = format!("the page did not load: {why}");
    }
    blocked.page.take().unwrap_or(error)
}

pub async fn load(job: &Job<'_>, url: &str) -> Result<Option<u16>> {
    job.session.egress().check_url(url)?;
    job.session.egress().blocked.lock().page = None;
    job.pace(url).await;
    // The browser gets the URL as it was checked, not as it was written.
    let url = url::Url::parse(url).map_err(Error::internal)?;
    job.browser.navigate(url.as_str(), job.progress()).await.map_err(|error| explain(job, error))
}

pub async fn navigate(job: &Job<'_>, op: &Navigate) -> Result<Value> {
    let status = match (&op.url, op.history) {
        (_, Some(step)) => job.browser.history(step, job.progress()).await.map_err(|error| explain(job, error))?,
        (url, None) => load(job, url.as_deref().unwrap_or_default()).await?,
    };
    Ok(json!({"status": status}))
}

pub async fn tabs(job: &mut Job<'_>, op: &Tabs) -> Result<Value> {
    let browser = job.browser.clone();
    match (op.action, op.tab) {
        (TabAction::New, _) if job.session.setup.single_page => {
            return Err(ErrorCode::PolicyDenied.because("this session was opened with singlePage, so it has one tab"));
        }
        (TabAction::New, _) => {
            op.url.iter().try_for_each(|url| check_unheld(job.node, job.session, url))?;
            browser.new_tab().await?;
            job.progress().acting();
            if let Some(url) = &op.url {
                load(job, url).await?;
            }
        }
        (TabAction::Switch, Some(tab)) => browser.switch_tab(tab).await?,
        (TabAction::Close, tab) => {
            let active = browser.tabs().await.iter().find(|tab| tab.active).map(|tab| tab.tab);
            browser.close_tab(tab.or(active).unwrap_or_default()).await?;
        }
        _ => return Ok(json!({"tabs": browser.tabs().await})),
    }
    job.note_step(job.call.params.clone());
    Ok(json!({"tabs": browser.tabs().await}))
}

impl Job<'_> {
    pub async fn pace(&self, url: &str) {
        if let Some(place) = Place::of(url) {
            self.progress().waiting_for(format!("the turn of {place} under [network] pace_ms"));
            self.node.policy.pace(&place).await;
        }
    }
}
