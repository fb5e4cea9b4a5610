//! A push notification of an A2A task. Its address comes from a caller, and so must be among `[a2a] push_hosts`.

use crate::policy::{HostList, Place};
use anyhow::{anyhow, ensure};
use serde::{Deserialize, Serialize};
use url::Url;

#[derive(Clone, Serialize, Deserialize)]
pub struct Push {
    /// Its task, and which of that task's addresses this is.
    pub subject: String,
    pub url: Url,
    pub headers: Vec<(String, String)>,
    pub body: String,
}

/// One entry of `[a2a] push_hosts`.
pub struct PushHost(HostList);

impl PushHost {
    pub fn new(entry: &String) -> anyhow::Result<Self> {
        let is_any = entry.trim().split(':').next() == Some("*");
        ensure!(!is_any, "[a2a] push_hosts must name its hosts: with *, a caller could make the node post anywhere");
        HostList::parse([entry]).map(Self).map_err(|why| anyhow!("[a2a] push_hosts: {why}"))
    }

    pub fn takes(&self, url: &Url) -> bool {
        ["http", "https"].contains(&url.scheme()) && Place::of(url.as_str()).is_some_and(|place| self.0.names(&place))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_push_goes_only_to_a_host_that_is_named() {
        for (entry, url, is_taken) in [
            ("hooks.example", "https://hooks.example/a", true),
            ("hooks.example", "https://eu.hooks.example/a", true),
            ("hooks.example", "https://hooks.example.other.example/", false),
            ("hooks.example", "https://hooks.example@other.example/", false),
            ("hooks.example", "ws://hooks.example/", false),
            ("hooks.example:8443", "https://hooks.example/", false),
            ("10.1.0.0/16", "http://10.1.2.3:9000/", true),
            ("10.1.0.0/16", "http://10.2.2.3:9000/", false),
            ("hooks.example", "http://127.0.0.1/", false),
        ] {
            assert_eq!(PushHost::new(&entry.into()).unwrap().takes(&url.parse().unwrap()), is_taken, "{entry} {url}");
        }
        assert!(PushHost::new(&"*".into()).is_err() && PushHost::new(&"*:443".into()).is_err());
    }
}
