//! Hands an admitted request to whatever runs it: the ops, the runs, or for a list the whole fleet.

use super::fleet_files::FleetFiles;
use super::fleet_lists::FleetLists;
use super::incoming::Incoming;
use super::lines::Lines;
use super::relay::Asker;
use crate::ops::{FlowOp, Op, Ops};
use crate::{flow::Runs, inbox::Hop, policy::Policy, request::Request};
use agent_spi::Result;
use agent_spi::results::{FlowList, RunList, ScheduleList};
use serde_json::{Value, json};
use std::{sync::Arc, task::Poll};

pub struct Executor {
    ops: Arc<Ops>,
    runs: Arc<Runs>,
    fleet_lists: FleetLists,
    fleet_files: FleetFiles,
    policy: Arc<Policy>,
    lines: Lines,
}

impl Executor {
    pub fn new(
        ops: Arc<Ops>,
        runs: Arc<Runs>,
        fleet_lists: FleetLists,
        fleet_files: FleetFiles,
        policy: Arc<Policy>,
    ) -> Self {
        Self { ops, runs, fleet_lists, fleet_files, policy, lines: Lines::default() }
    }

    pub(super) fn is_fresh_veto(&self, op: &Op) -> bool {
        self.ops.is_fresh_veto(op)
    }

    pub(super) async fn execute(&self, incoming: &Incoming, request: &Request, op: Op) -> Result<Value> {
        // With no [callers] anyone can read the bus, and the operator's token must stay off it.
        let token = incoming.token().filter(|_| self.policy.has_callers());
        let asker = Asker { agent_id: incoming.envelope.from_agent_id.as_deref(), token };
        let mut place = None;
        if op.waits_for_earlier_ops() {
            place = self.lines.join(request, self.policy.rules().limits.max_queued_ops).await?;
        }
        // The futures below are boxed, or every message would pay for their size.
        if matches!(op, Op::Upload(_) | Op::Flow(FlowOp::Run(_))) {
            Box::pin(self.fleet_files.copy_named(request, asker)).await?;
        }
        // A run takes its turns step by step, so it keeps its place until its reply.
        let keeps_place = op.starts_run();
        let mut running = std::pin::pin!(self.hand_on(incoming, request, asker, op));
        // At its first wait an op has its place in its session's own queue.
        if let Poll::Ready(outcome) = futures_util::poll!(tokio::task::unconstrained(&mut running)) {
            return outcome;
        }
        place.take_if(|_| !keeps_place);
        running.await
    }

    async fn hand_on(&self, incoming: &Incoming, request: &Request, asker: Asker<'_>, op: Op) -> Result<Value> {
        let lists = &self.fleet_lists;
        let is_for_any_node = incoming.hop() == Hop::Any;
        Ok(match op {
            Op::Flow(FlowOp::Runs(op)) if op.fleet == Some(true) => {
                let own = self.runs.list(request.caller(), &op, 0)?;
                json!(Box::pin(lists.gather::<RunList>(request, asker, own, &op.paging, |run| run.began_at)).await?)
            }
            Op::Flow(FlowOp::Flows(op)) if is_for_any_node && lists.has_other_nodes() => {
                let own = self.runs.flows(request.caller());
                json!(Box::pin(lists.gather::<FlowList>(request, asker, own, &op.paging, |flow| flow.stored_at)).await?)
            }
            Op::Flow(FlowOp::Schedules(op)) if is_for_any_node && lists.has_other_nodes() => {
                let own = self.runs.scheduler().list(request.caller());
                json!(
                    Box::pin(
                        lists.gather::<ScheduleList>(request, asker, own, &op.paging, |one| one.next_at.unwrap_or(0))
                    )
                    .await?
                )
            }
            Op::Flow(op) => Box::pin(self.runs.execute(request, op)).await?,
            Op::Gates(op) if op.fleet == Some(true) => json!(Box::pin(lists.gates(request, asker, &op)).await?),
            Op::Sessions(op) if op.fleet == Some(true) => json!(Box::pin(lists.sessions(request, asker, &op)).await?),
            // A reply is kept by whichever node ran its request.
            Op::Messages(op) if op.request_id.is_some() && is_for_any_node && lists.has_other_nodes() => {
                json!(Box::pin(lists.messages(request, asker, &op)).await?)
            }
            op => self.ops.execute(request, op).await?,
        })
    }
}
