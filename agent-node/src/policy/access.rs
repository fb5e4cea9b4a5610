//! Who a caller is, which ops it may use, and how often.

use super::caller::{Caller, Role};
use super::hosts::{HostList, Place};
use super::own::OwnAddresses;
use super::rates::Windows;
use super::refused::RefusedHosts;
use super::rules::Rules;
use crate::clock::{self, Clock};
use agent_spi::driver::Element;
use agent_spi::ops::{Evaluate, Health, HumanResume, Params};
use agent_spi::{Error, ErrorCode, Result, did_you_mean};
use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};
use std::{collections::HashMap, sync::Arc, time::Duration};
use subtle::ConstantTimeEq;
use tokio::{sync::watch, time::Instant};

/// Proof that a caller has passed the lists and the rates for one op.
pub struct Admission(Caller);

impl Admission {
    pub fn caller(&self) -> &Caller {
        &self.0
    }
}

/// What a caller wants to do.
pub struct Intent<'a> {
    pub op: &'a str,
    pub session: Option<&'a str>,
    /// It only stops something, which no list or rate may prevent.
    pub stops: bool,
}

pub fn same_token(given: &str, right: &str) -> bool {
    given.as_bytes().ct_eq(right.as_bytes()).into()
}

pub(super) fn denied(why: impl Into<String>) -> Error {
    ErrorCode::PolicyDenied.because(why)
}

pub struct Policy {
    rules: watch::Sender<Arc<Rules>>,
    /// What `rules` is made of: the settings, and the hosts that the operator has allowed at the console.
    sources: Mutex<(Rules, HostList)>,
    operator_token: SecretString,
    rates: Mutex<Windows>,
    /// When each paced host may next be used.
    paced: Mutex<HashMap<String, Instant>>,
    own_addresses: OwnAddresses,
    refused: RefusedHosts,
    clock: Clock,
}

impl Policy {
    pub fn new(rules: Rules, operator_token: SecretString, clock: Clock) -> Self {
        Self {
            rules: watch::Sender::new(Arc::new(rules.clone())),
            sources: Mutex::new((rules, HostList::default())),
            operator_token,
            rates: Mutex::default(),
            paced: Mutex::default(),
            own_addresses: OwnAddresses::default(),
            refused: RefusedHosts::new(clock),
            clock,
        }
    }

    pub fn rules(&self) -> Arc<Rules> {
        self.rules.borrow().clone()
    }

    pub fn reload(&self, rules: Rules) {
        self.change_sources(|(of_settings, _)| *of_settings = rules);
    }

    pub(super) fn set_added_hosts(&self, hosts: HostList) {
        self.change_sources(|(_, added)| *added = hosts);
    }

    fn change_sources(&self, change: impl FnOnce(&mut (Rules, HostList))) {
        let mut sources = self.sources.lock();
        change(&mut sources);
        let mut rules = sources.0.clone();
        rules.allow.extend(&sources.1);
        self.rules.send_replace(Arc::new(rules));
    }

    pub(super) fn reloads(&self) -> watch::Receiver<Arc<Rules>> {
        self.rules.subscribe()
    }

    pub fn own_addresses(&self) -> &OwnAddresses {
        &self.own_addresses
    }

    pub fn refused(&self) -> &RefusedHosts {
        &self.refused
    }

    pub fn operator_token(&self) -> &str {
        self.operator_token.expose_secret()
    }

    pub fn has_callers(&self) -> bool {
        !self.rules.borrow().callers.is_empty()
    }

    /// Whose token this is.
    pub fn holder(&self, token: &str) -> Option<Caller> {
        if same_token(token, self.operator_token()) {
            return Some(Caller::operator());
        }
        let rules = self.rules();
        let (id, own) = rules.callers.iter().find(|(_, own)| same_token(token, own.token.expose_secret()))?;
        Some(Caller { id: id.clone(), role: if own.approver { Role::Approver } else { Role::Caller } })
    }

    /// The token of the caller with this id, or else the operator's.
    pub fn token_of(&self, caller_id: &str) -> String {
        let rules = self.rules();
        rules.callers.get(caller_id).map_or(self.operator_token(), |own| own.token.expose_secret()).into()
    }

    /// Who sent a request that carries `token` and calls itself `claimed`.
    pub fn identify(&self, token: Option<&str>, claimed: Option<&str>) -> Result<Caller> {
        let holder = token.and_then(|token| self.holder(token));
        if !self.has_callers() {
            let Caller { id, role } = holder.unwrap_or(Caller { id: "anonymous".into(), role: Role::Anyone });
            return Ok(Caller { id: claimed.map_or(id, Into::into), role });
        }
        match holder {
            Some(caller) if caller.role == Role::Operator => Ok(caller),
            Some(caller) if claimed.is_none_or(|claimed| claimed == caller.id) => Ok(caller),
            _ => Err(ErrorCode::Unauthorized.because(
                "this node has [callers]: headers.token must be the token of the caller that fromAgentId names",
            )),
        }
    }

