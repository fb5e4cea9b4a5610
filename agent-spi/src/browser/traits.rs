//! The traits that a driver implements, one for each kind of work.

use super::gesture::{
    AnswerDialog, Check, Choose, Click, Collect, Drag, Evaluate, Fill, Hover, Load, Press, Relay, Scroll, Travel, Type,
    Upload,
};
use super::permit::Permit;
use crate::driver::{
    Aim, Chosen, Chunk, Dialog, Download, Element, Host, Launch, News, Offstage, Page, Pending, Picture, Progress,
    Reach, Rows, Scope, Scrolled, Seen, Sign, Tab, Table, TableQuery, Usage,
};
use crate::ops::{Budget, Screenshot};
use crate::{ErrorCode, Hints, Result, Target};
use async_trait::async_trait;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::{sync::Arc, time::Duration};

/// Starts browsers.
#[async_trait]
pub trait Launcher: Send + Sync {
    /// The driver's name, as `health` gives it.
    fn id(&self) -> &str;

    /// The browser program, or an error that says what to install.
    fn program(&self) -> Result<PathBuf>;

    async fn launch(&self, launch: Launch, host: Arc<dyn Host>) -> Result<Arc<dyn Browser>>;

    /// Ends the browsers that a killed node has left, whose [`Launch::folder`] is in `folder`.
    fn end_leftovers(&self, _folder: &Path) {}
}

/// One running browser: whatever implements all the traits below.
pub trait Browser: Pages + Tabs + Finding + Acting + Reading + Viewing + Logins + Process {}

impl<T: Pages + Tabs + Finding + Acting + Reading + Viewing + Logins + Process> Browser for T {}

