//! Whether a request that has failed may be the query whose rows a table lacks.
//!
//! A page often keeps its old rows when a query fails. But pages also send requests that always fail and harm nothing.

use super::journal::{Entry, Failure, Journal, Lists, is_named_as_poll};

/// What is known of the table.
pub struct Shown<'a> {
    /// The origins of the tab's frames, by their ids.
    pub frames: &'a [(String, String)],
    pub has_rows: bool,
    /// The request whose response holds its rows.
    pub source: Option<&'a Entry>,
}

impl Journal {
    /// The last such request, in words.
    pub fn failed_query(&self, shown: &Shown<'_>) -> Option<String> {
        self.entries.iter().rev().find_map(|entry| {
            let failure = entry.failure.as_ref()?;
            let counts = self.may_be_query(entry, failure, shown) && !self.is_overtaken(entry, shown);
            counts.then(|| format!("the page's request for {} {failure}", entry.address))
        })
    }

    fn may_be_query(&self, entry: &Entry, failure: &Failure, shown: &Shown<'_>) -> bool {
        let Some((_, origin)) = shown.frames.iter().find(|(frame, _)| *frame == entry.frame) else { return false };
        if *failure == Failure::Refused {
            return self.may_be_refused_query(entry, shown);
        }
        let is_own = entry.address.starts_with(&format!("{origin}/"));
        let is_server_at_fault = matches!(failure, Failure::Status(429 | 500..));
        if !entry.is_by_input {
            let is_grave = is_server_at_fault || (is_own && matches!(failure, Failure::Network(_)));
            return is_grave && !shown.has_rows && !is_named_as_poll(&entry.address);
        }
        if self.has_worked(entry) {
            return true;
        }
        let fails_by_itself = self.to_address_of(entry).any(|other| other.failure.is_some() && !other.is_by_input);
        // Other sites fail wherever the allow list leaves them out.
        let is_telling =
            is_server_at_fault || (is_own && !matches!(failure, Failure::Status(404) | Failure::Abandoned));
        is_telling && !(fails_by_itself && shown.has_rows)
    }

    /// An error in a body is a weaker sign than one in a status, since servers also use it to say a plain no.
    fn may_be_refused_query(&self, entry: &Entry, shown: &Shown<'_>) -> bool {
        if shown.has_rows {
            let has_older_rows = |source: &Entry| source.address == entry.address && source.id != entry.id;
            return entry.is_by_input && shown.source.is_some_and(has_older_rows);
        }
        if is_named_as_poll(&entry.address) {
            return false;
        }
        if entry.is_by_input && self.has_worked(entry) {
            return true;
        }
        let is_good = |other: &&Entry| other.has_succeeded() && !is_named_as_poll(&other.address);
        let mut others = self.entries.iter().filter(is_good).filter(|other| other.input >= entry.input);
        // Another answer may be why the table is empty. One that is full of records is not.
        !others.any(|other| match other.lists {
            Lists::Empty => true,
            Lists::None => !entry.is_by_input && other.began > entry.began,
            Lists::Filled => false,
        })
    }

    /// Whether the page has since got its rows after all, or has gone on to something else.
    fn is_overtaken(&self, entry: &Entry, shown: &Shown<'_>) -> bool {
        let is_retried = self.to_address_of(entry).any(|other| other.has_succeeded() && other.began > entry.began);
        let has_other_source =
            shown.source.is_some_and(|source| source.input >= entry.input && source.address != entry.address);
        let is_later_work = |other: &Entry| other.is_by_input && other.input > entry.input && other.has_succeeded();
        is_retried || has_other_source || (!self.has_worked(entry) && self.entries.iter().any(is_later_work))
    }

    fn has_worked(&self, entry: &Entry) -> bool {
        self.to_address_of(entry).any(Entry::has_succeeded)
    }

    fn to_address_of<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = &'a Entry> {
        self.entries.iter().filter(|other| other.address == entry.address)
    }
}

impl Entry {
    fn has_succeeded(&self) -> bool {
        self.answered.is_some() && self.failure.is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::{Duration, Instant};

    /// Each word of `story` is `click`, or a path or URL with its status. A `*` marks the table's source.
    fn has_failed_query(story: &str, has_rows: bool) -> bool {
        let (mut journal, mut now, mut source) = (Journal::default(), Instant::now(), None);
        for (id, word) in story.split(' ').enumerate() {
            now += Duration::from_millis(1);
            let Some((path, status)) = word.trim_end_matches('*').split_once('=') else {
                journal.note_input(now);
                continue;
            };
            let url = if path.starts_with('/') { format!("http://a.test{path}") } else { path.into() };
            let id = id.to_string();
            journal.began(&id, "", "top", &url, now);
            match status.parse() {
                Ok(200) => journal.answered(&id, None, now),
                Ok(status) => journal.failed(&id, Failure::Status(status)),
                Err(_) if status == "empty" || status == "filled" => {
                    journal.answered(&id, None, now);
                    journal.note_lists(&id, if status == "empty" { Lists::Empty } else { Lists::Filled });
                }
                Err(_) if status == "abandoned" => journal.failed(&id, Failure::Abandoned),
                Err(_) if status == "refused" => journal.failed(&id, Failure::Refused),
                Err(_) => journal.failed(&id, Failure::Network(status.into())),
            }
            if word.ends_with('*') {
                source = journal.entries.back().cloned();
            }
        }
        let frames = [("top".into(), "http://a.test".into())];
        journal.failed_query(&Shown { frames: &frames, has_rows, source: source.as_ref() }).is_some()
    }

    #[test]
    fn a_query_that_has_failed_is_found() {
        for story in [
            "click /rows=500",
            "click /rows=401",
            "click /rows=reset",
            "click http://api.test/rows=429",
            "click /log=200 /rows=500",
            "/rows=200* click /rows=404",
            "/rows=200* click /rows=abandoned",
            "/rows=200* click /rows=refused",
            "/first=200* click /search=500",
            "click /rows=200* click /rows=429 click /unread=200",
        ] {
            assert!(has_failed_query(story, true), "{story}");
        }
        for story in [
            "/rows=503",
            "/user=200 /rows=refused",
            "/rows=200 click /rows=refused /log=200",
            "/rows=refused /choices=filled /heartbeat=200",
            "/rows=filled click /rows=refused /notices=empty",
            "/notices=empty click /rows=refused",
        ] {
            assert!(has_failed_query(story, false), "{story}");
        }
    }

    #[test]
    fn other_failures_are_passed_over() {
        for story in [
            "/user=500",
            "click /words.json=404",
            "click http://stats.test/hit=403",
            "click https://stats.test/hit=blocked",
            "click /rows=429 /rows=200",
            "click /rows=abandoned /rows=200",
            "click /log=500 /rows=200*",
            "click /menu=500 click /rows=200",
            "/unread=500 click /unread=500",
            "click /poll=502",
            "/rows=200* click /unread=refused",
            "/rows=200* /rows=refused",
            "click /rows=refused*",
        ] {
            assert!(!has_failed_query(story, true), "{story}");
        }
        for story in [
            "/user=401 /rows=200",
            "/user=refused /rows=200",
            "click /rows=refused click /rows=200",
            "click /rows=empty /words.json=refused",
        ] {
            assert!(!has_failed_query(story, false), "{story}");
        }
    }
}
