//! Keeps a session's login from one session to the next.

use super::live::Session;
use super::registry::Sessions;
use crate::policy::Caller;
use crate::store::{Filter, Need, ProfileName, ProfileRecord};
use agent_spi::results::ProfileEntry;
use agent_spi::{ErrorCode, Result};
use parking_lot::Mutex;
use serde_json::Value;
use std::{collections::BTreeSet, sync::Arc};

pub struct Profiles {
    sessions: Arc<Sessions>,
    /// The profiles in the store.
    kept: Mutex<BTreeSet<ProfileName>>,
}

impl Profiles {
    pub fn load(sessions: Arc<Sessions>) -> Result<Self> {
        let mut kept = BTreeSet::new();
        for profile in sessions.store().list::<ProfileRecord>(Filter::default()) {
            kept.insert(profile?.id);
        }
        Ok(Self { sessions, kept: Mutex::new(kept) })
    }

    /// The profiles that are kept or in use here, as the roster names them.
    pub(super) fn tags(&self) -> Vec<String> {
        let mut names = self.kept.lock().clone();
        names.extend(self.sessions.all().iter().filter_map(|session| session.setup().profile.clone()));
        names.iter().map(ProfileName::tag).collect()
    }

    pub fn list(&self, caller: &Caller) -> Result<Vec<ProfileEntry>> {
        let mut entries = Vec::new();
        for kept in self.sessions.store().list(Filter { owner: caller.used_owner(), ..Filter::default() }) {
            let ProfileRecord { id, saved_at, .. } = kept?;
            let user = self.sessions.user_of(&id);
            entries.push(ProfileEntry::default().profile(id.name).owner(id.owner).saved_at(saved_at).session_id(user));
        }
        entries.sort_by(|one, other| (&one.owner, &one.profile).cmp(&(&other.owner, &other.profile)));
        Ok(entries)
    }

    /// The login that a session's next browser starts with: the last one taken from it, or else its profile's.
    pub(super) fn login_for(&self, session: &Session) -> Result<Option<Value>> {
        if let Some(login) = session.last_login() {
            return Ok(Some(login));
        }
        let Some(name) = &session.setup().profile else { return Ok(None) };
        let store = self.sessions.store();
        let Some(kept) = store.get::<ProfileRecord>(&name.key())? else { return Ok(None) };
        store.key().unseal(&kept.login).map(Some)
    }

    /// Keeps the session's login in its profile, if it has one. Returns a warning if that failed.
    pub async fn save(&self, session: &Session) -> Option<String> {
        let name = session.setup().profile.clone()?;
        let error = self.save_as(session, name).await.err()?;
        Some(format!("the profile was not saved: {}", error.message))
    }

    async fn save_as(&self, session: &Session, name: ProfileName) -> Result<()> {
        let store = self.sessions.store();
        let login = store.key().seal(&session.take_login().await?)?;
        let _records = self.sessions.lock_records();
        // A veto may have come meanwhile.
        if !session.is_halted() {
            store.put(&ProfileRecord { id: name.clone(), saved_at: self.sessions.now(), login }, Need::Decision)?;
            self.kept.lock().insert(name);
        }
        Ok(())
    }

    pub fn forget(&self, caller: &Caller, profile: &ProfileName) -> Result<()> {
        if !caller.uses(&profile.owner) || !self.kept.lock().contains(profile) {
            let message = format!("there is no profile {:.130?}; the profiles op lists them", profile.name);
            return Err(ErrorCode::NotFound.because(message));
        }
        if let Some(user) = self.sessions.user_of(profile) {
            let message = format!("session {user} is using that profile, and would save it again; close it first");
            return Err(ErrorCode::ProfileBusy.because(message));
        }
        self.sessions.store().remove::<ProfileRecord>(&profile.key(), Need::Decision)?;
        self.kept.lock().remove(profile);
        self.sessions.changes().announce();
        Ok(())
    }
}
