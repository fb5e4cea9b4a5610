//! Answers a site's own login prompt, such as Basic: with what is known, or else by turning it into a dialog.

use crate::cdp::connection::{BROWSER, Connection};
use crate::cdp::events::Challenged;
use crate::state::model::State;
use crate::state::tab::LoginPrompt;
use agent_spi::driver::{Dialog, Host};
use chromiumoxide::cdp::browser_protocol::fetch::{
    AuthChallengeResponse, AuthChallengeResponseResponse as Response, ContinueWithAuthParams,
};
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::Arc;

const MAX_REMEMBERED: usize = 32;

pub struct LoginPrompts {
    connection: Connection,
    host: Arc<dyn Host>,
    /// The latest requests that have been given a login. One that asks again has had a wrong one.
    answered: Mutex<VecDeque<String>>,
    /// The origins that have refused their secret. It is not tried again, since that would lock the account.
    refusing: Mutex<Vec<String>>,
}

impl LoginPrompts {
    pub fn new(connection: &Connection, host: &Arc<dyn Host>) -> Self {
        Self {
            connection: connection.clone(),
            host: host.clone(),
            answered: Mutex::default(),
            refusing: Mutex::default(),
        }
    }

    pub fn asked(&self, state: &mut State, challenged: Challenged) {
        let origin = &challenged.auth_challenge.origin;
        let was_refused = self.answered.lock().contains(&challenged.request_id);
        if was_refused && state.logins.remove(origin).is_none() {
            self.refusing.lock().push(origin.clone());
        }
        let secret = || self.host.login_for(origin).filter(|_| !self.refusing.lock().contains(origin));
        let login = state.logins.get(origin).cloned().or_else(secret).filter(|_| !was_refused);
        let mut response = AuthChallengeResponse::new(Response::CancelAuth);
        if let Some((user, password)) = login {
            response = AuthChallengeResponse {
                response: Response::ProvideCredentials,
                username: Some(user),
                password: Some(password),
            };
            let mut answered = self.answered.lock();
            answered.truncate(MAX_REMEMBERED);
            answered.push_front(challenged.request_id.clone());
        } else {
            open_prompt(state, &challenged, was_refused);
        }
        self.connection.post(BROWSER, ContinueWithAuthParams::new(challenged.request_id, response));
    }
}

fn open_prompt(state: &mut State, challenged: &Challenged, was_refused: bool) {
    let Challenged { frame_id, request, auth_challenge: challenge, .. } = challenged;
    let Some(top) = state.ancestors(frame_id).last().map(str::to_owned) else { return };
    let reload = match state.frames.get(&top) {
        Some(page) if top != *frame_id => Some(page.url.clone()).filter(|_| !page.posted),
        _ => Some(request.url.clone()).filter(|_| request.method == "GET"),
    };
    let asks = if was_refused { "has refused the login, and asks again" } else { "asks" };
    let mut dialog = Dialog::default();
    dialog.kind = "login".into();
    dialog.message = format!("{} {asks} for a user name and a password ({:.200})", challenge.origin, challenge.realm);
    if let Some(tab) = state.tabs.iter_mut().find(|tab| tab.id == top) {
        tab.login_prompt = Some(LoginPrompt { dialog, origin: challenge.origin.clone(), reload });
    }
}
