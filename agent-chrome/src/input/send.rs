//! The one way to the page. Only this file names the commands that click, type, give files, navigate, answer a dialog
//! or run a caller's script, and each of its functions takes a [`Clearance`], which only a permit gives.
//!
//! [`Input::load_blank`] needs none, since it can load nothing that comes from the network. Outside this file, the driver
//! accepts an alert, which has no other answer, and writes a copy of a printed page into a tab of its own.

use super::keys::{KeyEvent, chord, keys_of};
use super::pointer::{ButtonUse, MouseEvent};
use crate::cdp::connection::Connection;
use crate::cdp::os;
use crate::engine::remote::Evaluated;
use crate::state::model::STORAGE_PATH;
use crate::state::tab::BLANK_URL;
use crate::state::tracker::Tracker;
use agent_spi::browser::Clearance;
use agent_spi::ops::Button;
use agent_spi::{Error, ErrorCode, Result};
use chromiumoxide::Command;
use chromiumoxide::cdp::browser_protocol::input::{
    DispatchKeyEventParams, DispatchKeyEventType, DispatchMouseEventParams, DispatchMouseEventType, InsertTextParams,
    MouseButton,
};
use chromiumoxide::cdp::browser_protocol::{dom, page};
use chromiumoxide::cdp::js_protocol::runtime;
use futures_util::future::try_join_all;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use std::path::PathBuf;
use url::Url;

/// Longer than any number that a mask takes.
const MAX_KEYED_DIGITS: usize = 34;

/// The browser's answer once a navigation has committed or failed.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Navigated {
    pub error_text: Option<String>,
}

/// A page that the driver loads for itself.
pub enum BlankPage<'a> {
    /// One that belongs to no site.
    Neutral,
    /// One that belongs to this origin, and so can reach its storage.
    At(&'a str),
}

/// A file field, in one of the two ways that DevTools names it.
pub enum FileField {
    Object(runtime::RemoteObjectId),
    Node(i64),
}

#[derive(Clone)]
pub struct Input {
    connection: Connection,
    tracker: Tracker,
}

impl Input {
    pub fn new(connection: &Connection, tracker: &Tracker) -> Self {
        Self { connection: connection.clone(), tracker: tracker.clone() }
    }

    pub async fn mouse(&self, _: &Clearance<'_>, events: &[MouseEvent]) -> Result<()> {
        let commands = events.iter().map(mouse_command).collect();
        self.deliver(&self.tracker.usable_session()?, commands).await
    }

    /// As [`Self::mouse`], without waiting for the page to take the event.
    pub fn post_mouse(&self, _: &Clearance<'_>, event: MouseEvent) -> Result<()> {
        self.connection.post(&self.tracker.usable_session()?, mouse_command(&event));
        Ok(())
    }

    pub async fn keys(&self, _: &Clearance<'_>, events: &[KeyEvent]) -> Result<()> {
        let commands = events.iter().map(key_command).collect();
        self.deliver(&self.tracker.usable_session()?, commands).await
    }

    /// Replaces the selection by `text`, as an input method would.
    pub async fn text(&self, clearance: &Clearance<'_>, text: &str) -> Result<()> {
        if text.is_empty() {
            return self.keys(clearance, &chord("Delete")?).await;
        }
        self.deliver(&self.tracker.usable_session()?, vec![InsertTextParams::new(text)]).await
    }

    /// As [`Self::text`], with real keys where pages listen for them: masks take each digit from its key.
    pub async fn text_with_keys(&self, clearance: &Clearance<'_>, text: &str) -> Result<()> {
        let is_number = text.chars().all(|character| character.is_ascii_digit() || " +-().,/".contains(character));
        if !is_number || !(1..=MAX_KEYED_DIGITS).contains(&text.len()) {
            return self.text_and_last_key(clearance, text).await;
        }
        self.keys(clearance, &keys_of(text)?.concat()).await
    }

    /// As [`Self::text`], with the last character as a real key, for pages that read a field when a key comes up.
    pub async fn text_and_last_key(&self, clearance: &Clearance<'_>, text: &str) -> Result<()> {
        let Some((at, _)) =
            text.char_indices().last().filter(|(_, last)| last.is_alphanumeric() && last.len_utf16() == 1)
        else {
            return self.text(clearance, text).await;
        };
        let (start, last) = text.split_at(at);
        if !start.is_empty() {
            // The key waits for the text, so that a dialog which the text raises stops it.
            self.text(clearance, start).await?;
        }
        self.keys(clearance, &keys_of(last)?.concat()).await
    }

    pub async fn files(&self, _: &Clearance<'_>, session: &str, field: FileField, files: &[PathBuf]) -> Result<()> {
        let paths = files.iter().map(|file| os::path_for_browser(file)).collect();
        let mut command = dom::SetFileInputFilesParams::new(paths);
        match field {
            FileField::Object(object) => command.object_id = Some(object),
            FileField::Node(node) => command.backend_node_id = Some(dom::BackendNodeId::new(node)),
        }
        self.deliver(session, vec![command]).await
    }

    pub async fn navigate(&self, _: &Clearance<'_>, session: &str, url: &str) -> Result<Navigated> {
        self.ask(session, page::NavigateParams::new(url)).await
    }

    pub async fn reload(&self, _: &Clearance<'_>, session: &str) -> Result<()> {
        self.ask::<IgnoredAny>(session, page::ReloadParams::default()).await?;
        Ok(())
    }

    pub async fn go_to_history_entry(&self, _: &Clearance<'_>, session: &str, entry: i64) -> Result<()> {
        self.ask::<IgnoredAny>(session, page::NavigateToHistoryEntryParams::new(entry)).await?;
        Ok(())
    }

