//! Finds the login among a lesson's entries, and writes it as a flow's `login`.

use super::entry::Entry;
use super::templates::make_literal;
use agent_spi::Object;
use agent_spi::driver::Intent;
use agent_spi::ops::{self, Params};
use serde_json::{Value, json};
use url::Url;

/// A chore may begin while its clerk is in a meeting.
const WAIT_SECONDS: u64 = 4 * 3600;

/// An address as a condition names it, less a session's id after a semicolon.
pub fn place_of(url: &str) -> String {
    let Ok(url) = Url::parse(url) else { return url.into() };
    let path =
        url[url::Position::BeforeHost..url::Position::AfterPath].split(';').next().unwrap_or_default().to_owned();
    let route =
        url.fragment().filter(|_| url.query().is_none() || url.fragment().is_some_and(|own| own.starts_with('/')));
    route.map_or(path.clone(), |route| format!("{path}#{}", route.split('?').next().unwrap_or_default()))
}

/// For each entry, whether it is a part of logging in. Those up to the id `ends_at` are, since the person has said so.
pub fn mark_login(entries: &[&Entry], ends_at: Option<u32>) -> Vec<bool> {
    let is_said = |entry: &Entry| ends_at.is_some_and(|last| entry.id <= last) && entry.op() != ops::Open::NAME;
    let mut marks: Vec<_> = entries.iter().map(|entry| entry.is_in_login_form || is_said(entry)).collect();
    // So are the link that has led to it, and whatever was done beside its form, such as choosing a way to log in.
    for at in (1..entries.len().saturating_sub(1)).rev() {
        let (entry, next) = (entries[at], entries[at + 1]);
        let is_beside =
            entry.op() == ops::Dialog::NAME || (at > 1 && marks[..at].contains(&true) && entry.url == next.url);
        marks[at] |= marks[at + 1] && (entry.act.intent == Some(Intent::LogsIn) || is_beside);
    }
    marks
}

fn is_shown(entry: &Entry) -> Option<Value> {
    let mut target = entry.act.aim.target.clone().filter(|target| target.row.is_none())?;
    target.hints = None;
    Some(json!(target))
}

/// `first` is the login's first entry, `work` are the entries that are not of it, and `landing` is where it has led.
pub fn login_from(first: &Entry, work: &[&Entry], landing: &str) -> Object {
    let login_place = place_of(&first.url);
    let later = work.iter().filter(|entry| entry.id > first.id);
    let is_own_page =
        !later.clone().map(|entry| entry.url.as_str()).chain([landing]).any(|url| place_of(url).contains(&login_place));
    let by_address = json!({"url": login_place});
    let when = if is_own_page { by_address } else { is_shown(first).unwrap_or(by_address) };

    let landing_place = place_of(landing);
    let until = if login_place.contains(&landing_place) {
        later.take(1).find_map(|entry| is_shown(entry))
    } else {
        Some(json!({"url": landing_place}))
    };
    let site = landing_place.split('/').next().unwrap_or_default();
    let mut gate = json!({"op": ops::HumanRequest::NAME, "phase": "login", "message": format!("Please log in to {site}"), "timeoutSeconds": WAIT_SECONDS});
    if let Some(until) = until {
        gate["until"] = until;
        gate["auto"] = true.into();
    }
    let mut login = Object::from_iter([("when".into(), when), ("steps".into(), json!([gate]))]);
    login.values_mut().for_each(make_literal);
    login
}