/// Loads pages in the active tab, and tells what happens on them.
#[async_trait]
pub trait Pages: Send + Sync {
    /// Loads a page and returns its HTTP status, if it had one.
    async fn navigate(&self, load: Permit<'_, Load>) -> Result<Option<u16>>;
    async fn history(&self, travel: Permit<'_, Travel>) -> Result<Option<u16>>;

    /// The active tab. It never hangs: a page that does not answer is described as it was last seen.
    async fn page(&self) -> Page;
    /// What has happened since the last call.
    async fn news(&self) -> News;
    /// Every download so far, in the order in which they began.
    fn downloads(&self) -> Vec<Download>;
    /// Makes a download of what a page has printed, or of a file that it only shows, if there is one.
    async fn collect(&self, _collect: &Permit<'_, Collect>) -> Result<()> {
        Ok(())
    }
    /// The dialog that is waiting for an answer.
    fn dialog(&self) -> Option<Dialog>;

    /// Returns when the page may have changed, or after `at_most`.
    async fn changed(&self, at_most: Duration);
    /// Waits, within a bound, until the page has stopped loading and redrawing.
    async fn settle(&self, progress: &Progress);
}

#[async_trait]
pub trait Tabs: Send + Sync {
    async fn tabs(&self) -> Vec<Tab>;
    /// Opens a blank tab, and makes it the active one.
    async fn new_tab(&self) -> Result<()>;
    /// Makes a tab the active one, and brings its window to the front.
    async fn switch_tab(&self, tab: u32) -> Result<()>;
    async fn close_tab(&self, tab: u32) -> Result<()>;
}

/// Finds elements, and says what they are.
#[async_trait]
pub trait Finding: Send + Sync {
    /// Whether the element of a ref has gone, while its document has stayed.
    async fn is_redrawn(&self, _reference: u64) -> bool {
        false
    }
    /// Waits for the one element that `target` names.
    async fn resolve(&self, target: &Target, progress: &Progress) -> Result<Element>;
    /// The element that a key would go to.
    async fn focused(&self) -> Result<Element>;
    /// Whether anything visible matches `target` right now.
    async fn is_visible(&self, target: &Target) -> Result<bool>;
    /// What using `element` could set off, and the text around it.
    async fn reach(&self, element: &Element) -> Result<Reach>;
    /// A target that will find `element` again on a later visit: never a ref.
    async fn lasting(&self, element: &Element) -> Result<Target>;
    /// As [`Self::lasting`], for an element that a person has pointed at.
    async fn aim(&self, element: &Element, _usage: Usage) -> Result<Aim> {
        Ok(Aim { target: Some(self.lasting(element).await?), wording: element.name.clone(), ..Aim::default() })
    }
    async fn hints(&self, _element: &Element) -> Option<Hints> {
        None
    }
    /// [`Self::resolve`] and [`Self::hints`], which a driver may do in one step.
    async fn resolve_with_hints(&self, target: &Target, progress: &Progress) -> Result<(Element, Option<Hints>)> {
        let element = self.resolve(target, progress).await?;
        let hints = self.hints(&element).await;
        Ok((element, hints))
    }
    /// The one element that the hints of `target` agree on, if there is no doubt of it.
    async fn find_by_hints(&self, _target: &Target) -> Result<Option<Element>> {
        Ok(None)
    }
}

/// Sends input. Each method returns once what it started has settled; one that cannot be sure of hitting its element
/// does nothing and fails.
///
/// It calls [`Permit::clear`] just before it sends anything, and [`Permit::ask_for_part`] for each click or key that
/// goes to another element than the permit's own.
#[async_trait]
pub trait Acting: Send + Sync {
    async fn click(&self, click: Permit<'_, Click>) -> Result<()>;
    async fn hover(&self, hover: Permit<'_, Hover>) -> Result<()>;
    /// Returns what the field then holds, unless it is a secret.
    async fn fill(&self, fill: Permit<'_, Fill>) -> Result<Option<String>>;
    /// Returns the options that are then chosen.
    async fn select(&self, choose: Permit<'_, Choose>) -> Result<Vec<Chosen>>;
    async fn check(&self, check: Permit<'_, Check>) -> Result<()>;
    async fn press(&self, press: Permit<'_, Press>) -> Result<()>;
    /// Returns what the field that got the last key then holds, unless it is a secret.
    async fn type_text(&self, typing: Permit<'_, Type>) -> Result<Option<String>>;
    async fn scroll(&self, scroll: Permit<'_, Scroll>) -> Result<Scrolled>;
    async fn drag(&self, drag: Permit<'_, Drag>) -> Result<()>;
    async fn upload(&self, upload: Permit<'_, Upload>) -> Result<()>;
    async fn answer_dialog(&self, answer: Permit<'_, AnswerDialog>) -> Result<()>;
    async fn evaluate(&self, evaluate: Permit<'_, Evaluate>) -> Result<Value>;
}

/// Reads a page as text and as tables.
#[async_trait]
pub trait Reading: Send + Sync {
    /// The page with its refs; only the lines that hold `find`, if that is given.
    async fn snapshot(&self, scope: Scope<'_>, find: Option<&str>, budget: &Budget) -> Result<Chunk>;
    async fn text(&self, scope: Scope<'_>, budget: &Budget) -> Result<Chunk>;

    /// Finds the main table or list in `scope` that fits `query`, as it is now.
    async fn table(&self, scope: Scope<'_>, query: &TableQuery) -> Result<Table>;
    /// The next rows of `table`, from its first; `None` after its last. With `probe`, scrolls to see whether more load.
    async fn rows(&self, table: &Table, probe: bool, progress: &Progress) -> Result<Option<Rows>>;

    /// The next control to click so that no row of `table` stays folded away. `is_first` begins a page.
    async fn folded(&self, _table: &Table, _is_first: bool) -> Result<Option<Element>> {
        Ok(None)
    }
    /// The number of rows that an element states, in words that the driver knows or right after itself.
    async fn stated_count(&self, _element: &Element) -> Result<Option<u64>> {
        Ok(None)
    }
    async fn pending(&self) -> Pending {
        Pending::Nothing
    }
    /// The sign that a request has failed which may have been the query of the table last found.
    fn failed_query(&self) -> Option<Sign> {
        None
    }
}

/// Shows a page, to a caller or to a person.
#[async_trait]
pub trait Viewing: Send + Sync {
    async fn screenshot(&self, element: Option<&Element>, options: &Screenshot) -> Result<Picture>;
    async fn pdf(&self) -> Result<Vec<u8>>;

    /// A JPEG of the viewport as a person would see it, with `outlined` marked.
    async fn frame(&self, outlined: Option<&Element>) -> Result<Vec<u8>>;
    /// The options of a native drop-down that is open. It shows in a frame, but takes no mouse input from outside.
    async fn open_list(&self) -> Vec<String>;
    async fn offstage(&self) -> Offstage {
        Offstage::default()
    }
    /// What the modal dialogs that the page draws itself say.
    async fn modals(&self) -> Vec<String> {
        Vec::new()
    }
    /// Begins to watch what a person does, in the live view or in a real window; or ends that.
    async fn watch_person(&self, watches: bool) -> Result<()> {
        if watches {
            Err(ErrorCode::InvalidParams.because("this node's driver cannot record a person"))
        } else {
            Ok(())
        }
    }
    /// Takes in frames and listeners that have come since. It does nothing unless a person is being watched.
    async fn keep_watching(&self) {}
    /// What has been seen of them since the last call.
    fn take_seen(&self) -> Vec<Seen> {
        Vec::new()
    }
    /// Passes on a person's input as it is.
    async fn relay(&self, relay: Permit<'_, Relay>) -> Result<()>;
}

/// Cookies and web storage, in a form that only this driver reads.
#[async_trait]
pub trait Logins: Send + Sync {
    async fn export_login(&self) -> Result<Value>;
    async fn import_login(&self, login: &Value) -> Result<()>;
}

#[async_trait]
pub trait Process: Send + Sync {
    /// False once the browser's process has ended.
    fn is_alive(&self) -> bool;
    /// The memory of all the browser's processes in bytes, where the system tells.
    fn memory(&self) -> Option<u64> {
        None
    }
    /// Ends the browser at once, whatever it is doing.
    async fn close(&self);
}
