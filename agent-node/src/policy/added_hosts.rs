//! The hosts that the operator has allowed at the console. They count as `[policy] allow_domains` do, and are stored.

use super::access::{Policy, denied};
use super::caller::{Caller, Role};
use super::hosts::{HostList, Place};
use crate::store::{Filter, Index, Need, Record, Store};
use agent_spi::{Error, ErrorCode, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const MAX_HOSTS: usize = 500;

#[derive(Serialize, Deserialize)]
struct HostRecord {
    host: String,
}

impl Record for HostRecord {
    const KIND: &'static str = "host";
    fn key(&self) -> String {
        self.host.clone()
    }
    fn index(&self) -> Index {
        Index::default()
    }
}

#[derive(Clone)]
pub struct AddedHosts {
    store: Store,
    policy: Arc<Policy>,
    changing: Arc<Mutex<()>>,
}

/// A page chooses the hosts that are offered, so a click allows one host, and never `*` or a range.
fn is_one_host(host: &str) -> bool {
    let is_plain = host.chars().all(|letter| letter.is_ascii_alphanumeric() || "-._:[]".contains(letter));
    is_plain && !host.starts_with('.') && Place::of(&format!("http://{host}/")).is_some()
}

impl AddedHosts {
    /// Puts the stored ones in force.
    pub fn load(store: Store, policy: Arc<Policy>) -> Result<Self> {
        let hosts = Self { store, policy, changing: Arc::default() };
        hosts.apply()?;
        Ok(hosts)
    }

    pub fn list(&self) -> Result<Vec<String>> {
        self.store.list::<HostRecord>(Filter::default()).map(|stored| Ok(stored?.host)).collect()
    }

    fn apply(&self) -> Result<()> {
        self.policy.set_added_hosts(HostList::parse(&self.list()?).map_err(Error::internal)?);
        Ok(())
    }

    pub fn change(&self, caller: &Caller, host: &str, allows: bool) -> Result<()> {
        if caller.role != Role::Operator {
            return Err(denied("only the operator can allow a host, or take that back"));
        }
        let host = host.trim().to_lowercase();
        if !is_one_host(&host) || HostList::parse([&host]).is_err() {
            return Err(
                ErrorCode::InvalidParams.because(format!("{host:.100?} is not one host, such as portal.example:8443"))
            );
        }
        let _changing = crate::blocking::lock(&self.changing);
        if !allows {
            self.store.remove::<HostRecord>(&host, Need::Decision)?;
        } else if self.list()?.len() < MAX_HOSTS {
            self.store.put(&HostRecord { host }, Need::Work)?;
        } else {
            return Err(ErrorCode::QuotaExceeded
                .because(format!("the console keeps {MAX_HOSTS} hosts; put more into [policy] allow_domains")));
        }
        self.apply()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_host_can_be_added() {
        for host in ["portal.example", "portal.example:8443", "10.1.2.3", "[fd00::1]:80"] {
            assert!(is_one_host(host), "{host}");
        }
        for host in ["*", "*.example", ".example", "10.0.0.0/8", "a.test/x", "user@a.test", "", "a.test:port"] {
            assert!(!is_one_host(host), "{host}");
        }
    }
}
