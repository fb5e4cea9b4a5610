//! `audit`: filters the audit log of a data folder.

use super::flags::Common;
use crate::audit::{self, AuditRecord};
use crate::client::show;
use crate::clock::{self, Clock};
use anyhow::ensure;
use clap::Args;
use std::io::{BufRead, BufReader};
use std::{collections::VecDeque, fs::File};

/// With --caller, only that caller's records are shown.
#[derive(Args)]
pub struct Options {
    /// Only this op
    #[arg(long)]
    op: Option<String>,
    /// Only this session
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Only this trace
    #[arg(long, value_name = "ID")]
    trace: Option<String>,
    /// Only this kind: request, refusal, gate or limit
    #[arg(long)]
    kind: Option<String>,
    /// Only this outcome: OK, an error code, or a gate's state
    #[arg(long)]
    outcome: Option<String>,
    /// Only the last so long, such as 90m or 24h
    #[arg(long, value_name = "TIME")]
    since: Option<jiff::SignedDuration>,
    /// How many of the newest matches to show
    #[arg(long, value_name = "N", default_value_t = 100)]
    limit: usize,
}

fn passes(record: &AuditRecord, caller: &Option<String>, options: &Options) -> bool {
    let kind = record.kind.to_string();
    let filters = [
        (caller, record.caller.as_ref()),
        (&options.op, record.op.as_ref()),
        (&options.session, record.session_id.as_ref()),
        (&options.trace, record.trace_id.as_ref()),
        (&options.kind, Some(&kind)),
        (&options.outcome, Some(&record.outcome)),
    ];
    filters.into_iter().all(|(wanted, own)| match wanted {
        Some(wanted) => own.is_some_and(|own| own.eq_ignore_ascii_case(wanted)),
        None => true,
    })
}

fn row(record: AuditRecord) -> [String; 8] {
    [
        clock::local(record.at),
        record.kind.to_string(),
        record.caller.unwrap_or_default(),
        record.op.unwrap_or_default(),
        record.outcome,
        record.duration_ms.map(|ms| ms.to_string()).unwrap_or_default(),
        record.target.unwrap_or_default(),
        record.url.unwrap_or_default(),
    ]
}

pub fn audit(common: &Common, options: &Options) -> anyhow::Result<bool> {
    let data_dir = common.settings()?.node.data_dir;
    let files = audit::files(&data_dir);
    ensure!(!files.is_empty(), "{} has no audit log; pass the node's --data-dir", data_dir.display());
    let span_ms = options.since.map_or(u64::MAX, |span| span.unsigned_abs().as_millis() as u64);
    let since = Clock::System.now().saturating_sub(span_ms);
    let mut newest = VecDeque::new();
    let mut damaged = 0;
    for file in files {
        for line in BufReader::new(File::open(file)?).split(b'\n') {
            match serde_json::from_slice::<AuditRecord>(&line?) {
                Ok(record) if record.at >= since && passes(&record, &common.caller, options) => {
                    newest.push_back(record)
                }
                Ok(_) => {}
                Err(_) => damaged += 1,
            }
            if newest.len() > options.limit {
                newest.pop_front();
            }
        }
    }
    if damaged > 0 {
        show::warn(format!("{damaged} lines of the log are damaged, and were left out."));
    }
    if common.json {
        newest.iter().for_each(|record| show::json(&record.to_json()));
    } else {
        let headings = ["at", "kind", "caller", "op", "outcome", "durationMs", "target", "url"];
        show::table(headings, newest.into_iter().map(row), "No record matches.");
    }
    Ok(true)
}
