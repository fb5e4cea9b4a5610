//! Every op, with its kind and the part that handles it. A new op gets one line in the table here.

use super::handles::Handles;
use super::node::{Files, Human, LedgerOps, Lifecycle, Lists, NodeStatus, Opener, ProfileOps, RosterOps, TableFiles};
use super::page::Pages;
use super::spec::{Kind, Spec};
use crate::{policy::Intent, policy::OpNames, request::Request, request::session_of};
use agent_spi::ops::{self, Decision, Params};
use agent_spi::{Call, Error, ErrorCode, Result, did_you_mean};
use serde_json::Value;

/// The handlers that the table names.
pub struct Ops {
    pub status: NodeStatus,
    pub roster: RosterOps,
    pub lists: Lists,
    pub profiles: ProfileOps,
    pub ledgers: LedgerOps,
    pub files: Files,
    pub tables: TableFiles,
    pub opener: Opener,
    pub lifecycle: Lifecycle,
    pub human: Human,
    pub pages: Pages,
}

macro_rules! catalogue {
    ($($kind:ident { $($op:ident => $handler:ident,)* })* @flows { $($flow:ident,)* }) => {
        /// An op with its parameters, checked.
        pub enum Op { $($($op(Box<ops::$op>),)*)* Flow(FlowOp) }

        pub enum FlowOp { $($flow(Box<ops::$flow>),)* }

        pub static SPECS: &[Spec] =
            &[$($(Spec::of::<ops::$op>(Kind::$kind),)*)* $(Spec::of::<ops::$flow>(Kind::Flow),)*];

        impl Op {
            pub fn parse(call: &Call) -> Result<Self> {
                let params = call.params.clone();
                Ok(match call.op.as_str() {
                    $($(ops::$op::NAME => Self::$op(Box::new(ops::$op::parse(params)?)),)*)*
                    $(ops::$flow::NAME => Self::Flow(FlowOp::$flow(Box::new(ops::$flow::parse(params)?))),)*
                    unknown => return Err(unknown_op(unknown)),
                })
            }

            pub fn kind(&self) -> Kind {
                match self {
                    $($(Self::$op(_) => Kind::$kind,)*)*
                    Self::Flow(_) => Kind::Flow,
                }
            }
        }

        impl Ops {
            /// Each handler's future is boxed, or every request would pay for the size of the largest.
            pub async fn execute(&self, request: &Request, op: Op) -> Result<Value> {
                let serving: futures_util::future::BoxFuture<'_, Result<Value>> = match op {
                    $($(Op::$op(op) => Box::pin(self.$handler.serve(request, *op, Kind::$kind)),)*)*
                    Op::Flow(_) => {
                        return Err(ErrorCode::InvalidParams.because(format!("{} is never a step", request.call().op)));
                    }
                };
                serving.await
            }
        }
    };
}

catalogue! {
    Query {
        Ping => status,
        Health => status,
        Capabilities => status,
        Roster => roster,
        Sessions => lists,
        Gates => lists,
        Messages => lists,
        Blocked => lists,
        Profiles => profiles,
        Ledger => ledgers,
        ArtifactGet => files,
        ReadTable => tables,
    }
    Control {
        Open => opener,
        Close => lifecycle,
        SessionFreeze => lifecycle,
        RequestCancel => lifecycle,
        HumanResume => human,
        HumanRemind => human,
        ArtifactPut => files,
        ArtifactDelete => files,
        WriteTable => tables,
        ProfileForget => profiles,
        LedgerSet => ledgers,
        LedgerForget => ledgers,
        RosterForget => roster,
    }
    Look {
        Snapshot => pages,
        ExtractText => pages,
        Screenshot => pages,
        Pdf => pages,
        Wait => pages,
        SessionExport => pages,
    }
    Action {
        Navigate => pages,
        Click => pages,
        Hover => pages,
        Fill => pages,
        Select => pages,
        Check => pages,
        Press => pages,
        Type => pages,
        Scroll => pages,
        Drag => pages,
        Upload => pages,
        Download => pages,
        Dialog => pages,
        Evaluate => pages,
    }
    Steer {
        Tabs => pages,
        ExtractTable => pages,
        ExtractList => pages,
        HumanRequest => pages,
    }
    @flows {
        Run,
        Task,
        RunStatus,
        RunCancel,
        RunRetry,
        Runs,
        RunSteps,
        FlowCheck,
        FlowPut,
        FlowGet,
        Flows,
        FlowDelete,
        SchedulePut,
        Schedules,
        ScheduleDelete,
    }
}

fn unknown_op(name: &str) -> Error {
    let hint = did_you_mean(name, SPECS.iter().map(|spec| spec.name));
    ErrorCode::UnknownOp.because(format!("there is no op \"{name:.80}\"{hint}"))
}

pub fn spec(name: &str) -> Option<&'static Spec> {
    SPECS.iter().find(|spec| spec.name == name)
}

/// The names that the settings may use.
pub fn names() -> OpNames {
    OpNames {
        all: SPECS.iter().map(|spec| spec.name).collect(),
        actions: SPECS.iter().filter(|spec| spec.kind == Kind::Action).map(|spec| spec.name).collect(),
    }
}

impl Ops {
    /// Whether `op` is a veto of a session that is still open, which it is known to be without the store.
    pub fn is_fresh_veto(&self, op: &Op) -> bool {
        match op {
            Op::HumanResume(answer) => op.stops() && self.human.is_pending(&answer.confirm_id),
            Op::SessionFreeze(freeze) => self.lifecycle.is_running(&freeze.session_id),
            _ => false,
        }
    }
}

impl Op {
    /// Whether a repeat of it must not run again.
    pub fn changes_something(&self) -> bool {
        use FlowOp::{FlowCheck, FlowGet, Flows, RunStatus, RunSteps, Runs, Schedules};
        let only_reads_runs = matches!(
            self,
            Self::Flow(RunStatus(_) | Runs(_) | RunSteps(_) | FlowCheck(_) | FlowGet(_) | Flows(_) | Schedules(_))
        );
        !matches!(self.kind(), Kind::Query | Kind::Look) && !only_reads_runs
    }

    /// Whether all that it does is stop something.
    pub fn stops(&self) -> bool {
        match self {
            Self::HumanResume(answer) => answer.action == Decision::Cancelled,
            Self::Close(_) | Self::SessionFreeze(_) | Self::RequestCancel(_) | Self::Flow(FlowOp::RunCancel(_)) => true,
            _ => false,
        }
    }

    /// Whether it is taken however busy the node is.
    pub fn is_urgent(&self) -> bool {
        self.stops() || matches!(self, Self::HumanResume(_) | Self::Health(_))
    }

    /// Whether it runs even if the store cannot record it: it is safe to do twice, and must not wait for the disk.
    pub fn runs_unrecorded(&self) -> bool {
        self.is_urgent() || matches!(self, Self::ArtifactDelete(_))
    }

    /// A stop waits for nothing, and nor does a question to the node that only names a session.
    pub fn waits_for_earlier_ops(&self) -> bool {
        !self.stops() && self.kind() != Kind::Query
    }

    pub fn starts_run(&self) -> bool {
        matches!(self, Self::Flow(FlowOp::Run(_) | FlowOp::Task(_) | FlowOp::RunRetry(_)))
    }

    pub fn intent<'a>(&self, call: &'a Call) -> Intent<'a> {
        Intent { op: &call.op, session: session_of(call), stops: self.stops() }
    }
}
