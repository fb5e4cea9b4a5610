//! All that a person has shown in one session, and their changes to it.

use super::dates::{Offer, is_dated, likeliest, offers_for};
use super::entry::{EACH, END, Entry, Source};
use super::login::mark_login;
use agent_spi::driver::{Act, Acts, Aim, Seen};
use agent_spi::ops::{self, Params};
use agent_spi::{ErrorCode, Object, Result};
use jiff::civil::Date;
use parking_lot::Mutex;
use serde::Deserialize;
use std::sync::Arc;

const MAX_ENTRIES: usize = 450;
/// A field may tell its value after this many later groups have begun.
const OPEN_GROUPS: usize = 8;
const MAX_NAME_CHARS: usize = 60;

pub type SharedLesson = Arc<Mutex<Lesson>>;

/// Entries that the page tells of together, and may tell of again.
struct Group {
    key: String,
    tab: u32,
    url: String,
    /// The ids of its entries count on from this.
    first_id: u32,
    entries: Vec<Entry>,
}

/// No group has more entries.
const IDS_A_GROUP: u32 = 100;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Edit {
    Delete {
        id: u32,
    },
    Submits {
        id: u32,
        submits: bool,
    },
    Value {
        id: u32,
        value: String,
    },
    /// One of the entry's offers, or none.
    Offer {
        id: u32,
        template: Option<String>,
    },
    Input {
        id: u32,
        name: String,
    },
    /// All that was done so far was the login.
    LoggedIn,
    EndLoop,
}

pub struct Lesson {
    groups: Vec<Group>,
    next_id: u32,
    today: Date,
    /// The address that the page has now.
    pub url: String,
    login_ends_at: Option<u32>,
    /// Some of what was done is not among the entries.
    pub has_gap: bool,
    /// Counts its changes, so that a page knows when to draw it anew.
    pub version: u64,
}

fn invalid(message: &str) -> agent_spi::Error {
    ErrorCode::InvalidParams.because(message)
}

impl Lesson {
    /// It begins with an `open` of `url`.
    pub fn new(url: &str, today: Date) -> Self {
        let mut lesson = Self {
            groups: Vec::new(),
            next_id: 0,
            today,
            url: url.into(),
            login_ends_at: None,
            has_gap: false,
            version: 0,
        };
        lesson.add(ops::Open::NAME, Aim::default(), Object::from_iter([("url".into(), url.into())]), 0);
        lesson
    }

    /// Where the page has been led on from the address that the person gave, the chore still begins with that. `today` is
    /// the day in the person's own zone.
    pub fn begin_at(&mut self, url: &str, today: Date) {
        self.today = today;
        if let Some(open) = self.entries_mut().next() {
            open.act.parameters.insert("url".into(), url.into());
        }
    }

    fn entries_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut Entry> {
        self.groups.iter_mut().flat_map(|group| &mut group.entries).filter(|entry| !entry.is_deleted)
    }

    /// Its entries, each with whether it is a part of the login.
    pub fn entries(&self) -> Vec<(&Entry, bool)> {
        let all: Vec<_> =
            self.groups.iter().flat_map(|group| &group.entries).filter(|entry| !entry.is_deleted).collect();
        let marks = mark_login(&all, self.login_ends_at);
        all.into_iter().zip(marks).collect()
    }

    pub fn is_in_loop(&self) -> bool {
        let last_mark = self.entries().into_iter().rfind(|(entry, _)| [EACH, END].contains(&entry.op()));
        last_mark.is_some_and(|(entry, _)| entry.op() == EACH)
    }

    fn group_for(&mut self, key: &str, tab: u32, url: &str) -> Option<&mut Group> {
        if let Some(at) = self.groups.iter().rposition(|group| !key.is_empty() && group.key == key) {
            return self.groups.get_mut(at);
        }
        let closed = self.groups.len().saturating_sub(OPEN_GROUPS);
        let first_open = self.groups.get(closed).map_or(0, |group| group.first_id);
        self.groups.retain(|group| !group.entries.is_empty() || group.first_id >= first_open);
        if self.groups.iter().map(|group| group.entries.len()).sum::<usize>() >= MAX_ENTRIES {
            self.has_gap = true;
            return None;
        }
        self.groups.push(Group { key: key.into(), tab, url: url.into(), first_id: self.next_id, entries: Vec::new() });
        self.next_id = self.next_id.saturating_add(IDS_A_GROUP);
        self.groups.last_mut()
    }

    /// Adds what a person has pointed at.
    pub fn add(&mut self, op: &str, aim: Aim, parameters: Object, tab: u32) -> Option<&mut Entry> {
        self.version += 1;
        let url = self.url.clone();
        let group = self.group_for("", tab, &url)?;
        let mut act = Act::default();
        (act.op, act.aim, act.parameters) = (op.into(), aim, parameters);
        group.entries.push(Entry { id: group.first_id, act, tab, url, ..Entry::default() });
        group.entries.last_mut()
    }

    /// Marks the click on `aim` that has just been made, or else adds one that is never made.
    pub fn add_submit(&mut self, aim: Aim, tab: u32) {
        self.version += 1;
        let last = self.entries_mut().next_back().filter(|last| last.is_press() && last.act.aim.wording == aim.wording);
        if let Some(last) = last {
            last.said_to_submit = Some(true);
        } else if let Some(added) = self.add(ops::Click::NAME, aim, Object::new(), tab) {
            added.said_to_submit = Some(true);
            added.is_unpressed = true;
        }
    }

