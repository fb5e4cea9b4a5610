//! The sessions that are open.

use super::{Session, SessionRecord, rig::Spare};
use crate::gate::Gate;
use crate::node::Node;
use crate::policy::Permit;
use crate::store::profiles::ProfileName;
use agent_spi::{Error, ErrorCode, Result};
use parking_lot::Mutex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Default)]
pub struct Sessions {
    pub(super) live: Mutex<BTreeMap<String, Arc<Session>>>,
    /// Held while a gate's or a session's record is read, changed and written.
    pub(super) ledger: Mutex<()>,
    pub(super) spare: Spare,
    /// The profiles in the store.
    pub profiles: Mutex<BTreeSet<ProfileName>>,
    /// Pieces of an upload are appended in the order in which they came.
    pub uploads: tokio::sync::Mutex<()>,
}

impl Sessions {
    pub fn count(&self) -> usize {
        self.live.lock().len()
    }

    pub fn all(&self) -> Vec<Arc<Session>> {
        self.live.lock().values().cloned().collect()
    }

    pub fn get(&self, session_id: &str) -> Option<Arc<Session>> {
        self.live.lock().get(session_id).cloned()
    }

    pub fn pending_gates(&self) -> Vec<Gate> {
        self.all().iter().filter_map(|session| session.state.lock().gate.clone()).collect()
    }

    /// The profiles that are kept or in use here, as the roster names them.
    pub fn profile_tags(&self) -> Vec<String> {
        let mut names = self.profiles.lock().clone();
        names.extend(self.all().iter().filter_map(|session| session.setup.profile.clone()));
        names.iter().map(ProfileName::tag).collect()
    }

    pub fn user_of(&self, profile: &ProfileName) -> Option<String> {
        self.all()
            .iter()
            .find(|session| session.setup.profile.as_ref() == Some(profile))
            .map(|session| session.id.clone())
    }
}

/// Another caller's session looks the same as none.
fn not_found(session_id: &str) -> Error {
    ErrorCode::NotFound
        .because(format!("there is no session {session_id:.120}; open makes one, and sessions lists them"))
}

impl Node {
    /// The open session that the permit's holder may use, or why it takes no ops.
    pub fn session(&self, permit: &Permit, session_id: &str) -> Result<Arc<Session>> {
        if let Some(session) = self.sessions.get(session_id).filter(|session| permit.caller().uses(&session.owner.id)) {
            return Ok(session);
        }
        let record =
            self.store.get::<SessionRecord>(session_id)?.filter(|record| permit.caller().uses(&record.owner.id));
        Err(record.map_or_else(|| not_found(session_id), |record| record.fate.error()))
    }

    /// The record of a session that the permit's holder may stop.
    pub fn overseen_session(&self, permit: &Permit, session_id: &str) -> Result<SessionRecord> {
        let record = self.store.get::<SessionRecord>(session_id)?;
        record.filter(|record| permit.caller().oversees(&record.owner.id)).ok_or_else(|| not_found(session_id))
    }
}
