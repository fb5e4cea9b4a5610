//! The state of one browser, as plain data: its tabs, frames, refs, requests and downloads.

use super::frame::{Frame, Handle, Stage, World};
use super::journal::Journal;
use super::tab::Tab;
use super::watch::Watch;
use crate::cdp::connection::Fault;
use agent_spi::driver::{Download, News, Page, Sent};
use agent_spi::{Error, ErrorCode, Result};
use chromiumoxide::cdp::browser_protocol::browser::BrowserContextId;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Instant;

/// The most alerts, requests or warnings that one reply tells of.
pub const MAX_NEWS: usize = 20;
/// An origin's storage is reached through an empty page at this path, which the driver itself serves.
pub const STORAGE_PATH: &str = "/.agent-node-storage";
/// Frames are not nested deeper than this by any page that works.
const MAX_FRAME_DEPTH: usize = 64;

#[derive(Default)]
pub struct State {
    /// The connection has closed.
    pub browser_gone: bool,
    pub context: BrowserContextId,
    /// In the order in which they were opened.
    pub tabs: Vec<Tab>,
    /// The number of the active tab, and the highest that has been given.
    pub active: u32,
    pub last_tab: u32,
    pub frames: HashMap<String, Frame>,
    pub refs: HashMap<u64, Handle>,
    /// Requests under way that began after `action_at`.
    pub requests: HashMap<String, Request>,
    pub journal: Journal,
    pub action_at: Option<Instant>,
    /// When a tab last got a new page.
    pub loaded_at: Option<Instant>,
    /// Counts requests and navigations, so that settling can tell whether new ones began.
    pub activity: u64,
    pub news: News,
    /// The errors and notices that pages have answered input with. They join the news's alerts.
    pub answers: Vec<String>,
    /// Where input has set timers, and when the last is due.
    pub timers: Option<(Arc<World>, Instant)>,
    pub new_tabs: Vec<u32>,
    pub downloads: Vec<TrackedDownload>,
    /// Set from a click that is to bring a file, until one begins or another action does.
    pub expects_file: bool,
    /// What a page has last printed, until it is collected.
    pub printed: Option<Printed>,
    /// The user names and passwords that login prompts have been answered with, by origin.
    pub logins: HashMap<String, (String, String)>,
    /// The file chooser that the last action has opened.
    pub chooser: Option<Chooser>,
    /// The active tab as the last action left it.
    pub settled_page: Option<Page>,
    /// The page did not answer when last asked.
    pub hung: bool,
    /// Origins that may have web storage worth keeping.
    pub origins: BTreeSet<String>,
    /// Set while the driver itself visits origins to read or write their storage.
    pub visiting: bool,
    /// Set while no form may be sent.
    pub form_ban: Option<FormBan>,
    pub watch: Watch,
}

pub struct Request {
    pub frame: String,
    /// Its place in `news.requests`.
    pub news_index: Option<usize>,
    pub is_document: bool,
    pub began: Instant,
    pub answered: Option<Instant>,
}

pub struct TrackedDownload {
    pub guid: String,
    pub download: Download,
}

/// A copy of a document that has been printed.
#[derive(serde::Deserialize)]
pub struct Printed {
    pub html: String,
    pub title: String,
    #[serde(skip)]
    pub origin: String,
}

/// The file field whose chooser has opened.
pub struct Chooser {
    pub session: String,
    pub frame: String,
    pub node: i64,
    pub takes_many: bool,
}

pub struct FormBan {
    /// The number of the newest tab as the ban began.
    pub last_tab: u32,
    /// A page has begun to submit a form, in whichever frame.
    pub form_submitted: bool,
    /// A request has been stopped.
    pub enforced: bool,
}

fn no_tab() -> Error {
    ErrorCode::NotFound.because("the session's last tab has closed; navigate opens a new one")
}

impl State {
    pub fn check_alive(&self) -> Result<()> {
        if self.browser_gone { Err(Fault::BrowserGone.into()) } else { Ok(()) }
    }

    pub fn active_tab(&self) -> Result<&Tab> {
        self.tabs.iter().find(|tab| tab.number == self.active).ok_or_else(no_tab)
    }

