//! Runs and gates in words.

use crate::clock;
use agent_spi::results::{GateNotice, Run, RunState};

/// Where a run is, on one line.
pub fn progress(run: &Run) -> String {
    if let Some(gate) = run.gate.as_ref().filter(|_| run.status == RunState::Waiting) {
        return format!("waiting for a person at gate {}", gate.confirm_id);
    }
    if run.steps == Some(run.step) {
        return "finishing".into();
    }
    let of = run.steps.map(|steps| format!("/{steps}")).unwrap_or_default();
    let op = run.op.as_deref().unwrap_or_default();
    let pages = run.progress.as_ref().map(|read| format!(": page {}, {} rows", read.pages, read.row_count));
    format!("step {}{of} {op}{}", run.step + 1, pages.unwrap_or_default())
}

pub fn gate(notice: &GateNotice) -> String {
    let gate = &notice.gate;
    let id = &gate.confirm_id;
    if !gate.waiting_for_user {
        return format!("{id} {} by {}", gate.state, gate.decided_by.as_deref().unwrap_or_default());
    }
    let link = notice.gate_url.as_deref().unwrap_or("on its node's console; or run agent-node gates --watch");
    let lines = [
        format!("{id} PENDING until {}", clock::local(gate.expires_at)),
        format!("  {} ({})", gate.message, gate.requested_by),
        format!("  page  {} {}", gate.title, gate.url),
        format!("  open  {link}"),
    ];
    lines.join("\n")
}