    /// Loads an empty page. It needs no clearance: during a visit, the driver itself answers the request.
    pub async fn load_blank(&self, session: &str, blank: BlankPage<'_>) -> Result<Navigated> {
        if !self.tracker.lock().visiting {
            return Err(Error::internal("a blank page was asked for outside a visit"));
        }
        let url = match blank {
            BlankPage::Neutral => BLANK_URL.to_owned(),
            BlankPage::At(origin) => storage_url(origin)?,
        };
        self.ask(session, page::NavigateParams::new(url)).await
    }

    pub async fn answer_dialog(&self, _: &Clearance<'_>, session: &str, accept: bool, text: String) -> Result<()> {
        self.connection.send(session, page::HandleJavaScriptDialogParams { accept, prompt_text: Some(text) }).await?;
        Ok(())
    }

    /// Runs a caller's script. If its value is a function, that is called; if a promise, that is awaited.
    pub async fn evaluate(&self, _: &Clearance<'_>, session: &str, script: &str) -> Result<Evaluated> {
        let mut evaluate = runtime::EvaluateParams::new(script);
        evaluate.repl_mode = Some(true);
        evaluate.await_promise = Some(true);
        let evaluated: Evaluated = self.ask(session, evaluate).await?;
        if evaluated.exception_details.is_some() || evaluated.result.object_id.is_none() {
            return Ok(evaluated);
        }
        let mut fetch_value =
            runtime::CallFunctionOnParams::new("function () { return typeof this === 'function' ? this() : this }");
        fetch_value.object_id = evaluated.result.object_id;
        fetch_value.await_promise = Some(true);
        fetch_value.return_by_value = Some(true);
        self.ask(session, fetch_value).await
    }

    async fn ask<T: DeserializeOwned>(&self, session: &str, command: impl Command) -> Result<T> {
        self.tracker.unless_dialog(self.connection.ask(session, command)).await
    }

    /// Sends events together: awaiting each would cost a frame. A dialog or a new page that they bring is no failure.
    async fn deliver<C: Command>(&self, session: &str, commands: Vec<C>) -> Result<()> {
        let sent: Vec<_> = commands.into_iter().map(|command| self.connection.send(session, command)).collect();
        match self.tracker.unless_dialog(try_join_all(sent)).await {
            Err(error) if !matches!(error.code, ErrorCode::DialogOpen | ErrorCode::StaleRef) => Err(error),
            _ => Ok(()),
        }
    }
}

/// Only the scheme, host and port of `origin` are used, so that a stored login cannot name a page of the site.
fn storage_url(origin: &str) -> Result<String> {
    match Url::parse(origin) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url.origin().ascii_serialization() + STORAGE_PATH),
        _ => Err(Error::internal(format!("{origin:.200?} is no origin of a web site"))),
    }
}

fn mouse_command(event: &MouseEvent) -> DispatchMouseEventParams {
    match *event {
        MouseEvent::Move { at, held } => DispatchMouseEventParams {
            button: Some(if held { MouseButton::Left } else { MouseButton::None }),
            buttons: Some(held.into()),
            ..DispatchMouseEventParams::new(DispatchMouseEventType::MouseMoved, at.x, at.y)
        },
        MouseEvent::Press(used) => button_command(DispatchMouseEventType::MousePressed, used),
        MouseEvent::Release(used) => button_command(DispatchMouseEventType::MouseReleased, used),
        MouseEvent::Wheel { at, dx, dy } => DispatchMouseEventParams {
            delta_x: Some(dx),
            delta_y: Some(dy),
            ..DispatchMouseEventParams::new(DispatchMouseEventType::MouseWheel, at.x, at.y)
        },
    }
}

fn button_command(kind: DispatchMouseEventType, used: ButtonUse) -> DispatchMouseEventParams {
    let (button, bit) = match used.button {
        Button::Right => (MouseButton::Right, 2),
        Button::Middle => (MouseButton::Middle, 4),
        _ => (MouseButton::Left, 1),
    };
    let held_afterwards = if kind == DispatchMouseEventType::MousePressed { bit } else { 0 };
    DispatchMouseEventParams {
        button: Some(button),
        buttons: Some(held_afterwards),
        click_count: Some(used.count.into()),
        modifiers: Some(used.modifiers.into()),
        ..DispatchMouseEventParams::new(kind, used.at.x, used.at.y)
    }
}

fn key_command(event: &KeyEvent) -> DispatchKeyEventParams {
    let kind = match (event.down, &event.text) {
        (true, Some(_)) => DispatchKeyEventType::KeyDown,
        (true, None) => DispatchKeyEventType::RawKeyDown,
        (false, _) => DispatchKeyEventType::KeyUp,
    };
    DispatchKeyEventParams {
        key: Some(event.key.clone()),
        code: event.definition.map(|definition| definition.code.into()),
        windows_virtual_key_code: event.definition.map(|definition| definition.key_code),
        modifiers: Some(event.modifiers.into()),
        text: event.text.clone(),
        ..DispatchKeyEventParams::new(kind)
    }
}

#[cfg(test)]
mod tests {
    use super::storage_url;

    #[test]
    fn a_stored_origin_can_name_only_the_storage_page() {
        for origin in ["https://a.test:8443", "https://a.test:8443/wipe#", "https://user@a.test:8443/wipe?x="] {
            assert_eq!(storage_url(origin).unwrap(), "https://a.test:8443/.agent-node-storage");
        }
        for origin in ["file:///etc", "javascript:alert(1)//", ""] {
            assert!(storage_url(origin).is_err());
        }
    }
}
