//! What is known of a browser: its tabs, frames, refs, requests and downloads.

use super::pipe::Fault;
use super::read::Reading;
use agent_spi::driver::{Dialog, Download, News, Page, Sent};
use agent_spi::{ErrorCode, Result};
use chromiumoxide::cdp::browser_protocol::browser::BrowserContextId;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::{sync::Arc, time::Instant};

/// The most alerts, requests or warnings that one reply tells of.
pub const MAX_NEWS: usize = 20;

#[derive(Default)]
pub struct State {
    pub context: BrowserContextId,
    /// In the order in which they were opened. A tab's id is also that of its top frame.
    pub tabs: Vec<Tab>,
    pub active: u32,
    pub last_tab: u32,
    pub frames: HashMap<String, Frame>,
    pub refs: HashMap<u64, Handle>,
    /// Requests under way that began after `action_at`.
    pub requests: HashMap<String, Request>,
    pub action_at: Option<Instant>,
    /// When a tab last got a new page.
    pub loaded_at: Option<Instant>,
    /// Counts requests and navigations, so that settling can tell whether new ones began.
    pub activity: u64,
    pub news: News,
    pub new_tabs: Vec<u32>,
    pub downloads: Vec<(String, Download)>,
    /// The file field that a click has opened the chooser of: its DevTools session, its node, and whether it takes many.
    pub chooser: Option<(String, i64, bool)>,
    /// The active tab as the last action left it.
    pub settled_page: Option<Page>,
    /// The page did not answer when last asked.
    pub hung: bool,
    pub reading: Option<Reading>,
    /// The table last found has given its last rows.
    pub table_read: bool,
    /// Origins that may have web storage worth keeping.
    pub origins: BTreeSet<String>,
    /// Set while the driver itself visits origins to read or write their storage.
    pub visiting: bool,
}

pub struct Tab {
    pub number: u32,
    pub id: String,
    pub session: String,
    pub title: String,
    pub dialog: Option<Dialog>,
    pub crashed: bool,
}

#[derive(Default)]
pub struct Frame {
    pub parent: Option<String>,
    /// Orders frames by when they appeared.
    pub serial: u64,
    pub session: String,
    pub url: String,
    pub origin: String,
    pub name: String,
    pub status: Option<u16>,
    /// Whether the last page that it asked for, and the one that it shows, answer a POST.
    pub asked_by_post: bool,
    pub posted: bool,
    pub loading: Option<(Stage, Instant)>,
    /// Why the last navigation failed.
    pub failure: Option<String>,
    pub world: Option<Arc<World>>,
    /// The unique id of the context that the page's own scripts run in.
    pub own_context: Option<String>,
    /// The session's number for each element that the world has named.
    pub numbers: HashMap<u32, u64>,
    /// Nodes whose mouse listeners the world has been told of.
    pub listening: HashSet<i64>,
    /// Its own element in the parent frame.
    pub owner: Option<Handle>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// The page has asked for a navigation, which may yet come to nothing.
    Requested,
    /// Waiting for the server. The old page does not answer meanwhile.
    Started,
    Committed,
    Parsed,
}

/// The isolated world of one document, where the page-side helper runs.
#[derive(Debug, PartialEq)]
pub struct World {
    pub frame: String,
    pub session: String,
    pub id: i64,
    pub unique: String,
}

/// An element, as its world knows it.
#[derive(Debug, Clone, PartialEq)]
pub struct Handle {
    pub world: Arc<World>,
    pub id: u32,
}

pub struct Request {
    pub frame: String,
    /// Its place in `news.requests`.
    pub told: Option<usize>,
    pub document: bool,
    pub began: Instant,
    pub answered: Option<Instant>,
}

impl State {
    pub fn tab(&self) -> Result<&Tab> {
        let tab = self.tabs.iter().find(|tab| tab.number == self.active);
        tab.ok_or_else(|| ErrorCode::NotFound.because("the session's last tab has closed; navigate opens a new one"))
    }

    /// The active tab, if its page can be asked anything.
    pub fn usable_tab(&self) -> Result<&Tab> {
        match self.tab()? {
            Tab { crashed: true, .. } => Err(Fault::TabCrashed.into()),
            Tab { dialog: Some(dialog), .. } => Err(ErrorCode::DialogOpen.because(format!(
                "a {} dialog is open: {:.300?}; answer it with the dialog op",
                dialog.kind, dialog.message
            ))),
            tab => Ok(tab),
        }
    }

    pub fn tab_of(&mut self, session: &str) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.session == session)
    }

    pub fn frame(&mut self, id: &str) -> &mut Frame {
        self.activity += u64::from(!self.frames.contains_key(id));
        let serial = self.activity;
        self.frames.entry(id.to_owned()).or_insert_with(|| Frame { serial, ..Frame::default() })
    }

    /// `frame`, its parent, and so on up to the top frame.
    pub fn lineage<'a>(&'a self, frame: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(frame), |id| self.frames.get(*id)?.parent.as_deref()).take(64)
    }

    pub fn children(&self, parent: &str) -> Vec<String> {
        let mut children: Vec<_> =
            self.frames.iter().filter(|(_, frame)| frame.parent.as_deref() == Some(parent)).collect();
        children.sort_by_key(|(_, frame)| frame.serial);
        children.into_iter().map(|(id, _)| id.clone()).collect()
    }

    /// `top` and all the frames within it, each before its children.
    pub fn family(&self, top: &str) -> Vec<String> {
        let inner = self.children(top).into_iter().flat_map(|child| self.family(&child));
        std::iter::once(top.to_owned()).chain(inner).collect()
    }

    pub fn remove_frame(&mut self, id: &str) {
        for id in self.family(id) {
            self.forget_world(&id);
            self.frames.remove(&id);
            self.requests.retain(|_, request| request.frame != id);
        }
    }

    pub fn forget_world(&mut self, frame: &str) {
        let Some(frame) = self.frames.get_mut(frame) else { return };
        frame.world = None;
        frame.listening.clear();
        for (_, number) in frame.numbers.drain() {
            self.refs.remove(&number);
        }
    }

    /// Starts a new action: only what begins from here on is waited for.
    pub fn begin_action(&mut self) {
        self.action_at = Some(Instant::now());
        self.requests.clear();
        self.chooser = None;
        self.settled_page = None;
    }

    pub fn warn(&mut self, warning: String) {
        if self.news.warnings.len() < MAX_NEWS && !self.news.warnings.contains(&warning) {
            self.news.warnings.push(warning);
        }
    }

    pub fn told(&mut self, request: &str) -> Option<&mut Sent> {
        self.news.requests.get_mut(self.requests.get(request)?.told?)
    }
}
