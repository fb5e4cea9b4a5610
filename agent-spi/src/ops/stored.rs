//! Ops on stored flows, and on the schedules that run them.

use super::node::Paging;
use crate::Object;

op! {
    /// Checks a flow, and stores it as the next version of its name.
    "flow.put" FlowPut {
        /// What run, schedule.put and a flow step know it by.
        pub name: String,
        /// The flow.
        pub flow: Object,
    }
}

op! {
    /// Returns a stored flow.
    "flow.get" FlowGet {
        /// Its name.
        pub name: String,
        /// By default the latest.
        pub version: Option<u64>,
    }
}

op! {
    /// Lists the caller's stored flows, on every node.
    "flows" Flows {
        #[serde(flatten)]
        pub paging: Paging,
    }
}

op! {
    /// Deletes a stored flow, with all its versions.
    "flow.delete" FlowDelete {
        /// Its name.
        pub name: String,
    }
}

op! {
    /// Runs a stored flow at set times, in place of any schedule of that name.
    "schedule.put" SchedulePut {
        /// The schedule's name.
        pub name: String,
        /// The stored flow. Each time runs its latest version.
        pub flow: String,
        /// Five fields, or six with seconds first. L is the month's last day.
        pub cron: String,
        /// Such as Asia/Shanghai; by default the flow's, or else the node's.
        pub time_zone: Option<String>,
        /// The flow's inputs.
        pub inputs: Option<Object>,
    }
}

op! {
    /// Lists the caller's schedules, on every node. The operator gets everyone's.
    "schedules" Schedules {
        #[serde(flatten)]
        pub paging: Paging,
    }
}

op! {
    /// Deletes a schedule. A run that it has begun goes on.
    "schedule.delete" ScheduleDelete {
        /// Its name.
        pub name: String,
        /// Whose it is; only the operator may name another caller.
        pub owner: Option<String>,
    }
}
