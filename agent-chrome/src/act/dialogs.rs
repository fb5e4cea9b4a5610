//! Answers a dialog.

use crate::input::send::Input;
use crate::state::frame::{Frame, Stage};
use crate::state::tab::LoginPrompt;
use crate::state::tracker::Tracker;
use crate::tracking::person::note_answer;
use crate::wait::settling::Settling;
use agent_spi::browser::gesture::AnswerDialog;
use agent_spi::browser::{Clearance, Permit};
use agent_spi::driver::{Dialog, Host};
use agent_spi::{ErrorCode, Result};
use std::sync::Arc;

#[derive(Clone)]
pub struct Dialogs {
    tracker: Tracker,
    input: Input,
    settling: Settling,
    host: Arc<dyn Host>,
}

impl Dialogs {
    pub fn new(tracker: &Tracker, input: &Input, settling: &Settling, host: &Arc<dyn Host>) -> Self {
        Self { tracker: tracker.clone(), input: input.clone(), settling: settling.clone(), host: host.clone() }
    }

    pub async fn answer(&self, answer: &Permit<'_, AnswerDialog>) -> Result<()> {
        let clearance = answer.clear().await?;
        self.tracker.begin_input(answer.progress());
        self.close(&clearance, answer.accept, answer.value.clone()).await?;
        self.settling.settle(answer.progress()).await;
        self.tracker.check_survived()
    }

    /// As [`Self::answer`], without waiting for what follows. A prompt that is given no value keeps its default.
    pub async fn close(&self, clearance: &Clearance<'_>, accept: bool, value: Option<String>) -> Result<()> {
        let session = self.tracker.lock().active_tab()?.session.clone();
        if let Some(prompt) = self.login_prompt()? {
            return self.log_in(clearance, &session, prompt, value.filter(|_| accept), accept).await;
        }
        let dialog = self.take_dialog(accept)?;
        let value = value.unwrap_or_else(|| dialog.default_value.clone());
        note_answer(&mut self.tracker.lock(), &dialog, accept, &value);
        self.input.answer_dialog(clearance, &session, accept, value).await
    }

    /// A page's own dialog comes first.
    fn login_prompt(&self) -> Result<Option<LoginPrompt>> {
        let state = self.tracker.lock();
        let tab = state.active_tab()?;
        Ok(tab.login_prompt.clone().filter(|_| tab.dialog.is_none()))
    }

    /// Keeps the login for the prompt's origin, and loads its page again.
    async fn log_in(
        &self,
        clearance: &Clearance<'_>,
        session: &str,
        prompt: LoginPrompt,
        value: Option<String>,
        accept: bool,
    ) -> Result<()> {
        let login = value.as_deref().and_then(|value| value.split_once(':'));
        if accept && login.is_none() {
            return Err(ErrorCode::InvalidParams.because("a login is answered with USER:PASSWORD as its value"));
        }
        self.tracker.lock().active_tab_mut()?.login_prompt = None;
        let Some((user, password)) = login else { return Ok(()) };
        self.host.password_typed(&prompt.origin, password);
        self.tracker.lock().logins.insert(prompt.origin, (user.into(), password.into()));
        match prompt.reload {
            Some(url) => self.input.navigate(clearance, session, &url).await.map(drop),
            None => {
                self.tracker
                    .lock()
                    .warn("the login is kept, but the form that met the prompt was not sent again".into());
                Ok(())
            }
        }
    }

    fn take_dialog(&self, accept: bool) -> Result<Dialog> {
        let mut state = self.tracker.lock();
        let tab = state.active_tab_mut()?;
        let leaves = accept && tab.asks_before_leaving();
        let dialog = tab.dialog.take();
        let top = tab.id.clone();
        resume_navigation(state.frame_entry(&top), accept, leaves);
        dialog.ok_or_else(|| ErrorCode::NotFound.because("no dialog is open"))
    }
}

/// A navigation that the dialog has held up goes on from now, or ends.
fn resume_navigation(frame: &mut Frame, accept: bool, leaves: bool) {
    let stage = match frame.stage() {
        Some(Stage::Started) if !accept => None,
        None if leaves => Some(Stage::Requested),
        stage => stage,
    };
    frame.set_stage(stage);
}
