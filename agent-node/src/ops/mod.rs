//! Runs one op that the policy has admitted, for requests, flows and the planner alike: parameters in, result out.

mod accounts;
mod artifact;
mod catalogue;
mod handles;
mod node;
mod page;
mod spec;
mod tools;

pub use accounts::{Accounts, Finished};
pub use catalogue::{FlowOp, Op, Ops, SPECS, names, spec};
pub use node::{
    AutoConfirm, Files, Human, LedgerOps, Lifecycle, Lists, NodeStatus, Opener, ProfileOps, RosterOps, TableFiles,
    items_needed, page_from, page_of,
};
pub use page::{ForFlow, PageServices, Pages, Pointing, Probe, RowSearch, Sight, Teacher, Whereabouts};
pub use spec::{Kind, Spec};
pub use tools::{TARGETS, page_tools, tool_name, tool_schema};
