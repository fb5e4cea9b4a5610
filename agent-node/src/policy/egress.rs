//! What one session may reach: the node's lists, its caller's, its own, and the pass for third-party logins.

use super::hosts::{HostList, Place};
use super::rules::Rules;
use super::secrets::{Striker, Typed};
use super::{Caller, Policy};
use crate::clock;
use agent_spi::{Error, ErrorCode, Result};
use parking_lot::Mutex;
use serde::Serialize;
use std::collections::BTreeMap;
use std::{net::IpAddr, sync::Arc};
use tokio::sync::watch;
use url::Url;

const MAX_TOLD: usize = 20;
const MAX_REFUSED: usize = 1000;

/// The hosts that have been refused since the node started.
#[derive(Default)]
pub struct Refused {
    pub hosts: BTreeMap<(String, String), Refusals>,
    pub total: u64,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Refusals {
    pub host: String,
    pub caller: String,
    pub count: u64,
    pub last_at: u64,
    pub reason: String,
}

#[derive(Clone, Default, PartialEq)]
struct Pass {
    gate_pending: bool,
    /// An allowed page has led to a host of `gate_domains`, and has not come back.
    away: bool,
    /// The session is frozen or closed.
    cut: bool,
}

/// What has been refused since the session's last reply.
#[derive(Default)]
pub struct Blocked {
    pub hosts: Vec<String>,
    /// Why the last page for a tab was refused.
    pub page: Option<Error>,
    /// Why the last connection to an allowed host failed.
    pub unreachable: Option<String>,
}

pub struct Egress {
    pub policy: Arc<Policy>,
    caller: Caller,
    narrowed: Option<HostList>,
    single_page: bool,
    /// For `singlePage`: the page that the session has come to.
    home: Mutex<Option<Url>>,
    /// The host of the last page that a tab was let to load.
    loading: Mutex<Option<Place>>,
    pass: watch::Sender<Pass>,
    pub blocked: Mutex<Blocked>,
    pub typed: Mutex<Typed>,
}

fn denied(message: String) -> Error {
    ErrorCode::PolicyDenied.because(message)
}

fn without_fragment(url: &str) -> Option<Url> {
    let mut url = Url::parse(url).ok()?;
    url.set_fragment(None);
    Some(url)
}

impl Egress {
    pub fn new(policy: Arc<Policy>, caller: Caller, narrowed: Option<HostList>, single_page: bool) -> Self {
        let (home, loading, pass, blocked, typed) = Default::default();
        Self { policy, caller, narrowed, single_page, home, loading, pass, blocked, typed }
    }

    /// Checks a place by the standing lists; with `ip`, also the address that it has resolved to.
    fn check_listed(&self, rules: &Rules, place: &Place, ip: Option<IpAddr>) -> Result<()> {
        let own = rules.callers.get(&self.caller.id);
        if !rules.allow.covers(place) {
            return Err(denied(format!(
                "{place} is not allowed; the operator can add it with --allow {place} or to [policy] allow_domains"
            )));
        }
        if let Some(ip) = ip.filter(|ip| !admits(rules, &rules.allow, place, *ip)) {
            return Err(denied(format!(
                "{place} is at {ip}, which is no public address; the operator can name it in [policy] allow_domains, and loopback or link-local by that address"
            )));
        }
        if own.is_none() && !rules.callers.is_empty() && self.caller.role != super::Role::Operator {
            return Err(denied(format!("{} is no longer among [callers]", self.caller.id)));
        }
        if own.and_then(|own| own.domains.as_ref()).is_some_and(|own| !narrows_to(own, place, ip)) {
            return Err(denied(format!("{place} is not among the domains of [callers.{:?}]", self.caller.id)));
        }
        if self.narrowed.as_ref().is_some_and(|own| !narrows_to(own, place, ip)) {
            return Err(denied(format!("{place} is not among this session's allowDomains")));
        }
        Ok(())
    }

    pub fn check(&self, place: &Place, ip: Option<IpAddr>) -> Result<()> {
        let (rules, pass, ip) = (self.policy.rules(), self.pass.borrow().clone(), ip.or(place.address()));
        if pass.cut {
            return Err(denied("the session's network is cut".into()));
        }
        if rules.deny.covers(place) || ip.is_some_and(|ip| rules.deny.has_address(ip, place.port)) {
            return Err(denied(format!("{place} is in [policy] deny_domains")));
        }
        if ip.is_some_and(|ip| self.policy.own.contains(ip, place.port)) {
            return Err(denied(format!("{place} is the node's own, which no setting allows")));
        }
        match self.check_listed(&rules, place, ip) {
            Err(_) if rules.gate.covers(place) && ip.is_none_or(|ip| admits(&rules, &rules.gate, place, ip)) => {
                match pass.gate_pending || pass.away {
                    true => Ok(()),
                    false => Err(denied(format!(
                        "{place} is in [policy] gate_domains, which open only at a gate or when an allowed page leads there"
                    ))),
                }
            }
            listed => listed,
        }
    }

    /// Whether only the pass lets the session be at `url`. The agent may not act there.
    pub fn is_by_pass(&self, url: &str) -> bool {
        let rules = self.policy.rules();
        Place::of(url).is_some_and(|place| {
            rules.gate.covers(&place) && self.check_listed(&rules, &place, place.address()).is_err()
        })
    }

