//! What one session may reach: the node's lists, its caller's, its own, and the pass for third-party logins.

use super::access::{Policy, denied};
use super::caller::{Caller, Role};
use super::confirm::Effect;
use super::hosts::{HostList, Place};
use super::redact::{Redactor, TypedPasswords};
use super::rules::Rules;
use super::sent_once::Sends;
use agent_spi::{Error, ErrorCode, Result};
use parking_lot::{Mutex, MutexGuard};
use std::{net::IpAddr, sync::Arc};
use tokio::sync::watch;
use url::Url;

/// The most refused hosts that one reply names.
const MAX_TOLD: usize = 20;

/// Who is behind what the browser loads now.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Visitor {
    #[default]
    Agent,
    /// A person has the browser, at a gate.
    Person,
    /// Nobody: a person is looking at a held action.
    Approver,
    ApprovedAction,
}

#[derive(Clone, Default, PartialEq)]
struct Pass {
    visitor: Visitor,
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
    unreachable: Option<String>,
}

/// Where the session's tabs have been.
#[derive(Default)]
struct Whereabouts {
    /// For `singlePage`: the page that the session has come to.
    home: Option<Url>,
    /// The last page that a tab has shown.
    shown: String,
    /// The host of the last page that a tab was let to load.
    loading: Option<Place>,
}

pub struct Egress {
    policy: Arc<Policy>,
    caller: Caller,
    narrowed: Option<HostList>,
    single_page: bool,
    whereabouts: Mutex<Whereabouts>,
    pass: watch::Sender<Pass>,
    blocked: Mutex<Blocked>,
    passwords: Mutex<TypedPasswords>,
    sends: Sends,
}

fn without_fragment(url: &str) -> Option<Url> {
    let mut url = Url::parse(url).ok()?;
    url.set_fragment(None);
    Some(url)
}

/// An address that the operator has given a name in `[network] hosts` counts as named.
fn admits(rules: &Rules, list: &HostList, place: &Place, ip: IpAddr) -> bool {
    list.admits(place, ip) || (list.covers(place) && rules.pinned(place) == Some(ip))
}

/// A list that only narrows need not name the address again, but its `*` still means public addresses.
fn narrows_to(list: &HostList, place: &Place, ip: Option<IpAddr>) -> bool {
    list.names(place) || ip.map_or(list.covers(place), |ip| list.admits(place, ip))
}

