//! Where a piece of work stands in a trace. No I/O.

use regex::Regex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::sync::LazyLock;
use uuid::Uuid;

/// The ids are in hex.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TracePlace {
    pub(super) trace_id: String,
    pub(super) span_id: String,
    pub(super) parent_id: Option<String>,
    pub(super) is_sampled: bool,
}

fn id_from(seed: &str, bytes: usize) -> String {
    hex::encode(&Sha256::digest(seed)[..bytes])
}

impl TracePlace {
    /// The first span of a trace that is the same whenever `seed` is.
    pub fn root(seed: &str) -> Self {
        Self { trace_id: id_from(seed, 16), span_id: id_from(seed, 8), parent_id: None, is_sampled: true }
    }

    /// The span of a request. With no valid `traceparent` it begins a trace.
    pub fn of_request(traceparent: Option<&str>) -> Self {
        static FORM: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new("^([0-9a-f]{2})-([0-9a-f]{32})-([0-9a-f]{16})-([0-9a-f]{2})(-.*)?$")
                .expect("the pattern is fixed")
        });
        let own = Self::root(&Uuid::new_v4().to_string());
        let Some(parts) = traceparent.and_then(|text| FORM.captures(text.trim())) else { return own };
        let is_zero = |id: &str| id.bytes().all(|digit| digit == b'0');
        let is_known_version = &parts[1] != "ff" && (&parts[1] != "00" || parts.get(5).is_none());
        if !is_known_version || is_zero(&parts[2]) || is_zero(&parts[3]) {
            return own;
        }
        let is_sampled = u8::from_str_radix(&parts[4], 16).is_ok_and(|flags| flags & 1 == 1);
        Self { trace_id: parts[2].into(), parent_id: Some(parts[3].into()), is_sampled, ..own }
    }

    /// The span under this one that belongs to the run or gate with this id.
    pub fn child(&self, id: &str) -> Self {
        Self { span_id: id_from(id, 8), parent_id: Some(self.span_id.clone()), ..self.clone() }
    }

    pub fn new_child(&self) -> Self {
        self.child(&Uuid::new_v4().to_string())
    }

    pub fn has_parent(&self) -> bool {
        self.parent_id.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_valid_traceparent_is_a_parent() {
        let (trace, span) = ("4b".repeat(16), "f0".repeat(8));
        let read = |text: String| TracePlace::of_request(Some(&text));
        let place = read(format!("00-{trace}-{span}-01"));
        assert_eq!((&place.trace_id, place.parent_id.as_ref(), place.is_sampled), (&trace, Some(&span), true));
        assert!(!read(format!("00-{trace}-{span}-02")).is_sampled);
        assert!(read(format!("01-{trace}-{span}-01-more")).has_parent());
        for wrong in [
            format!("ff-{trace}-{span}-01"),
            format!("00-{trace}-{span}-01-more"),
            format!("00-{}-{span}-01", "0".repeat(32)),
            format!("00-{trace}-{}-01", "0".repeat(16)),
            format!("00-{}-{span}-01", trace.to_uppercase()),
            "发票".into(),
        ] {
            assert!(!read(wrong.clone()).has_parent(), "{wrong}");
        }
    }
}