    /// Fails unless the lists let `caller` use `op`. A run asks again at each step, so a reload reaches it.
    pub fn allows(&self, caller: &Caller, op: &str) -> Result<()> {
        let rules = self.rules();
        match (caller.role, rules.callers.get(&caller.id)) {
            (Role::Operator, _) => {}
            (Role::Person, _) if op == HumanResume::NAME => {}
            (Role::Anyone, _) if rules.callers.is_empty() => {}
            (Role::Caller | Role::Approver, Some(own)) if own.ops.contains(op) => {}
            (Role::Caller | Role::Approver, Some(_)) => {
                return Err(denied(format!("{op} is not among the ops of [callers.{:?}]", caller.id)));
            }
            _ => return Err(ErrorCode::Unauthorized.because(format!("{} is not among [callers]", caller.id))),
        }
        if op == Evaluate::NAME && !rules.allow_evaluate {
            return Err(denied("evaluate is off; the operator can set [policy] allow_evaluate = true"));
        }
        if !rules.ops.contains(op) && op != HumanResume::NAME {
            return Err(denied(format!("{op} is not allowed by [policy] allow_ops and deny_ops")));
        }
        Ok(())
    }

    /// The one check that every door, flow and planner passes.
    pub fn admit(&self, caller: &Caller, intent: &Intent<'_>) -> Result<Admission> {
        if !intent.stops {
            self.allows(caller, intent.op)?;
            if ![HumanResume::NAME, Health::NAME].contains(&intent.op) {
                self.count(caller, intent)?;
            }
        }
        Ok(Admission(caller.clone()))
    }

    /// Admits an op that was held for approval. It was counted when it was asked for, but the lists may have changed.
    pub fn admit_again(&self, caller: &Caller, op: &str) -> Result<Admission> {
        self.allows(caller, op)?;
        Ok(Admission(caller.clone()))
    }

    fn count(&self, caller: &Caller, intent: &Intent<'_>) -> Result<()> {
        let limits = &self.rules().limits;
        if !limits.rate_limits {
            return Ok(());
        }
        let mut settings = vec!["node_rate", "caller_rate"];
        let mut windows =
            vec![("node".to_owned(), limits.node_rate), (format!("caller {}", caller.id), limits.caller_rate)];
        if let Some(session) = intent.session {
            settings.push("session_rate");
            // A session's window is its caller's own, so that a stranger cannot fill it.
            windows.push((format!("session {session:.120} {}", caller.profile_owner()), limits.session_rate));
        }
        if let Some(limit) = limits.op_rates.get(intent.op) {
            settings.push("op_rates");
            windows.push((format!("op {} {}", intent.op, caller.id), *limit));
        }
        let seconds = limits.rate_window_seconds;
        let Err(full) = self.rates.lock().admit(&windows, Duration::from_secs(seconds), clock::instant()) else {
            return Ok(());
        };
        let (most, setting) = (windows[full.which].1, settings[full.which]);
        let message = format!("more than {most} requests in {seconds} s ([limits] {setting}); wait for retryAfterMs");
        Err(ErrorCode::RateLimited.because(message).retry_after(full.wait))
    }

    /// The value of a named secret, if it may be typed into `field`.
    pub fn secret_for(&self, name: &str, field: &Element) -> Result<SecretString> {
        let rules = self.rules();
        let Some(secret) = rules.secrets.get(name) else {
            let hint = did_you_mean(name, rules.secrets.keys().map(String::as_str));
            return Err(ErrorCode::NotFound.because(format!("there is no [secrets.{name:.80}]{hint}")));
        };
        if !Place::of(&field.origin).is_some_and(|place| secret.domains.covers(&place)) {
            return Err(denied(format!(
                "{field} is in a frame of {}, which is not among the domains of [secrets.{name}]; nothing was typed",
                field.origin
            )));
        }
        Ok(secret.codes.as_ref().map_or_else(|| secret.value.clone(), |codes| codes.at(self.clock.now()).into()))
    }

    /// Waits for this place's turn, if `[network] pace_ms` names it.
    pub(super) async fn pace(&self, place: &Place) {
        let gap = self.rules().pace.iter().filter(|(hosts, _)| hosts.covers(place)).map(|(_, gap)| *gap).max();
        let Some(gap) = gap else { return };
        while let Err(next_turn) = self.take_turn(place, gap) {
            tokio::time::sleep_until(next_turn).await;
        }
    }

    /// Takes the host's turn, or says when it is free.
    fn take_turn(&self, place: &Place, gap: Duration) -> Result<(), Instant> {
        let now = Instant::now();
        let host = place.host.to_string();
        let mut paced = self.paced.lock();
        paced.retain(|_, next_turn| *next_turn > now);
        if let Some(next_turn) = paced.get(&host) {
            return Err(*next_turn);
        }
        paced.insert(host, now + gap);
        Ok(())
    }
}
