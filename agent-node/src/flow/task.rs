//! A task's loop of look and decide.

use super::model::Model;
use super::performer::Performer;
use super::planner::{Move, Planner, tools};
use super::record::RunRecord;
use super::step::Step;
use crate::ops::{SPECS, Spec, page_tools};
use crate::policy::{Caller, Policy};
use crate::session::Sessions;
use agent_spi::ops::{Params, Screenshot, SessionExport, Snapshot};
use agent_spi::{ErrorCode, Object, Result};
use tokio::sync::watch;

/// The ops that the model may propose.
fn offered(model: &Model, policy: &Policy, caller: &Caller) -> Vec<&'static Spec> {
    let mut specs = page_tools(SPECS);
    specs.retain(|spec| {
        let is_useless =
            spec.name == SessionExport::NAME || (spec.name == Screenshot::NAME && !model.settings().vision);
        !is_useless && policy.allows(caller, spec.name).is_ok()
    });
    specs
}

/// Shows the model the page until it makes a valid move.
pub async fn next_move(
    planner: &mut Planner,
    model: &Model,
    performer: &Performer,
    sessions: &Sessions,
    run: &watch::Sender<RunRecord>,
) -> Result<Move> {
    let caller = run.borrow().origin.caller.clone();
    let session_id = run.borrow().session_id.clone();
    let Some(session_id) = session_id else { return planner.opening().map(Move::Do) };
    let policy = performer.policy();
    loop {
        planner.check_budget(model.settings().max_tokens)?;
        let snapshot = performer.perform(run, &Step::new(Snapshot::NAME, Object::new())?).await.outcome;
        let Some(session) = sessions.get(&session_id) else {
            return Err(snapshot.err().unwrap_or_else(|| ErrorCode::NotFound.because("the session has ended")));
        };
        let messages = planner.messages(policy.rules().secrets.keys().collect(), &snapshot);
        let offered = offered(model, policy, &caller);
        let said = tokio::select! {
            why = session.stopped() => return Err(why),
            said = model.ask(messages, tools(&offered)) => said?,
        };
        if let Some(next) = planner.decide(said, &snapshot, &offered)? {
            return Ok(next);
        }
    }
}
