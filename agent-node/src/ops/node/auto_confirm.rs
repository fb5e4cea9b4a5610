//! Confirms the gates that were opened with `auto`, once their pages show what done looks like.

use super::own_tab::go_to_done_tab;
use crate::ops::page::until_holds;
use crate::session::{Gates, Profiles, Session, Sessions};
use agent_spi::Result;
use agent_spi::ops::Decision;
use futures_util::future::join_all;
use std::{sync::Arc, time::Duration};
use tokio::time::{Instant, sleep};

const PAUSE: Duration = Duration::from_millis(400);

pub struct AutoConfirm {
    sessions: Arc<Sessions>,
    gates: Arc<Gates>,
    profiles: Arc<Profiles>,
}

impl AutoConfirm {
    pub fn new(sessions: Arc<Sessions>, gates: Arc<Gates>, profiles: Arc<Profiles>) -> Self {
        Self { sessions, gates, profiles }
    }

    pub async fn run(self) {
        loop {
            sleep(PAUSE).await;
            let sessions = self.sessions.all();
            for outcome in join_all(sessions.iter().map(|session| self.confirm_if_done(session))).await {
                if let Err(error) = outcome {
                    tracing::error!(%error, "a gate could not confirm itself");
                }
            }
        }
    }

    async fn confirm_if_done(&self, session: &Arc<Session>) -> Result<()> {
        let Some(confirm_id) = self.gate_that_is_done(session).await else { return Ok(()) };
        // A login may pass through the page that is waited for on its way back to the form.
        sleep(PAUSE).await;
        if self.gate_that_is_done(session).await.as_ref() != Some(&confirm_id) {
            return Ok(());
        }
        let Some(_turn) = session.free_turn() else { return Ok(()) };
        let gate = self.gates.get(&confirm_id)?;
        let (Some(until), Ok(browser)) = (&gate.until, session.browser()) else { return Ok(()) };
        if go_to_done_tab(&*browser, &gate, until, Instant::now()).await != Ok(true) {
            return Ok(());
        }
        let (_, effect) = self.gates.answer(&confirm_id, Decision::Confirmed, "the node", None).await?;
        if !effect.refused
            && let Some(warning) = self.profiles.save(session).await
        {
            tracing::warn!(session = session.id(), warning);
        }
        Ok(())
    }

    async fn gate_that_is_done(&self, session: &Session) -> Option<String> {
        let gate = session.gate().filter(|gate| gate.auto && !session.is_halted() && self.gates.is_answerable(gate))?;
        let holds = until_holds(&*session.browser().ok()?, gate.until.as_ref()?, Instant::now()).await.ok()?;
        holds.then_some(gate.confirm_id)
    }
}
