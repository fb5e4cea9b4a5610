//! What a flow does on a page that no request can ask for. It takes a turn, and meets the policy, as the op that it resembles.

use super::context::{AnyPageOp, PageContext};
use super::probe::Probe;
use super::table::RowSearch;
use agent_spi::Result;
use agent_spi::ops::{ExtractTable, Params, Wait};
use async_trait::async_trait;
use serde_json::{Value, json};

pub enum ForFlow {
    Probe(Box<Probe>),
    FindRow(Box<RowSearch>),
}

#[async_trait]
impl AnyPageOp for ForFlow {
    fn name(&self) -> &'static str {
        match self {
            Self::Probe(_) => Wait::NAME,
            Self::FindRow(_) => ExtractTable::NAME,
        }
    }

    async fn run_to_json(&self, page: &mut PageContext<'_>) -> Result<Value> {
        page.step.leave_out();
        Ok(match self {
            Self::Probe(probe) => json!(probe.look(page).await?),
            Self::FindRow(search) => json!({"whereabouts": search.find(page).await?}),
        })
    }
}