    pub fn active_tab_mut(&mut self) -> Result<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.number == self.active).ok_or_else(no_tab)
    }

    /// The active tab, if its page can be asked anything.
    pub fn usable_tab(&self) -> Result<&Tab> {
        let tab = self.active_tab()?;
        tab.check_usable()?;
        Ok(tab)
    }

    pub fn tab_of_session(&mut self, session: &str) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.session == session)
    }

    pub fn activate(&mut self, tab: u32) {
        self.active = tab;
        self.settled_page = None;
    }

    /// Leaves a tab out of the news.
    pub fn unannounce(&mut self, tab: u32) {
        self.new_tabs.retain(|number| *number != tab);
    }

    /// The top frame of the active tab.
    pub fn top_frame(&self) -> Option<&Frame> {
        self.frames.get(&self.active_tab().ok()?.id)
    }

    /// The frame with this id, which is added if it is new.
    pub fn frame_entry(&mut self, id: &str) -> &mut Frame {
        if !self.frames.contains_key(id) {
            self.activity += 1;
        }
        let serial = self.activity;
        self.frames.entry(id.to_owned()).or_insert_with(|| Frame { serial, ..Frame::default() })
    }

    /// `frame`, its parent, and so on up to the top frame.
    pub fn ancestors<'a>(&'a self, frame: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(frame), |id| self.frames.get(*id)?.parent.as_deref()).take(MAX_FRAME_DEPTH)
    }

    /// In the order in which they appeared.
    pub fn children(&self, parent: &str) -> Vec<String> {
        let mut children: Vec<_> =
            self.frames.iter().filter(|(_, frame)| frame.parent.as_deref() == Some(parent)).collect();
        children.sort_by_key(|(_, frame)| frame.serial);
        children.into_iter().map(|(id, _)| id.clone()).collect()
    }

    /// `root` and all the frames within it, each before its children.
    pub fn subtree(&self, root: &str) -> Vec<String> {
        let mut frames = vec![root.to_owned()];
        for child in self.children(root) {
            frames.extend(self.subtree(&child));
        }
        frames
    }

    /// Whether a frame is gone, or waits for its next page. Its old one then answers nothing.
    pub fn is_leaving(&self, frame: &str) -> bool {
        self.ancestors(frame).any(|id| self.frames.get(id).is_none_or(|frame| frame.stage() == Some(Stage::Started)))
    }

    pub fn remove_frame(&mut self, root: &str) {
        for id in self.subtree(root) {
            self.forget_world(&id);
            self.frames.remove(&id);
            self.journal.forget_frame(&id, false);
            self.requests.retain(|_, request| request.frame != id);
        }
    }

    pub fn forget_world(&mut self, frame: &str) {
        let Some(frame) = self.frames.get_mut(frame) else { return };
        frame.world = None;
        frame.listening.clear();
        for (_, reference) in frame.refs.drain() {
            self.refs.remove(&reference);
        }
    }

    pub fn forget_worlds(&mut self, is_gone: impl Fn(&World) -> bool) {
        let worlds = self.frames.values().filter_map(|frame| frame.world.clone());
        let gone: Vec<_> = worlds.filter(|world| is_gone(world)).collect();
        for world in gone {
            self.forget_world(&world.frame);
        }
    }

    /// Starts a new action: only what begins from here on is waited for.
    pub fn begin_action(&mut self) {
        self.action_at = Some(Instant::now());
        self.journal.note_input(Instant::now());
        self.requests.clear();
        self.chooser = None;
        self.expects_file = false;
        self.settled_page = None;
    }

    pub fn warn(&mut self, warning: String) {
        if self.news.warnings.len() < MAX_NEWS && !self.news.warnings.contains(&warning) {
            self.news.warnings.push(warning);
        }
    }

    /// What the news says of a request that is under way.
    pub fn news_of(&mut self, request: &str) -> Option<&mut Sent> {
        let index = self.requests.get(request)?.news_index?;
        self.news.requests.get_mut(index)
    }

    pub fn take_news(&mut self) -> News {
        for request in self.requests.values_mut() {
            request.news_index = None;
        }
        self.news.alerts.append(&mut self.answers);
        self.news.alerts.truncate(MAX_NEWS);
        std::mem::take(&mut self.news)
    }
}
