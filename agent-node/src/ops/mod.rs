//! Runs one op that the policy has admitted, for requests, flows and the planner alike: parameters in, result out.

mod accounts;
mod artifact;
mod catalogue;
mod handles;
mod models;
mod node;
mod page;
mod spec;

pub use accounts::{Accounts, Finished};
pub use catalogue::{FlowOp, Op, Ops, SPECS, names, spec};
pub use models::{
    MARKS, TARGETS, page_tools, result_outline, start_of, tidy_arguments, tokens_in, tool_name, tool_schema,
};
pub use node::{
    AutoConfirm, Files, Human, LedgerOps, Lifecycle, Lists, NodeStatus, Opener, ProfileOps, RosterOps, TableFiles,
    items_needed, page_from, page_of,
};
pub use page::{ForFlow, PageServices, Pages, Pointing, Probe, RowSearch, Sight, Teacher, Whereabouts};
pub use spec::{Kind, Spec};
