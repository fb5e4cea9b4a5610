//! Stored flows, and schedules.

use super::run::RunState;
use crate::{Object, ops};

results! {
    pub struct StoredFlow {
        name: String,
        /// From 1.
        version: u64,
        stored_at: u64,
    }
    optional {
        description: String,
        /// Only `flow.get` gives it.
        flow: Object,
    }
    lists {
        warnings: String,
    }

    pub struct Schedule {
        name: String,
        flow: String,
        cron: String,
        time_zone: String,
        next_at: Option<u64>,
    }
    optional {
        /// The caller whose it is, unless that is the operator.
        owner: String,
        /// The last time that was run, and that run.
        last_at: u64,
        last_run_id: String,
        last_status: RunState,
        /// The last time that was skipped.
        skipped_at: u64,
    }
    lists {
        warnings: String,
    }

    /// What a `schedule.skipped` notice tells.
    pub struct SkippedTime {
        schedule: String,
        flow: String,
        due_at: u64,
        reason: String,
    }
    optional {
        /// The run that was in the way.
        run_id: String,
    }

    pub struct Removed {
        name: String,
        deleted: bool,
    }
    lists {
        warnings: String,
    }
}

gives!(ops::FlowPut => StoredFlow,
    r#"{"name": "invoices", "flow": {"steps": [{"op": "open", "url": "https://portal.example/"}]}}"#,
    r#"{"name": "invoices", "version": 2, "storedAt": 1791400000000}"#);

gives!(ops::FlowGet => StoredFlow,
    r#"{"name": "invoices", "version": 1}"#,
    r#"{"name": "invoices", "version": 1, "storedAt": 1791400000000, "flow": {"steps": [{"op": "open"}]}}"#);

gives!(ops::FlowDelete => Removed, r#"{"name": "invoices"}"#, r#"{"name": "invoices", "deleted": true}"#);

gives!(ops::SchedulePut => Schedule,
    r#"{"name": "monthly", "flow": "invoices", "cron": "0 9 2 * *", "timeZone": "Asia/Shanghai"}"#,
    r#"{"name": "monthly", "flow": "invoices", "cron": "0 9 2 * *", "timeZone": "Asia/Shanghai", "nextAt": 1793581200000}"#);

gives!(ops::ScheduleDelete => Removed, r#"{"name": "monthly"}"#, r#"{"name": "monthly", "deleted": true}"#);
