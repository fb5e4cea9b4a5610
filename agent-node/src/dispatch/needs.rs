//! What a request needs of the node that takes it.

use crate::flow::{Wants, flow_of};
use crate::ops::{FlowOp, Op};
use crate::policy::Caller;
use crate::store::{Holding, ProfileName};
use agent_spi::ops::FlowRef;

#[derive(Default)]
pub struct Needs {
    pub opens: bool,
    pub profile: Option<ProfileName>,
    /// It goes to the node that has the first of these that any node has.
    pub holdings: Vec<Holding>,
    /// It makes the first of `holdings`, if no node has that.
    pub makes: bool,
}

impl Needs {
    pub fn of(op: &Op, caller: &Caller) -> Self {
        let owner = caller.profile_owner();
        let own = |name: String| ProfileName { owner: owner.into(), name };
        let opening = |profile: Option<String>| Self { opens: true, profile: profile.map(own), ..Self::default() };
        let on = |holding| Self { holdings: Vec::from_iter(holding), ..Self::default() };
        let for_flow = |wants: Wants| {
            let flows = wants.flows.iter().flat_map(|name| Holding::flow(owner, name));
            let holdings = flows.chain(wants.ledgers.iter().flat_map(|name| Holding::ledger(owner, name))).collect();
            Self { holdings, profile: wants.profile.map(own), ..Self::default() }
        };
        let making = |holding, beside: Self| Self {
            holdings: [Vec::from_iter(holding), beside.holdings].concat(),
            makes: true,
            ..beside
        };
        match op {
            Op::Open(op) => opening(op.profile.clone()),
            Op::ProfileForget(op) => {
                let owner = op.owner.clone().unwrap_or(owner.into());
                Self { profile: Some(ProfileName { owner, name: op.profile.clone() }), ..Self::default() }
            }
            Op::Ledger(op) => on(Holding::ledger(owner, &op.name)),
            Op::LedgerSet(op) => making(Holding::ledger(owner, &op.name), Self::default()),
            Op::LedgerForget(op) => on(Holding::ledger(owner, &op.name)),
            Op::Flow(FlowOp::Run(op)) if op.session_id.is_none() => {
                Self { opens: true, ..for_flow(Wants::of(&flow_of(op), op.inputs.as_ref())) }
            }
            Op::Flow(FlowOp::Task(op)) if op.session_id.is_none() => opening(op.profile.clone()),
            Op::Flow(FlowOp::FlowCheck(op)) => {
                for_flow(Wants { flows: Wants::of(&op.flow, op.inputs.as_ref()).flows, ..Wants::default() })
            }
            Op::Flow(FlowOp::FlowPut(op)) => {
                making(Holding::flow(owner, &op.name), for_flow(Wants::of(&FlowRef::Whole(op.flow.clone()), None)))
            }
            Op::Flow(FlowOp::FlowGet(op)) => on(Holding::flow(owner, &op.name)),
            Op::Flow(FlowOp::FlowDelete(op)) => on(Holding::flow(owner, &op.name)),
            Op::Flow(FlowOp::SchedulePut(op)) => {
                making(Holding::schedule(owner, &op.name), on(Holding::flow(owner, &op.flow)))
            }
            Op::Flow(FlowOp::ScheduleDelete(op)) => {
                on(Holding::schedule(op.owner.as_deref().unwrap_or(owner), &op.name))
            }
            _ => Self::default(),
        }
    }
}
