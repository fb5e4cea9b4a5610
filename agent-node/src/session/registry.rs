//! The sessions that are open, and the records of those that were.

use super::live::Session;
use super::record::{SessionRecord, Setup, Status};
use crate::gate::GateRecord;
use crate::policy::{Admission, Caller, Policy};
use crate::store::{Filter, Need, Passes, ProfileName, Store};
use crate::{blocking, clock::Clock, signals::Changes};
use agent_spi::results::{SessionEntry, SessionState};
use agent_spi::{Error, ErrorCode, Result};
use parking_lot::{Mutex, MutexGuard};
use std::{collections::BTreeMap, sync::Arc, time::Duration};

pub struct Sessions {
    store: Store,
    passes: Passes,
    policy: Arc<Policy>,
    clock: Clock,
    changes: Changes,
    open: Mutex<BTreeMap<String, Arc<Session>>>,
    records: Mutex<()>,
}

/// Another caller's session looks the same as none.
fn not_found(session_id: &str) -> Error {
    ErrorCode::NotFound
        .because(format!("there is no session {session_id:.120}; open makes one, and sessions lists them"))
}

impl Sessions {
    pub fn new(store: Store, policy: Arc<Policy>, clock: Clock, changes: Changes) -> Result<Self> {
        let passes = Passes::open(store.dir())?;
        Ok(Self { store, passes, policy, clock, changes, open: Mutex::default(), records: Mutex::default() })
    }

    pub(super) fn passes(&self) -> &Passes {
        &self.passes
    }

    pub(super) fn store(&self) -> &Store {
        &self.store
    }

    pub(super) fn policy(&self) -> &Arc<Policy> {
        &self.policy
    }

    pub(super) fn now(&self) -> u64 {
        self.clock.now()
    }

    pub(super) fn changes(&self) -> &Changes {
        &self.changes
    }

    /// Held while a gate's or a session's record is read, changed and written.
    pub(super) fn lock_records(&self) -> MutexGuard<'_, ()> {
        blocking::lock(&self.records)
    }

    pub fn count(&self) -> usize {
        self.open.lock().len()
    }

    pub fn all(&self) -> Vec<Arc<Session>> {
        self.open.lock().values().cloned().collect()
    }

    pub fn get(&self, session_id: &str) -> Option<Arc<Session>> {
        self.open.lock().get(session_id).cloned()
    }

    pub fn record(&self, session_id: &str) -> Result<Option<SessionRecord>> {
        self.store.get(session_id)
    }

    pub fn pending_gates(&self) -> Vec<GateRecord> {
        self.all().iter().filter_map(|session| session.gate()).collect()
    }

    /// The open session that waits at a gate.
    pub fn at_gate(&self, confirm_id: &str) -> Option<Arc<Session>> {
        self.all().into_iter().find(|session| session.gate_id().as_deref() == Some(confirm_id))
    }

    /// The session that is using a profile.
    pub(super) fn user_of(&self, profile: &ProfileName) -> Option<String> {
        let uses_it = |session: &Arc<Session>| session.setup().profile.as_ref() == Some(profile);
        self.all().into_iter().find(uses_it).map(|session| session.id().to_owned())
    }

    /// The open session that an admitted caller may use, or why it takes no ops.
    pub fn usable(&self, admission: &Admission, session_id: &str) -> Result<Arc<Session>> {
        let caller = admission.caller();
        if let Some(session) = self.get(session_id).filter(|session| caller.uses(&session.owner().id)) {
            return Ok(session);
        }
        match self.record(session_id)? {
            Some(record) if caller.uses(&record.owner.id) => Err(record.status.error()),
            _ => Err(not_found(session_id)),
        }
    }

    /// Fails unless an admitted caller may stop this session, and nobody has closed it.
    pub fn check_stoppable(&self, admission: &Admission, session_id: &str) -> Result<()> {
        // An open session is known without the store, which a veto must not wait for.
        if self.get(session_id).is_some_and(|session| admission.caller().oversees(&session.owner().id)) {
            return Ok(());
        }
        let record = self.record(session_id)?.filter(|record| admission.caller().oversees(&record.owner.id));
        match record.ok_or_else(|| not_found(session_id))?.status {
            closed @ Status::Closed => Err(closed.error()),
            _ => Ok(()),
        }
    }

    /// A session that has no place on the node yet.
    pub fn prepare(&self, owner: Caller, setup: Setup) -> Result<Session> {
        Session::new(self.policy.clone(), self.store.node_id().mint(), owner, setup, self.now())
    }

    /// Gives a session a place on the node, if there is one and its profile is free.
    pub fn add(&self, session: Session) -> Result<Arc<Session>> {
        let _records = self.lock_records();
        if let Some(user) = session.setup().profile.as_ref().and_then(|profile| self.user_of(profile)) {
            return Err(ErrorCode::ProfileBusy.because(format!("session {user} is using that profile; close it first")));
        }
        let most = self.policy.rules().limits.max_sessions;
        if self.count() >= most {
            let message = format!("the node has its {most} sessions ([limits] max_sessions); close one, or try later");
            return Err(ErrorCode::QuotaExceeded.because(message).retry_after(Duration::from_secs(5)));
        }
        self.store.put(&session.record(self.now()), Need::Work)?;
        Ok(self.insert(session))
    }

    pub(super) fn insert(&self, session: Session) -> Arc<Session> {
        let session = Arc::new(session);
        self.open.lock().insert(session.id().to_owned(), session.clone());
        self.changes.announce();
        session
    }

    pub(super) fn remove(&self, session_id: &str) {
        self.open.lock().remove(session_id);
    }

    /// The record from which a restarted node reopens a session.
    pub(super) fn resumable_record(&self, session: &Session) -> Result<SessionRecord> {
        let resume = self.store.key().seal(&session.resume())?;
        Ok(SessionRecord { resume: Some(resume), ..session.record(self.now()) })
    }

    /// A person's comment on a session, fit to be stored.
    pub fn redacted_comment(&self, session_id: &str, mut comment: String) -> String {
        match self.get(session_id) {
            Some(session) => comment = session.egress().redacted(comment),
            None => self.policy.rules().redactor.text(&mut comment),
        }
        format!("{comment:.1000}")
    }

    /// The open and frozen sessions that `caller` oversees, the newest first.
    pub fn list(&self, caller: &Caller) -> impl Iterator<Item = Result<SessionEntry>> + use<'_> {
        let listed =
            Filter { owner: caller.overseen_owner(), state: Some(SessionRecord::LISTED.into()), ..Filter::default() };
        self.store.list(listed).map(|record| Ok(self.entry(record?)))
    }

    fn entry(&self, stored: SessionRecord) -> SessionEntry {
        let frozen = stored.status.is_frozen();
        let session = self.get(&stored.session_id);
        let gate_id = session.as_ref().and_then(|session| session.gate_id());
        let record = session.map_or(stored, |session| session.record(self.now()));
        let state = match gate_id {
            _ if frozen => SessionState::Frozen,
            Some(_) => SessionState::Waiting,
            None => SessionState::Open,
        };
        SessionEntry::default()
            .session_id(record.session_id)
            .state(state)
            .frozen(frozen)
            .owner(record.owner.id)
            .opened_at(record.opened_at)
            .url(record.url)
            .title(record.title)
            .profile(record.setup.profile.map(|profile| profile.name))
            .confirm_id(gate_id)
    }
}