impl Egress {
    pub fn new(policy: Arc<Policy>, caller: Caller, narrowed: Option<HostList>, single_page: bool) -> Self {
        Self {
            policy,
            caller,
            narrowed,
            single_page,
            whereabouts: Mutex::default(),
            pass: watch::Sender::default(),
            blocked: Mutex::default(),
            passwords: Mutex::default(),
            sends: Sends::default(),
        }
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    pub fn sends(&self) -> &Sends {
        &self.sends
    }

    pub fn rules(&self) -> Arc<Rules> {
        self.policy.rules()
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
        if own.is_none() && !rules.callers.is_empty() && self.caller.role != Role::Operator {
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

    pub fn is_cut(&self) -> bool {
        self.pass.borrow().cut
    }

    pub(super) fn check_not_cut(&self) -> Result<()> {
        if self.is_cut() { Err(denied("the session's network is cut")) } else { Ok(()) }
    }

    /// Checks a connection.
    pub(super) fn check(&self, place: &Place, ip: Option<IpAddr>) -> Result<()> {
        self.check_not_cut()?;
        let rules = self.rules();
        let ip = ip.or(place.address());
        if rules.deny.covers(place) || ip.is_some_and(|ip| rules.deny.has_address(ip, place.port)) {
            return Err(denied(format!("{place} is in [policy] deny_domains")));
        }
        if ip.is_some_and(|ip| self.policy.own_addresses().contains(ip, place.port)) {
            return Err(denied(format!("{place} is the node's own, which no setting allows")));
        }
        let listed = self.check_listed(&rules, place, ip);
        let is_for_logins = rules.gate.covers(place) && ip.is_none_or(|ip| admits(&rules, &rules.gate, place, ip));
        if listed.is_ok() || !is_for_logins {
            return listed;
        }
        let pass = self.pass.borrow().clone();
        if pass.away || matches!(pass.visitor, Visitor::Person | Visitor::Approver) {
            return Ok(());
        }
        Err(denied(format!(
            "{place} is in [policy] gate_domains, which open only at a gate or when an allowed page leads there"
        )))
    }

    /// Whether only the pass lets the session be at `url`.
    fn is_by_pass(&self, url: &str) -> bool {
        let rules = self.rules();
        let Some(place) = Place::of(url) else { return false };
        rules.gate.covers(&place) && self.check_listed(&rules, &place, place.address()).is_err()
    }

    /// Fails on a page that only the pass for third-party logins has let load.
    pub(super) fn check_may_act(&self, url: &str) -> Result<()> {
        if !self.is_by_pass(url) {
            return Ok(());
        }
        Err(denied(
            "this page is on a host of [policy] gate_domains, where an agent may only look, wait, leave or call a person",
        ))
    }

    /// Checks a URL that a caller wants a tab to load.
    pub fn check_url(&self, url: &str) -> Result<()> {
        let parsed = Url::parse(url).map_err(|cause| {
            ErrorCode::InvalidParams.because(format!("{url:.200?} is no URL ({cause}); write it with https://"))
        })?;
        if url == "about:blank" {
            return Ok(());
        }
        let Some(place) = Place::of(url) else {
            let scheme = parsed.scheme();
            return Err(denied(format!("{scheme:.20}: addresses are never allowed; only http:// and https:// are")));
        };
        let check = || {
            self.check(&place, None)?;
            if self.is_by_pass(url) {
                return Err(denied(format!("{place} is in [policy] gate_domains: an allowed page must lead there")));
            }
            self.check_home(url)
        };
        check().inspect_err(|why| self.refuse(&place, why))
    }

    fn check_home(&self, url: &str) -> Result<()> {
        match &self.whereabouts.lock().home {
            Some(home) if without_fragment(url).as_ref() != Some(home) => {
                Err(denied("this session was opened with singlePage, so it stays on its page"))
            }
            _ => Ok(()),
        }
    }

    /// Fails if going from the page `from` to `url` enters what a confirm rule names.
    pub(super) fn check_unruled(&self, url: &str, from: &str) -> Result<()> {
        let effect = Effect::LeadsTo { url: url.into(), from: from.into() };
        if !self.rules().confirm.iter().any(|rule| rule.covers(&effect, &[from.to_owned()])) {
            return Ok(());
        }
        Err(denied(format!("a [policy] confirm rule covers {url:.300}; load it with navigate, which asks a person")))
    }

    /// Whether a tab (`top`) or a frame may load a page, whoever has asked for it.
    pub fn may_load(&self, url: &str, top: bool) -> bool {
        let Some(place) = Place::of(url) else { return !url.starts_with("file:") };
        if top {
            self.whereabouts.lock().loading = Some(place.clone());
        }
        if let Err(why) = self.check_page(&place, url, top) {
            self.refuse(&place, &why);
            return false;
        }
        // No guard has seen where a script or a redirect leads, and it is too late to ask a person.
        if top && matches!(self.visitor(), Visitor::Agent | Visitor::Approver) {
            let shown = self.whereabouts.lock().shown.clone();
            if let Err(why) = self.check_unruled(url, &shown) {
                self.blocked.lock().page = Some(why);
                return false;
            }
        }
        true
    }

    fn check_page(&self, place: &Place, url: &str, top: bool) -> Result<()> {
        if top {
            self.check_home(url)?;
            if self.is_by_pass(url) {
                self.change_pass(|pass| pass.away = true);
            }
        }
        self.check(place, None)
    }

    /// A tab has come to rest at `url`.
    pub fn arrived(&self, url: &str) {
        if Place::of(url).is_none() {
            return;
        }
        {
            let mut whereabouts = self.whereabouts.lock();
            url.clone_into(&mut whereabouts.shown);
            if self.single_page && whereabouts.home.is_none() {
                whereabouts.home = without_fragment(url);
            }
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

    pub(super) fn visitor(&self) -> Visitor {
        self.pass.borrow().visitor
    }

    pub fn set_visitor(&self, visitor: Visitor) {
        self.change_pass(|pass| pass.visitor = visitor);
    }

    /// Ends the session's network, and all input, for good.
    pub fn cut(&self) {
        self.change_pass(|pass| pass.cut = true);
    }

    /// Returns once a connection is no longer allowed: after a freeze, the end of a pass, or a reload.
    pub(super) async fn revoked(&self, place: &Place, ip: Option<IpAddr>) {
        let mut passes = self.pass.subscribe();
        let mut reloads = self.policy.reloads();
        while self.check(place, ip).is_ok() {
            tokio::select! { _ = passes.changed() => {}, _ = reloads.changed() => {} }
        }
    }

    /// Notes a refusal, for the session's next reply and for the operator's list.
    pub(super) fn refuse(&self, place: &Place, why: &Error) {
        if self.is_cut() {
            return;
        }
        let host = self.redacted(place.to_string());
        self.policy.refused().note(&host, &self.caller, self.redacted(why.message.clone()));
        let is_page = self.whereabouts.lock().loading.as_ref() == Some(place);
        let mut blocked = self.blocked.lock();
        if blocked.hosts.len() < MAX_TOLD && !blocked.hosts.contains(&host) {
            blocked.hosts.push(host);
        }
        if is_page {
            blocked.page = Some(why.clone());
        }
    }

    pub(super) fn note_unreachable(&self, place: &Place, cause: &std::io::Error) {
        self.blocked.lock().unreachable = Some(format!("{place} cannot be reached: {cause}"));
    }

    pub fn take_blocked(&self) -> Blocked {
        std::mem::take(&mut *self.blocked.lock())
    }

    /// The hosts that have been refused since the session's last reply, which will still tell of them.
    pub fn blocked_hosts(&self) -> Vec<String> {
        self.blocked.lock().hosts.clone()
    }

    /// Why the last page for a tab was refused, if that has not been told yet.
    pub fn take_refused_page(&self) -> Option<Error> {
        self.blocked.lock().page.take()
    }

    /// Gives a failed navigation its true cause. The browser knows only that a connection failed.
    pub fn explain(&self, mut error: Error) -> Error {
        if error.code != ErrorCode::NavigationFailed {
            return error;
        }
        let mut blocked = self.blocked.lock();
        if let Some(why) = blocked.unreachable.take().filter(|_| error.message.contains("SOCKS")) {
            error.message = format!("the page did not load: {why}");
        }
        blocked.page.take().unwrap_or(error)
    }

    /// What has been typed into the session's password fields.
    pub fn passwords(&self) -> MutexGuard<'_, TypedPasswords> {
        self.passwords.lock()
    }

    /// What must be redacted from this session's text: the node's secrets, and its own passwords.
    pub fn redactors(&self) -> [Redactor; 2] {
        [self.rules().redactor.clone(), self.passwords().redactor().clone()]
    }

    pub fn redacted(&self, mut text: String) -> String {
        self.rules().redactor.text(&mut text);
        self.passwords().redactor().text(&mut text);
        text
    }
}
