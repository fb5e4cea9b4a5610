//! `open`: makes a session, and gives it a browser. Its first page is then loaded as any page op is run.

use crate::ops::{page::Pages, spec::Kind};
use crate::session::{Browsers, Endings, Lane, Sessions, Setup, Status};
use crate::{policy::Caller, request::Request, signals::Shutdown, store::ProfileName};
use agent_spi::{ErrorCode, Result, ops};
use serde_json::Value;
use std::sync::Arc;

pub struct Opener {
    sessions: Arc<Sessions>,
    browsers: Arc<Browsers>,
    endings: Arc<Endings>,
    pages: Pages,
    shutdown: Shutdown,
}

/// Ends a session whose id the caller will never learn, however its `open` ends.
struct Unclaimed<'a> {
    endings: &'a Endings,
    session_id: Option<String>,
}

impl Drop for Unclaimed<'_> {
    fn drop(&mut self) {
        if let Some(session_id) = &self.session_id
            && let Err(error) = self.endings.end_now(session_id, Status::Closed, "the node")
        {
            tracing::error!(%error, "a session that did not open could not be ended");
        }
    }
}

fn setup_of(op: &ops::Open, caller: &Caller) -> Setup {
    Setup {
        profile: op.profile.clone().map(|name| ProfileName { owner: caller.profile_owner().into(), name }),
        headed: op.headed == Some(true),
        viewport: op.viewport.unwrap_or_default(),
        locale: op.locale.clone(),
        block_images: op.block_images == Some(true),
        allow_domains: op.allow_domains.clone(),
        single_page: op.single_page == Some(true),
    }
}

impl Opener {
    pub fn new(
        sessions: Arc<Sessions>,
        browsers: Arc<Browsers>,
        endings: Arc<Endings>,
        pages: Pages,
        shutdown: Shutdown,
    ) -> Self {
        Self { sessions, browsers, endings, pages, shutdown }
    }

    pub async fn serve(&self, request: &Request, op: ops::Open, kind: Kind) -> Result<Value> {
        let session = self.sessions.prepare(request.caller().clone(), setup_of(&op, request.caller()))?;
        if !session.setup().headed {
            self.browsers.check_installed()?;
        }
        // The guard checks it again, but no browser should be started for a page that may not load.
        if let Some(url) = &op.url {
            session.egress().check_url(url)?;
        }
        if self.shutdown.has_begun() {
            return Err(ErrorCode::Undeliverable.because("the node is shutting down, and no other has room; try again"));
        }
        let session = self.sessions.add(session)?;
        let mut unclaimed = Unclaimed { endings: &self.endings, session_id: Some(session.id().to_owned()) };
        let mut turn = session.turn(request, Lane::Ops).await?;
        request.progress().waiting_for("the browser to start");
        session.bounded(request, self.browsers.start(&mut turn)).await?;
        let opened = self.pages.run_in_turn(request, &mut turn, Arc::new(op), kind).await?;
        unclaimed.session_id = None;
        self.browsers.ready_spare();
        Ok(opened)
    }
}
