//! Runs and gates in words.

use crate::clock;
use agent_spi::results::{GateNotice, ItemCounts, Run, RunState};

/// Where a run is, on one line.
pub fn progress(run: &Run) -> String {
    if let Some(gate) = run.gate.as_ref().filter(|_| run.status == RunState::Waiting) {
        return format!("waiting for a person at gate {}", gate.confirm_id);
    }
    if let Some(earlier) = run.waits_for.as_ref().filter(|_| run.op.is_none()) {
        return format!("waiting for the earlier run {earlier} to end");
    }
    if run.steps == Some(run.step) {
        return "finishing".into();
    }
    let own_step = format!("steps[{}]", run.step);
    if let Some(items) = run.items.as_ref().filter(|items| items.ended() < items.count) {
        let key = run.item.as_ref().map(|key| format!(" {key:.80}")).unwrap_or_default();
        return format!("{own_step} each: item {} of {}{key} ({})", items.ended() + 1, items.count, counts(items));
    }
    let op = run.op.as_deref().unwrap_or_default();
    let pages = run.progress.as_ref().map(|read| format!(": page {}, {} rows", read.pages, read.row_count));
    format!("{} {op}{}", run.place.as_ref().unwrap_or(&own_step), pages.unwrap_or_default())
}

pub fn counts(items: &ItemCounts) -> String {
    let others = [(items.skipped, "skipped"), (items.failed, "failed"), (items.unknown, "unknown")];
    let others = others.iter().filter(|(count, _)| *count > 0).map(|(count, state)| format!(", {count} {state}"));
    format!("{} done{}", items.done, others.collect::<String>())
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
        format!("  {} ({})", gate.in_a_line(), gate.requested_by),
        format!("  page  {} {}", gate.title, gate.url),
        format!("  open  {link}"),
    ];
    lines.join("\n")
}
