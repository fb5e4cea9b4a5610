//! Picks the table that a request means among those of all frames, or says why none is.

use crate::engine::answers::Described;
use crate::engine::refs::Refs;
use crate::state::frame::World;
use agent_spi::driver::{Element, TableQuery};
use agent_spi::{Error, ErrorCode, Result};
use serde::Deserialize;
use std::sync::Arc;

/// The main table scores at least this many times as much as any other.
const CLEAR_LEAD: f64 = 2.0;
/// The most tables that an error lists.
const MAX_LISTED: usize = 8;

/// A table as the engine first tells of it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    pub id: u32,
    name: String,
    pub headers: Vec<String>,
    pub shape: String,
    pub rows: usize,
    /// How much it looks like the page's main table.
    pub score: f64,
    /// It lies in a sidebar or a menu.
    is_aside: bool,
}

pub struct Candidate {
    pub world: Arc<World>,
    pub outline: Outline,
}

impl Candidate {
    pub fn element(&self, refs: &Refs) -> Element {
        let Outline { id, name, .. } = &self.outline;
        let described = Described { id: *id, role: "table".into(), name: name.clone(), ..Described::default() };
        refs.element(&self.world, described)
    }

    fn has(&self, heading: &String) -> bool {
        self.outline.headers.contains(heading)
    }

    /// Whether it could be mistaken for `other` on a later visit. A heading with a digit, such as a month, may differ then.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        let mut lasting = other.outline.headers.iter().filter(|heading| !heading.contains(char::is_numeric));
        lasting.all(|heading| self.has(heading))
    }
}

/// `candidates` has the best first.
pub fn pick<'a>(candidates: &'a [Candidate], query: &TableQuery, refs: &Refs) -> Result<&'a Candidate> {
    let mut fitting: Vec<_> = candidates.iter().collect();
    fitting.retain(|candidate| query.needed.iter().all(|heading| candidate.has(heading)));
    if fitting.iter().any(|candidate| candidate.outline.headers == query.like) {
        fitting.retain(|candidate| candidate.outline.headers == query.like);
    }
    if query.needed.is_empty() || fitting.iter().any(|candidate| !candidate.outline.is_aside) {
        fitting.retain(|candidate| !candidate.outline.is_aside);
    }
    match fitting[..] {
        [] => Err(none_fits(candidates, query, refs)),
        [best, second, ..] if best.outline.score < CLEAR_LEAD * second.outline.score => {
            let (kind, listed) = (kind_of(query), list(fitting, refs));
            let message = format!("no {kind} is plainly the main one; pick one by ref or selector: {listed}");
            Err(ErrorCode::AmbiguousTarget.because(message))
        }
        [best, ..] => Ok(best),
    }
}

fn kind_of(query: &TableQuery) -> &'static str {
    if query.is_list { "list" } else { "table" }
}

/// Names a heading that is missing from the table that comes closest.
fn none_fits(candidates: &[Candidate], query: &TableQuery, refs: &Refs) -> Error {
    let lacks = candidates.iter().map(|candidate| missing_from(candidate, &query.needed));
    let fewest = lacks.min_by_key(Vec::len).unwrap_or_default();
    let (kind, listed) = (kind_of(query), list(candidates, refs));
    let message = match fewest.first() {
        Some(missing) => {
            format!(
                "no {kind} has all the headings that are needed: {missing:?} is missing; the {kind}s there are {listed}"
            )
        }
        None if candidates.is_empty() => format!("no {kind} is shown there; take a snapshot to see what is"),
        None => format!(
            "no {kind} is shown in the page's content; if it says that nothing was found, give that as empty. Beside it there is {listed}"
        ),
    };
    ErrorCode::ElementNotFound.because(message)
}

fn list<'a>(candidates: impl IntoIterator<Item = &'a Candidate>, refs: &Refs) -> String {
    let mut listed = Vec::new();
    for candidate in candidates.into_iter().take(MAX_LISTED) {
        let headings = candidate.outline.headers.join(" | ");
        listed.push(format!("{} with {} rows under {headings:.200}", candidate.element(refs), candidate.outline.rows));
    }
    listed.join("; ")
}

fn missing_from<'a>(candidate: &Candidate, needed: &'a [String]) -> Vec<&'a String> {
    needed.iter().filter(|heading| !candidate.has(heading)).collect()
}
