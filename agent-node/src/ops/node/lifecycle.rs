//! `close`, `session.freeze` and `request.cancel`. None waits for the session's turn.

use crate::session::{Endings, Sessions, Status};
use crate::{ops::handles::Handles, request::Request};
use agent_spi::results::{CalledOff, Closed, Frozen};
use agent_spi::{Result, ops};
use std::sync::Arc;

pub struct Lifecycle {
    sessions: Arc<Sessions>,
    endings: Arc<Endings>,
}

impl Lifecycle {
    pub fn new(sessions: Arc<Sessions>, endings: Arc<Endings>) -> Self {
        Self { sessions, endings }
    }

    pub fn is_running(&self, session_id: &str) -> bool {
        self.sessions.get(session_id).is_some_and(|session| !session.is_halted())
    }
}

impl Handles<ops::Close> for Lifecycle {
    async fn handle(&self, request: &Request, op: ops::Close) -> Result<Closed> {
        self.sessions.check_stoppable(request.admission(), &op.session_id)?;
        // A run closes the session that it opened, but must not undo a freeze or shut out a late veto.
        let status = if request.run().is_some() { Status::ended("its run has closed it") } else { Status::Closed };
        let warning = self.endings.close(&op.session_id, status, &request.caller().id).await?;
        Ok(Closed::default().session_id(op.session_id).closed(true).warnings(Vec::from_iter(warning)))
    }
}

impl Handles<ops::SessionFreeze> for Lifecycle {
    async fn handle(&self, request: &Request, op: ops::SessionFreeze) -> Result<Frozen> {
        self.sessions.check_stoppable(request.admission(), &op.session_id)?;
        let by = &request.caller().id;
        let comment = op.comment.map(|comment| self.sessions.redacted_comment(&op.session_id, comment));
        let killing = self.endings.end_now(&op.session_id, Status::Frozen { by: by.clone(), comment }, by)?;
        let _ = killing.await;
        let warning = self.endings.veto_warning(&op.session_id);
        Ok(Frozen::default().session_id(op.session_id).frozen(true).warnings(Vec::from_iter(warning)))
    }
}

impl Handles<ops::RequestCancel> for Lifecycle {
    async fn handle(&self, request: &Request, op: ops::RequestCancel) -> Result<CalledOff> {
        self.sessions.usable(request.admission(), &op.session_id)?.called_off().add(request.caller(), &op.request_id);
        Ok(CalledOff::default().session_id(op.session_id).request_id(op.request_id))
    }
}
