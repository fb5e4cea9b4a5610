//! Who may do what. Work is done only under a [`Permit`], and only this module can make one.

pub mod audit;
mod dial;
pub mod egress;
pub mod hosts;
pub mod metrics;
pub mod proxy;
pub mod rates;
pub mod rules;
pub mod secrets;

use agent_spi::ops::{Evaluate, Health, HumanResume, Params};
use agent_spi::{Error, ErrorCode, Result};
use hosts::Place;
use parking_lot::Mutex;
use rules::Rules;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};
use std::{collections::HashMap, sync::Arc};
use subtle::ConstantTimeEq;
use tokio::sync::watch;

/// Whoever holds the node's own token.
pub const OPERATOR: &str = "operator";
/// Whoever answers on a gate's page.
pub const PERSON: &str = "person";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    /// With no `[callers]`: anyone who can reach the bus, under the name that they give.
    Anyone,
    Caller,
    Approver,
    Operator,
    Person,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Caller {
    pub id: String,
    pub role: Role,
}

impl Caller {
    pub fn operator() -> Self {
        Self { id: OPERATOR.into(), role: Role::Operator }
    }

    pub fn is_operator(&self) -> bool {
        matches!(self.role, Role::Anyone | Role::Operator)
    }

    /// Whether it may see and use what `owner` has.
    pub fn uses(&self, owner: &str) -> bool {
        self.is_operator() || (self.id == owner && self.role != Role::Person)
    }

    /// Whether it may list, answer and stop what `owner` has.
    pub fn oversees(&self, owner: &str) -> bool {
        self.uses(owner) || self.role == Role::Approver
    }

    /// Whose profiles it means. With no `[callers]`, all share the operator's.
    pub fn profile_owner(&self) -> &str {
        if self.is_operator() { OPERATOR } else { &self.id }
    }
}

/// Proof that a caller has passed the check for one op.
pub struct Permit(Caller);

impl Permit {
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

pub struct Policy {
    rules: watch::Sender<Arc<Rules>>,
    operator_token: SecretString,
    rates: Mutex<rates::Windows>,
    /// When each paced host may next be used.
    paced: Mutex<HashMap<String, Instant>>,
    pub own: dial::OwnAddresses,
    pub refused: Mutex<egress::Refused>,
}

impl Policy {
    pub fn new(rules: Rules, operator_token: SecretString) -> Self {
        let rules = watch::Sender::new(Arc::new(rules));
        Self {
            rules,
            operator_token,
            rates: Mutex::default(),
            paced: Mutex::default(),
            own: Default::default(),
            refused: Mutex::default(),
        }
    }

    pub fn rules(&self) -> Arc<Rules> {
        self.rules.borrow().clone()
    }

    pub fn reload(&self, rules: Rules) {
        self.rules.send_replace(Arc::new(rules));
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

    /// Who sent a request that carries `token` and calls itself `claimed`.
    pub fn identify(&self, token: Option<&str>, claimed: Option<&str>) -> Result<Caller> {
        let holder = token.and_then(|token| self.holder(token));
        if !self.has_callers() {
            let Caller { id, role } = holder.unwrap_or(Caller { id: "anonymous".into(), role: Role::Anyone });
            return Ok(Caller { id: claimed.map_or(id, Into::into), role });
        }
        let caller =
            holder.filter(|caller| caller.role == Role::Operator || claimed.is_none_or(|claimed| claimed == caller.id));
        caller.ok_or_else(|| {
            ErrorCode::Unauthorized.because(
                "this node has [callers]: headers.token must be the token of the caller that fromAgentId names",
            )
        })
    }

    /// Fails unless the lists let `caller` use `op`. A run asks again at each step, so a reload reaches it.
    pub fn allows(&self, caller: &Caller, op: &str) -> Result<()> {
        let rules = self.rules();
        let denied = |why: String| Err(ErrorCode::PolicyDenied.because(why));
        let own = rules.callers.get(&caller.id);
        match caller.role {
            Role::Person if op == HumanResume::NAME => Ok(()),
            Role::Anyone if rules.callers.is_empty() => Ok(()),
            Role::Operator => Ok(()),
            Role::Caller | Role::Approver if own.is_some_and(|own| own.ops.contains(op)) => Ok(()),
            Role::Caller | Role::Approver if own.is_some() => {
                denied(format!("{op} is not among the ops of [callers.{:?}]", caller.id))
            }
            _ => Err(ErrorCode::Unauthorized.because(format!("{} is not among [callers]", caller.id))),
        }?;
        if op == Evaluate::NAME && !rules.allow_evaluate {
            return denied("evaluate is off; the operator can set [policy] allow_evaluate = true".into());
        }
        if !rules.ops.contains(op) && op != HumanResume::NAME {
            return denied(format!("{op} is not allowed by [policy] allow_ops and deny_ops"));
        }
        Ok(())
    }

    /// The one check that every door, flow and planner passes.
    pub fn permit(&self, caller: &Caller, intent: &Intent<'_>) -> Result<Permit> {
        if !intent.stops {
            self.allows(caller, intent.op)?;
            if ![HumanResume::NAME, Health::NAME].contains(&intent.op) {
                self.count(caller, intent)?;
            }
        }
        Ok(Permit(caller.clone()))
    }

    fn count(&self, caller: &Caller, intent: &Intent<'_>) -> Result<()> {
        let limits = &self.rules().limits;
        if !limits.rate_limits {
            return Ok(());
        }
        // A session's window is its caller's own, so that a stranger cannot fill it.
        let windows = [
            Some(("node_rate", "node".to_owned(), limits.node_rate)),
            Some(("caller_rate", format!("caller {}", caller.id), limits.caller_rate)),
            intent.session.map(|id| {
                ("session_rate", format!("session {id:.120} {}", caller.profile_owner()), limits.session_rate)
            }),
            limits.op_rates.get(intent.op).map(|limit| ("op_rates", format!("op {} {}", intent.op, caller.id), *limit)),
        ];
        let (settings, windows): (Vec<_>, Vec<_>) =
            windows.into_iter().flatten().map(|(setting, key, limit)| (setting, (key, limit))).unzip();
        let seconds = limits.rate_window_seconds;
        self.rates.lock().admit(&windows, Duration::from_secs(seconds), Instant::now()).map_err(|full| -> Error {
            let message = format!(
                "more than {} requests in {seconds} s ([limits] {}); wait for retryAfterMs",
                windows[full.which].1, settings[full.which]
            );
            ErrorCode::RateLimited.because(message).retry_after(full.wait)
        })
    }

    /// Waits for this place's turn, if `[network] pace_ms` names it.
    pub async fn pace(&self, place: &Place) {
        let Some(gap) = self.rules().pace.iter().filter(|(hosts, _)| hosts.covers(place)).map(|(_, gap)| *gap).max()
        else {
            return;
        };
        loop {
            let next = {
                let (mut paced, now) = (self.paced.lock(), Instant::now());
                paced.retain(|_, next| *next > now);
                match paced.get(&place.host.to_string()) {
                    Some(next) => *next,
                    None => {
                        paced.insert(place.host.to_string(), now + gap);
                        return;
                    }
                }
            };
            tokio::time::sleep_until(next.into()).await;
        }
    }
}
