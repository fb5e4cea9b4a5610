//! Tracks dialogs and file choosers.

use crate::cdp::connection::Connection;
use crate::cdp::events::{NewChooser, NewDialog};
use crate::state::model::{Chooser, MAX_NEWS, State};
use agent_spi::driver::Dialog;
use chromiumoxide::cdp::browser_protocol::page;

/// A page decides how long its dialog's texts are, and they go into replies.
const MAX_TEXT_CHARS: usize = 2000;

pub fn opened(state: &mut State, connection: &Connection, session: &str, opened: NewDialog) {
    let message = format!("{:.MAX_TEXT_CHARS$}", opened.message);
    if opened.r#type == "alert" {
        if state.news.alerts.len() < MAX_NEWS {
            state.news.alerts.push(message);
        }
        // An alert has only one answer, so there is nothing for a caller or a rule to decide.
        return connection.post(session, page::HandleJavaScriptDialogParams::new(true));
    }
    let Some(tab) = state.tab_of_session(session) else { return };
    let mut dialog = Dialog::default();
    dialog.kind = opened.r#type;
    dialog.message = message;
    dialog.default_value = format!("{:.MAX_TEXT_CHARS$}", opened.default_prompt);
    tab.dialog = Some(dialog);
    // It may block the other tabs of its site as well.
    let number = tab.number;
    if number != state.active {
        state.activate(number);
        state.warn(format!("tab {number} has opened a dialog, and so has become the active tab"));
    }
}

pub fn closed(state: &mut State, session: &str) {
    if let Some(tab) = state.tab_of_session(session) {
        tab.dialog = None;
    }
}

pub fn chooser_opened(state: &mut State, session: &str, opened: NewChooser) {
    state.chooser = Some(Chooser {
        session: session.into(),
        frame: opened.frame_id,
        node: opened.backend_node_id,
        takes_many: opened.mode == "selectMultiple",
    });
}
