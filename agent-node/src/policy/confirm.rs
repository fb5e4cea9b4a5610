//! `[policy] confirm`: the one place where a rule is matched.

use super::hosts::{HostList, Place};
use super::spellings::spellings;
use agent_spi::ops::{Navigate, Params};
use regex::Regex;
use std::collections::BTreeSet;

/// One thing that a gesture would do, in the words of the op that does the same.
#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    /// As `op` on something that has these names. An icon has none, and only a rule with no name covers that.
    Named { op: &'static str, names: Vec<String> },
    /// As `op` on anything at all.
    Anything { op: &'static str },
    /// A tab is told to load `url`.
    Loads { url: String },
    /// The page at `from` leads to `url`: by a link, a form, a script or a redirect.
    LeadsTo { url: String, from: String },
}

impl Effect {
    /// The same effect, on something that has only this name.
    pub(super) fn only_on(&self, name: &str) -> Self {
        match self {
            Self::Named { op, .. } => Self::Named { op, names: vec![name.to_owned()] },
            other => other.clone(),
        }
    }
}

/// An action that a person must approve.
#[derive(Clone)]
pub struct ConfirmRule {
    ops: BTreeSet<&'static str>,
    name: Option<Regex>,
    host: Option<HostList>,
}

/// Buttons are often spaced out, as in "提 交".
pub(super) fn squashed(name: &str) -> String {
    name.replace(|c: char| c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{ad}'), "")
}

fn matches_name(pattern: &Regex, name: &str) -> bool {
    pattern.is_match(name) || pattern.is_match(&squashed(name))
}

/// The area of a site that `pattern` names in `url`: its plainest spelling, as far as the match goes. A match in the
/// query is an act more often than an area, so there it is the whole URL.
fn area_in_url(pattern: &Regex, url: &str) -> Option<String> {
    let plainest_first = spellings(url).into_iter().rev();
    for spelling in plainest_first.flat_map(|spelling| [spelling.clone(), squashed(&spelling)]) {
        let Some(found) = pattern.find(&spelling) else { continue };
        let start = &spelling[..found.end()];
        return Some(if start.contains('?') { spelling.to_lowercase() } else { start.to_lowercase() });
    }
    None
}

impl ConfirmRule {
    pub(super) fn new(ops: BTreeSet<&'static str>, name: Option<Regex>, host: Option<HostList>) -> Self {
        Self { ops, name, host }
    }

    pub(super) fn has_name(&self) -> bool {
        self.name.is_some()
    }

    pub(super) fn names_all(&self, names: &[String]) -> bool {
        self.name.as_ref().is_some_and(|pattern| names.iter().all(|name| matches_name(pattern, name)))
    }

    /// Whether the rule is for any of the hosts of `urls`.
    fn applies_at<'a>(&self, mut urls: impl Iterator<Item = &'a str>) -> bool {
        let Some(hosts) = &self.host else { return true };
        urls.any(|url| Place::of(url).is_some_and(|place| hosts.covers(&place)))
    }

    /// Whether it can cover anything that is done at `places`. If no rule can, the page need not be asked more.
    pub(super) fn may_cover(&self, places: &[String]) -> bool {
        self.ops.contains(Navigate::NAME) || self.applies_at(places.iter().map(String::as_str))
    }

    /// Whether it covers `effect`. `places` are the addresses of the page and of the frames that are acted on.
    pub(super) fn covers(&self, effect: &Effect, places: &[String]) -> bool {
        let (op, destination) = match effect {
            Effect::Named { op, .. } | Effect::Anything { op } => (*op, None),
            Effect::Loads { url } | Effect::LeadsTo { url, .. } => (Navigate::NAME, Some(url.as_str())),
        };
        if !self.ops.contains(op) || !self.applies_at(places.iter().map(String::as_str).chain(destination)) {
            return false;
        }
        let Some(pattern) = &self.name else {
            // Such a rule is about the navigate op. Holding each of a site's links would leave nothing to be done.
            return !matches!(effect, Effect::LeadsTo { .. });
        };
        match effect {
            Effect::Anything { .. } => true,
            Effect::Named { names, .. } => names.iter().any(|name| matches_name(pattern, name)),
            Effect::Loads { url } => area_in_url(pattern, url).is_some(),
            // Moving about within what the rule names, as from one page of a table to the next, is not entering it.
            Effect::LeadsTo { url, from } => {
                area_in_url(pattern, url).is_some_and(|entered| Some(entered) != area_in_url(pattern, from))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covers(op: &'static str, name: Option<&str>, effect: Effect) -> bool {
        let name = name.map(|name| regex::RegexBuilder::new(name).case_insensitive(true).build().unwrap());
        let host = HostList::parse(&["a.test".to_owned()]).ok();
        ConfirmRule::new([op].into(), name, host).covers(&effect, &["https://a.test/".into()])
    }

    fn click(names: &[&str]) -> Effect {
        Effect::Named { op: "click", names: names.iter().map(|name| name.to_string()).collect() }
    }

    fn link(from: &str, to: &str) -> Effect {
        Effect::LeadsTo { url: format!("https://a.test{to}"), from: format!("https://a.test{from}") }
    }

    #[test]
    fn a_name_is_matched_in_any_case_and_spacing() {
        assert!(covers("click", Some("提交|Pay"), click(&["Save", "提 交"])));
        assert!(covers("click", Some("提交|Pay"), click(&["P\u{ad}AY now"])));
        assert!(!covers("click", Some("提交|Pay"), click(&["Save"])));
    }

    #[test]
    fn only_a_rule_with_no_name_covers_what_has_none() {
        assert!(covers("click", None, click(&[])));
        assert!(!covers("click", Some("Pay"), click(&[])));
    }

    #[test]
    fn a_rule_keeps_to_its_op_and_its_host() {
        assert!(!covers("fill", None, click(&["Pay"])));
        let rule = ConfirmRule::new(["click"].into(), None, HostList::parse(&["b.test".to_owned()]).ok());
        assert!(!rule.covers(&click(&["Pay"]), &["https://a.test/".into()]));
    }

    #[test]
    fn a_link_is_covered_when_it_enters_what_a_rule_names() {
        assert!(covers("navigate", Some("/admin"), link("/home", "/%61dmin/users")));
        assert!(!covers("navigate", Some("/admin"), link("/admin/users", "/admin/users?page=2")));
        assert!(covers("navigate", Some("/wipe|/drop"), link("/wipe", "/drop")));
        assert!(!covers("navigate", None, link("/home", "/admin")));
    }

    #[test]
    fn a_page_is_not_inside_a_rule_for_mentioning_it_or_for_being_another_that_it_names() {
        assert!(covers("navigate", Some("/wipe"), link("/login?next=/wipe", "/wipe")));
        assert!(covers("navigate", Some("/delete"), link("/item/1/delete", "/item/2/delete")));
        assert!(covers("navigate", Some("do=delete"), link("/?do=delete&id=1", "/?do=delete&id=2")));
    }
}
