//! A tab.

use crate::cdp::connection::Fault;
use agent_spi::driver::Dialog;
use agent_spi::{ErrorCode, Result};

pub const BLANK_URL: &str = "about:blank";

pub struct Tab {
    pub number: u32,
    /// Also the id of its top frame.
    pub id: String,
    pub session: String,
    pub title: String,
    pub dialog: Option<Dialog>,
    /// Unlike a dialog, it blocks nothing: the tab shows the site's refusal meanwhile.
    pub login_prompt: Option<LoginPrompt>,
    pub crashed: bool,
}

/// A site has asked for a user name and a password, as with Basic.
#[derive(Clone)]
pub struct LoginPrompt {
    pub dialog: Dialog,
    pub origin: String,
    /// The page to load again once it is answered. A form's answer is not asked for twice.
    pub reload: Option<String>,
}

impl Tab {
    /// Fails unless its page can be asked anything.
    pub fn check_usable(&self) -> Result<()> {
        if self.crashed {
            return Err(Fault::TabCrashed.into());
        }
        self.check_no_dialog()
    }

    pub fn check_no_dialog(&self) -> Result<()> {
        let Some(dialog) = &self.dialog else { return Ok(()) };
        Err(ErrorCode::DialogOpen.because(format!(
            "a {} dialog is open: {:.300?}; answer it with the dialog op",
            dialog.kind, dialog.message
        )))
    }

    /// Whether a dialog asks if its page may be left.
    pub fn asks_before_leaving(&self) -> bool {
        self.dialog.as_ref().is_some_and(|dialog| dialog.kind == "beforeunload")
    }
}