    pub fn take_in(&mut self, seen: Seen) {
        self.version += 1;
        match seen {
            Seen::Acts(acts) => self.take_acts(acts),
            Seen::Sent => {
                let last = self.entries_mut().rfind(|entry| entry.op() != ops::Dialog::NAME);
                last.into_iter().for_each(|entry| entry.has_sent = true);
            }
            Seen::Download { name } => self.take_download(name),
            Seen::Files => self.take_files(Vec::new()),
            _ => self.has_gap = true,
        }
    }

    fn take_acts(&mut self, told: Acts) {
        let presses = |entry: &&mut Entry| {
            told.acts.last().is_some_and(|act| act.op == entry.act.op && act.aim.wording == entry.act.aim.wording)
        };
        let pointed_at = self.entries_mut().next_back().filter(|last| last.is_unpressed).filter(presses);
        let is_marked = pointed_at.map(|entry| entry.is_deleted = true).is_some();
        let Some(group) = self.group_for(&told.group, told.tab, &told.url) else { return };
        group.entries.truncate(told.acts.len());
        for (at, act) in told.acts.into_iter().take(IDS_A_GROUP as usize).enumerate() {
            let fresh = Entry {
                id: group.first_id + at as u32,
                tab: group.tab,
                url: group.url.clone(),
                is_in_login_form: told.is_login,
                ..Entry::default()
            };
            match group.entries.get_mut(at) {
                Some(entry) if entry.act == act => {}
                Some(entry) => *entry = Entry { act, has_sent: entry.has_sent, ..fresh },
                None => group.entries.push(Entry { act, ..fresh }),
            }
        }
        if let Some(last) = group.entries.last_mut().filter(|_| is_marked) {
            last.said_to_submit = Some(true);
        }
    }

    /// A file belongs to the click before it. After anything else, such as a dialog, a step of its own waits for it.
    fn take_download(&mut self, name: String) {
        let last = self.entries_mut().next_back();
        let tab = last.as_ref().map_or(0, |last| last.tab);
        let entry = match last.filter(|last| last.op() == ops::Click::NAME) {
            Some(click) => Some(click),
            None => self.add(ops::Download::NAME, Aim::default(), Object::new(), tab),
        };
        entry.into_iter().for_each(|entry| entry.download = Some(name.clone()));
    }

    /// The last click has opened a chooser, which was given these artifacts.
    pub fn take_files(&mut self, artifact_ids: Vec<String>) {
        self.version += 1;
        if let Some(click) = self.entries_mut().rfind(|entry| entry.act.op == ops::Click::NAME) {
            click.upload.get_or_insert_default().extend(artifact_ids);
        }
    }

    pub fn offers_for(&self, entry: &Entry) -> Vec<Offer> {
        entry.value().map(|value| offers_for(value, self.today)).unwrap_or_default()
    }

    /// Whether it has a date that cannot follow the calendar: in the words that it clicks, or in a value with no offer.
    pub fn has_fixed_date(&self, entry: &Entry) -> bool {
        let target = entry.act.aim.target.iter().flat_map(|target| [&target.name, &target.text, &target.row]).flatten();
        let value = entry.value().filter(|_| entry.source == Source::Unsaid && self.offers_for(entry).is_empty());
        target.map(String::as_str).chain(value).any(|text| is_dated(text, self.today))
    }

    /// Where the entry's value comes from, whether the person has said so or not.
    pub fn source_of(&self, entry: &Entry) -> Source {
        match (&entry.source, likeliest(&self.offers_for(entry))) {
            (Source::Unsaid, Some(offer)) => Source::Template(offer.template.clone()),
            (source, _) => source.clone(),
        }
    }

    fn entry_mut(&mut self, id: u32) -> Result<&mut Entry> {
        self.entries_mut().find(|entry| entry.id == id).ok_or_else(|| ErrorCode::NotFound.because("That step is gone."))
    }

    pub fn edit(&mut self, edit: Edit) -> Result<()> {
        self.version += 1;
        match edit {
            Edit::Delete { id: 0 } => return Err(invalid("a chore begins by opening its page")),
            Edit::Delete { id } => self.entry_mut(id)?.is_deleted = true,
            Edit::Submits { id, submits } => self.entry_mut(id)?.said_to_submit = Some(submits),
            Edit::Value { id, value } => {
                let entry = self.entry_mut(id)?;
                entry.edited_value = Some(value);
                entry.source =
                    if matches!(entry.source, Source::Input(_)) { entry.source.clone() } else { Source::Unsaid };
            }
            Edit::Offer { id, template } => {
                self.entry_mut(id)?.source = template.map_or(Source::AsEntered, Source::Template)
            }
            Edit::Input { id, name } if name.trim().is_empty() => self.entry_mut(id)?.source = Source::Unsaid,
            Edit::Input { id, name } => self.make_input(id, name.trim())?,
            Edit::LoggedIn => self.login_ends_at = self.next_id.checked_sub(1),
            Edit::EndLoop if self.is_in_loop() => drop(self.add(END, Aim::default(), Object::new(), 0)),
            Edit::EndLoop => {}
        }
        Ok(())
    }

    fn make_input(&mut self, id: u32, name: &str) -> Result<()> {
        let is_taken = ["row", "today", "yesterday"].contains(&name) || name.ends_with("Month");
        if name.chars().count() > MAX_NAME_CHARS || name.contains(['{', '}', '$']) || is_taken {
            return Err(invalid("That name is too long, has braces, or is that of a date."));
        }
        let source = Source::Input(name.into());
        let value = self.entry_mut(id)?.value().map(String::from);
        if self.entries_mut().any(|other| other.source == source && other.value() != value.as_deref()) {
            return Err(invalid("Another value has that name."));
        }
        self.entry_mut(id)?.source = source;
        Ok(())
    }
}
