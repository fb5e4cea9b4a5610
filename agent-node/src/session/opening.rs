//! Starts a session, starts its browser again, and keeps its login.

use super::record::Resume;
use super::rig::{Link, Rig};
use super::{Desk, Fate, Session, SessionRecord, Setup};
use crate::policy::{Caller, egress::Egress, hosts::HostList};
use crate::store::profiles::Profile;
use crate::{clock, node::Node};
use agent_spi::driver::{Browser, Progress};
use agent_spi::{ErrorCode, Result};
use serde_json::Value;
use std::sync::{Arc, atomic::Ordering::Relaxed};
use std::time::{Duration, Instant};
use tokio::sync::{Semaphore, watch};

const LOGIN_LIMIT: Duration = Duration::from_secs(5);
const REOPEN_LIMIT: Duration = Duration::from_secs(30);

impl Session {
    pub fn new(node: &Node, id: String, owner: Caller, setup: Setup) -> Result<Self> {
        let narrowed = setup.allow_domains.as_ref().map(HostList::parse).transpose();
        let narrowed = narrowed.map_err(|why| ErrorCode::InvalidParams.because(format!("allowDomains: {why}")))?;
        let egress = Arc::new(Egress::new(node.policy.clone(), owner.clone(), narrowed, setup.single_page));
        Ok(Self {
            id,
            owner,
            setup,
            opened_at: clock::now(),
            link: Arc::new(Link { egress, refs: 0.into() }),
            rig: Default::default(),
            desk: Default::default(),
            queue: Semaphore::new(node.policy.rules().limits.max_queued_ops + 1),
            answers: Semaphore::new(8),
            stopped: watch::Sender::new(None),
            state: Default::default(),
        })
    }

    pub(super) fn record(&self, fate: Fate) -> SessionRecord {
        let page = self.state.lock().page.clone();
        SessionRecord {
            session_id: self.id.clone(),
            owner: self.owner.clone(),
            setup: self.setup.clone(),
            fate,
            opened_at: self.opened_at,
            changed_at: clock::now(),
            url: self.egress().struck(page.url),
            title: self.egress().struck(page.title),
            refs: self.link.refs.load(Relaxed),
            resume: None,
        }
    }

    /// The record from which a restarted node reopens the session.
    pub(super) fn resumable_record(&self, node: &Node) -> Result<SessionRecord> {
        let resume = {
            let state = self.state.lock();
            Resume {
                url: state.page.url.clone(),
                login: state.login.clone(),
                typed: self.egress().typed.lock().values(),
            }
        };
        Ok(SessionRecord { resume: Some(node.store.key.seal(&resume)?), ..self.record(Fate::Open) })
    }

    /// Gives the session a place on the node, if there is one and its profile is free.
    pub fn enlist(self, node: &Node) -> Result<Arc<Self>> {
        let _ledger = node.sessions.ledger.lock();
        let most = node.policy.rules().limits.max_sessions;
        if let Some(user) = self.setup.profile.as_ref().and_then(|profile| node.sessions.user_of(profile)) {
            return Err(ErrorCode::ProfileBusy.because(format!("session {user} is using that profile; close it first")));
        }
        if node.sessions.count() >= most {
            let message = format!("the node has its {most} sessions ([limits] max_sessions); close one, or try later");
            return Err(ErrorCode::QuotaExceeded.because(message).retry_after(Duration::from_secs(5)));
        }
        node.store.put(&self.record(Fate::Open))?;
        let session = Arc::new(self);
        node.sessions.live.lock().insert(session.id.clone(), session.clone());
        node.changed();
        Ok(session)
    }

    /// Starts a browser, in place of any that has died, with the last login that is known.
    pub async fn start_browser(&self, node: &Node, desk: &mut Desk) -> Result<Arc<dyn Browser>> {
        let dead = self.rig.lock().take();
        if let Some(dead) = dead {
            dead.dismantle().await;
            desk.warnings.push(
                "the browser had died and was started again, with the login of the last gate or of the profile".into(),
            );
        }
        desk.files.clear();
        let kept =
            self.setup.profile.as_ref().map(|name| node.store.get::<Profile>(&name.key())).transpose()?.flatten();
        let taken = self.state.lock().login.clone();
        let login =
            taken.map(Ok).or_else(|| kept.map(|profile| node.store.key.unseal::<Value>(&profile.login))).transpose()?;
        let rig = Rig::for_session(node, &self.setup, &self.link).await?;
        if let Some(login) = login {
            rig.browser.import_login(&login).await?;
        }
        let mut slot = self.rig.lock();
        // Whoever stopped the session has already looked for a browser to kill.
        let stopped = self.stopped.borrow().clone();
        stopped.map_or_else(|| Ok(slot.insert(rig).browser.clone()), Err)
    }

    /// Starts a browser at the page of the pending gate.
    pub(super) async fn reopen(&self, node: &Node, desk: &mut Desk) {
        let url = self.state.lock().page.url.clone();
        let reopening = async {
            let browser = self.start_browser(node, desk).await?;
            browser.navigate(&url, &Progress::until(Instant::now() + REOPEN_LIMIT)).await
        };
        let reopened = tokio::select! {
            biased;
            why = self.stop() => Err(why),
            reopened = tokio::time::timeout(REOPEN_LIMIT * 2, reopening) => reopened.unwrap_or_else(|late| Err(agent_spi::Error::internal(late))),
        };
        desk.warnings.push(match reopened {
            Ok(_) => "the session was reopened at its page with its cookies; what was typed there is gone, and refs are stale".into(),
            Err(error) => {
                tracing::warn!(session = self.id, code = %error.code, "a session could not be reopened");
                format!("the session could not be reopened at its page: {}", error.message)
            }
        });
    }

    /// Takes the login out of the browser. A page that does not answer must not keep a gate from opening.
    pub(super) async fn take_login(&self) -> Result<Value> {
        let late = || ErrorCode::Timeout.because("the browser did not hand over the login in time");
        let login = tokio::time::timeout(LOGIN_LIMIT, self.browser()?.export_login()).await.map_err(|_| late())??;
        self.state.lock().login = Some(login.clone());
        Ok(login)
    }

    /// Keeps the login in the session's profile. Returns a warning if that failed.
    pub async fn save_profile(&self, node: &Node) -> Option<String> {
        let id = self.setup.profile.clone()?;
        let saving = async {
            let login = node.store.key.seal(&self.take_login().await?)?;
            let _ledger = node.sessions.ledger.lock();
            // A veto may have come meanwhile.
            if node.store.get::<SessionRecord>(&self.id)?.is_some_and(|record| record.fate == Fate::Open) {
                node.store.put(&Profile { id: id.clone(), saved_at: clock::now(), login })?;
                node.sessions.profiles.lock().insert(id);
            }
            Result::<()>::Ok(())
        };
        saving.await.err().map(|error| format!("the profile was not saved: {}", error.message))
    }
}
