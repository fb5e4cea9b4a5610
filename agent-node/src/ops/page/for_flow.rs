//! What a flow does on a page that no request can ask for. It takes a turn, and meets the policy, as the op that it resembles.

use super::context::{AnyPageOp, PageContext};
use super::probe::Probe;
use super::table::RowSearch;
use crate::session::GateRequest;
use agent_spi::ops::{ExtractTable, HumanRequest, Params, Wait};
use agent_spi::{Result, results::Repair};
use async_trait::async_trait;
use serde_json::{Value, json};

/// A chore may get stuck while its clerk is in a meeting.
const REPAIR_SECONDS: u64 = 4 * 3600;

pub enum ForFlow {
    Probe(Box<Probe>),
    FindRow(Box<RowSearch>),
    /// Calls a person to a step that is stuck, with this message.
    Repair(Box<Repair>, String),
}

#[async_trait]
impl AnyPageOp for ForFlow {
    fn name(&self) -> &'static str {
        match self {
            Self::Probe(_) => Wait::NAME,
            Self::FindRow(_) => ExtractTable::NAME,
            Self::Repair(..) => HumanRequest::NAME,
        }
    }

    async fn run_to_json(&self, page: &mut PageContext<'_>) -> Result<Value> {
        page.step.leave_out();
        Ok(match self {
            Self::Probe(probe) => json!(probe.look(page).await?),
            Self::FindRow(search) => json!({"whereabouts": search.find(page).await?}),
            Self::Repair(repair, message) => {
                let asked = GateRequest {
                    message: message.clone(),
                    phase: Some("repair".into()),
                    timeout_seconds: Some(REPAIR_SECONDS),
                    repair: Some((**repair).clone()),
                    ..GateRequest::default()
                };
                json!(page.services.gates.open(page.turn, page.request, asked).await?)
            }
        })
    }
}
