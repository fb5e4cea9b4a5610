//! A frame, the engine's world in it, and the elements of that world.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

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
    /// Whether the last page that it asked for answers a POST.
    pub asked_by_post: bool,
    /// Whether the page that it shows does.
    pub posted: bool,
    /// Its document's encoding, once the engine has told.
    pub charset: Option<String>,
    /// The `Content-Disposition` of the last page that it asked for, with a character for each byte.
    pub disposition: String,
    pub loading: Option<Loading>,
    /// Why the last navigation failed.
    pub failure: Option<String>,
    pub world: Option<Arc<World>>,
    pub page_world: Option<Arc<PageWorld>>,
    /// The ref of each element that the world has named.
    pub refs: HashMap<u32, u64>,
    /// Nodes whose mouse listeners the world has been told of.
    pub listening: HashSet<i64>,
    /// Its own element in the parent frame.
    pub owner: Option<Handle>,
}

/// The context that a page's own scripts run in, for as long as it has one document.
pub struct PageWorld {
    pub unique_id: String,
    /// The DevTools object of that document, once it has been asked for.
    pub document: OnceLock<String>,
}

impl PageWorld {
    pub fn new(unique_id: String) -> Arc<Self> {
        Arc::new(Self { unique_id, document: OnceLock::new() })
    }
}

impl Frame {
    pub fn is_top(&self) -> bool {
        self.parent.is_none()
    }

    /// What finds it on a later visit: its name, or else its path, less any numbers, which may be others then.
    pub fn lasting_name(&self) -> Option<String> {
        let is_digit = |letter: char| letter.is_ascii_digit();
        if self.is_top() {
            return None;
        }
        if !self.name.is_empty() && self.name.matches(is_digit).count() < 3 {
            return Some(self.name.clone());
        }
        let url = url::Url::parse(&self.url).ok().filter(|url| url.has_host())?;
        let parts = url.path().split_inclusive('/').take_while(|part| !part.starts_with(is_digit));
        Some(parts.collect())
    }

    /// How far its navigation has come; `None` if there is none.
    pub fn stage(&self) -> Option<Stage> {
        self.loading.map(|loading| loading.stage)
    }

    /// Notes that its navigation has reached `stage` just now.
    pub fn set_stage(&mut self, stage: Option<Stage>) {
        self.loading = stage.map(|stage| Loading { stage, since: Instant::now() });
    }
}

#[derive(Clone, Copy)]
pub struct Loading {
    pub stage: Stage,
    pub since: Instant,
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

/// The isolated world of one document, where the engine runs.
#[derive(Debug, PartialEq)]
pub struct World {
    pub frame: String,
    pub session: String,
    pub id: i64,
    pub unique_id: String,
}

/// An element, as its world knows it.
#[derive(Debug, Clone, PartialEq)]
pub struct Handle {
    pub world: Arc<World>,
    pub id: u32,
}
