//! One try at a notice, and how it can fail.

use super::news::News;
use std::time::Duration;

pub struct Attempt<'a> {
    /// The same in each try, so that a receiver can tell a repeat.
    pub id: &'a str,
    pub news: &'a News,
    pub made_at: u64,
    pub now: u64,
}

#[derive(Debug, PartialEq)]
pub struct Refusal {
    /// It never holds the URL, in which chat services put their secret.
    pub why: String,
    pub may_pass: bool,
    /// How long the service wants to hear nothing.
    pub wait: Option<Duration>,
}

impl Refusal {
    pub fn new(why: impl std::fmt::Display, may_pass: bool) -> Self {
        Self { why: format!("{:.300}", why.to_string()), may_pass, wait: None }
    }
}