    /// Checks a URL that a caller wants a tab to load.
    pub fn check_url(&self, url: &str) -> Result<()> {
        let parsed = Url::parse(url).map_err(|cause| {
            ErrorCode::InvalidParams.because(format!("{url:.200?} is no URL ({cause}); write it with https://"))
        })?;
        let Some(place) = Place::of(url) else {
            return match url {
                "about:blank" => Ok(()),
                _ => Err(denied(format!(
                    "{:.20}: addresses are never allowed; only http:// and https:// are",
                    parsed.scheme()
                ))),
            };
        };
        let by_pass = || denied(format!("{place} is in [policy] gate_domains: an allowed page must lead there"));
        let checked = self
            .check(&place, None)
            .and_then(|()| if self.is_by_pass(url) { Err(by_pass()) } else { self.check_home(url) });
        checked.inspect_err(|why| self.refuse(&place, why))
    }

    fn check_home(&self, url: &str) -> Result<()> {
        match &*self.home.lock() {
            Some(home) if without_fragment(url).as_ref() != Some(home) => {
                Err(denied("this session was opened with singlePage, so it stays on its page".into()))
            }
            _ => Ok(()),
        }
    }

    /// Whether a tab (`top`) or a frame may load a page.
    pub fn may_load(&self, url: &str, top: bool) -> bool {
        let Some(place) = Place::of(url) else { return !url.starts_with("file:") };
        let mut checked = if top { self.check_home(url) } else { Ok(()) };
        if top && checked.is_ok() && self.is_by_pass(url) {
            self.change_pass(|pass| pass.away = true);
        }
        checked = checked.and_then(|()| self.check(&place, None));
        if top {
            *self.loading.lock() = Some(place.clone());
        }
        checked.inspect_err(|why| self.refuse(&place, why)).is_ok()
    }

    /// A tab has come to rest at `url`.
    pub fn arrived(&self, url: &str) {
        if Place::of(url).is_none() {
            return;
        }
        if self.single_page {
            let mut home = self.home.lock();
            *home = home.take().or(without_fragment(url));
        }
        if !self.is_by_pass(url) {
            self.change_pass(|pass| pass.away = false);
        }
    }

    fn change_pass(&self, change: impl FnOnce(&mut Pass)) {
        self.pass.send_if_modified(|pass| {
            let before = pass.clone();
            change(pass);
            *pass != before
        });
    }

    pub fn set_gate_pending(&self, pending: bool) {
        self.change_pass(|pass| pass.gate_pending = pending);
    }

    /// Ends the session's network for good.
    pub fn cut(&self) {
        self.change_pass(|pass| pass.cut = true);
    }

    /// Returns once a connection is no longer allowed: after a freeze, the end of a pass, or a reload.
    pub async fn revoked(&self, place: &Place, ip: Option<IpAddr>) {
        let (mut pass, mut rules) = (self.pass.subscribe(), self.policy.rules.subscribe());
        while self.check(place, ip).is_ok() {
            tokio::select! { _ = pass.changed() => {}, _ = rules.changed() => {} }
        }
    }

    /// Notes a refusal, for the session's next reply and for the operator's list.
    pub fn refuse(&self, place: &Place, why: &Error) {
        if self.pass.borrow().cut {
            return;
        }
        let (host, reason) = (self.struck(place.to_string()), self.struck(why.message.clone()));
        let is_page = self.loading.lock().as_ref() == Some(place);
        let mut blocked = self.blocked.lock();
        if blocked.hosts.len() < MAX_TOLD && !blocked.hosts.contains(&host) {
            blocked.hosts.push(host.clone());
        }
        if is_page {
            blocked.page = Some(why.clone());
        }
        let mut refused = self.policy.refused.lock();
        let key = (host.clone(), self.caller.id.clone());
        let count = refused.hosts.get(&key).map_or(0, |before| before.count) + 1;
        refused.total += 1;
        refused
            .hosts
            .insert(key, Refusals { host, caller: self.caller.id.clone(), count, last_at: clock::now(), reason });
        if refused.hosts.len() > MAX_REFUSED {
            let oldest = refused.hosts.iter().min_by_key(|(_, refusals)| refusals.last_at).map(|(key, _)| key.clone());
            oldest.and_then(|key| refused.hosts.remove(&key));
        }
    }

    /// What must be struck from this session's text: the node's secrets, and what was typed into its password fields.
    pub fn strikers(&self) -> [Striker; 2] {
        [self.policy.rules().striker.clone(), self.typed.lock().striker().clone()]
    }

    pub fn struck(&self, mut text: String) -> String {
        self.policy.rules().striker.text(&mut text);
        self.typed.lock().striker().text(&mut text);
        text
    }
}

/// An address that the operator has given a name in `[network] hosts` counts as named.
fn admits(rules: &Rules, list: &HostList, place: &Place, ip: IpAddr) -> bool {
    list.admits(place, ip) || (list.covers(place) && super::dial::pinned(rules, place) == Some(ip))
}

/// A list that only narrows need not name the address again, but its `*` still means public addresses.
fn narrows_to(list: &HostList, place: &Place, ip: Option<IpAddr>) -> bool {
    list.names(place) || ip.map_or(list.covers(place), |ip| list.admits(place, ip))
}
