//! The data that passes between a node and its browsers, and a driver as two large traits.
//!
//! A new driver implements the small traits of [`crate::browser`]. One that implements [`Driver`] and [`Browser`]
//! serves a node through [`Adapter`](crate::browser::Adapter).

mod progress;
mod tables;
mod traffic;
mod types;
mod watching;

pub use progress::Progress;
pub use tables::*;
pub use traffic::{RequestPurpose, Traffic};
pub use types::*;
pub use watching::*;

use crate::ops::{Budget, Button, Direction, History, Screenshot};
use crate::{Result, Target};
use async_trait::async_trait;
use serde_json::Value;
use std::{path::PathBuf, sync::Arc, time::Duration};

/// Starts browsers.
#[async_trait]
pub trait Driver: Send + Sync {
    fn id(&self) -> &str;

    /// The browser program, or an error that says what to install.
    fn program(&self) -> Result<PathBuf>;

    async fn launch(&self, launch: Launch, host: Arc<dyn Host>) -> Result<Arc<dyn Browser>>;
}

/// What a browser asks of, and reports to, the session that owns it. No method may block.
pub trait Host: Send + Sync {
    /// Whether a tab (`top`) or a frame may load `url`. The egress proxy still checks every connection.
    fn may_load(&self, url: &str, top: bool) -> bool;

    /// A tab now shows `url`.
    fn arrived(&self, url: &str);

    /// A password field now holds `value`, which must stay out of all output. `field` tells fields apart.
    fn password_typed(&self, field: &str, value: &str);

    /// A number for an element, never given before in this session, even by a browser that has since crashed.
    fn next_ref(&self) -> u64;

    /// Strikes secrets from text that is about to be cut into pieces.
    fn strike(&self, text: String) -> String;

    /// Tells of a request. With a driver that does not, the node cannot see or stop one that is sent twice.
    fn traffic(&self, _event: Traffic<'_>) {}

    /// The user name and password that answer a site's own login prompt, such as Basic.
    fn login_for(&self, _origin: &str) -> Option<(String, String)> {
        None
    }

    /// Whether a download may put this many more bytes on the disk.
    fn has_room_for(&self, _bytes: u64) -> bool {
        true
    }
}

/// One running browser. Actions return once what they started has settled; one that cannot be sure of hitting its
/// element does nothing and fails.
#[async_trait]
pub trait Browser: Send + Sync {
    /// Loads a page and returns its HTTP status, if it had one.
    async fn navigate(&self, url: &str, progress: &Progress) -> Result<Option<u16>>;
    async fn history(&self, step: History, progress: &Progress) -> Result<Option<u16>>;

    /// Waits for the one element that `target` names.
    async fn resolve(&self, target: &Target, progress: &Progress) -> Result<Element>;
    /// The element that a key would go to.
    async fn focused(&self) -> Result<Element>;
    /// Whether anything visible matches `target` right now.
    async fn is_visible(&self, target: &Target) -> Result<bool>;
    /// What using `element` could set off.
    async fn reach(&self, element: &Element) -> Result<Reach>;
    /// A target that will find `element` again on a later visit: never a ref.
    async fn lasting(&self, element: &Element) -> Result<Target>;
    /// Returns when the page may have changed, or after `at_most`.
    async fn changed(&self, at_most: Duration);
    /// Waits, within a bound, until the page has stopped loading and redrawing.
    async fn settle(&self, progress: &Progress);

    async fn click(&self, element: &Element, button: Button, count: u8, progress: &Progress) -> Result<()>;
    async fn hover(&self, element: &Element, progress: &Progress) -> Result<()>;
    /// Returns what the field then holds, unless it is a secret.
    async fn fill(&self, element: &Element, text: &Typing<'_>, progress: &Progress) -> Result<Option<String>>;
    /// Returns the options that are then chosen.
    async fn select(&self, element: &Element, options: &[String], progress: &Progress) -> Result<Vec<Chosen>>;
    async fn check(&self, element: &Element, checked: bool, progress: &Progress) -> Result<()>;
    async fn press(&self, element: Option<&Element>, key: &str, progress: &Progress) -> Result<()>;
    /// Scrolls the box around `element`, or the page. With no direction, brings `element` into view.
    async fn scroll(
        &self,
        element: Option<&Element>,
        direction: Option<Direction>,
        amount: Option<u32>,
        progress: &Progress,
    ) -> Result<Scrolled>;
    async fn drag(&self, from: &Element, to: &Element, progress: &Progress) -> Result<()>;
    async fn upload(&self, element: &Element, files: &[PathBuf], progress: &Progress) -> Result<()>;
    async fn answer_dialog(&self, accept: bool, value: Option<&str>, progress: &Progress) -> Result<()>;
    async fn evaluate(&self, script: &str, limit: Duration, progress: &Progress) -> Result<Value>;

    /// The page with its refs; only the lines that hold `find`, if that is given.
    async fn snapshot(&self, scope: Scope<'_>, find: Option<&str>, budget: &Budget) -> Result<Chunk>;
    async fn text(&self, scope: Scope<'_>, budget: &Budget) -> Result<Chunk>;
    async fn screenshot(&self, element: Option<&Element>, options: &Screenshot) -> Result<Picture>;
    async fn pdf(&self) -> Result<Vec<u8>>;

    /// Finds the main table in `scope`, as it is now. Among equals, the one with the headers `like` wins.
    async fn table(&self, scope: Scope<'_>, like: &[String]) -> Result<Table>;
    /// The next rows of `table`, from its first; `None` after its last. With `probe`, scrolls to see whether more load.
    async fn rows(&self, table: &Table, probe: bool, progress: &Progress) -> Result<Option<Rows>>;

    async fn tabs(&self) -> Vec<Tab>;
    async fn new_tab(&self) -> Result<()>;
    /// Makes a tab the active one, and brings its window to the front.
    async fn switch_tab(&self, tab: u32) -> Result<()>;
    async fn close_tab(&self, tab: u32) -> Result<()>;

    /// The active tab. It never hangs: a page that does not answer is described as it was last seen.
    async fn page(&self) -> Page;
    /// What has happened since the last call.
    async fn news(&self) -> News;
    /// Every download so far, in the order in which they began.
    fn downloads(&self) -> Vec<Download>;
    /// The dialog that is waiting for an answer.
    fn dialog(&self) -> Option<Dialog>;

    /// A JPEG of the viewport as a person would see it, with `outlined` marked.
    async fn frame(&self, outlined: Option<&Element>) -> Result<Vec<u8>>;
    /// The options of a native drop-down that is open. It shows in a frame, but takes no mouse input from outside.
    async fn open_list(&self) -> Vec<String>;
    /// Passes on a person's input, unchecked.
    async fn input(&self, input: Input) -> Result<()>;

    /// Cookies and web storage, in a form that only this driver reads.
    async fn export_login(&self) -> Result<Value>;
    async fn import_login(&self, login: &Value) -> Result<()>;

    /// False once the browser's process has ended.
    fn is_alive(&self) -> bool;
    /// The memory of all the browser's processes in bytes, where the system tells.
    fn memory(&self) -> Option<u64> {
        None
    }
    /// Ends the browser at once, whatever it is doing.
    async fn close(&self);
}
