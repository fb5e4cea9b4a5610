//! `audit`: filters the audit log of a data folder.

use super::{Common, show};
use crate::{clock, policy::audit, settings::Settings};
use anyhow::ensure;
use clap::Args;
use serde_json::Value;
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

pub fn audit(common: &Common, settings: &Settings, options: &Options) -> anyhow::Result<bool> {
    let files = audit::files(&settings.node.data_dir);
    ensure!(!files.is_empty(), "{} has no audit log; pass the node's --data-dir", settings.node.data_dir.display());
    let filters = [
        ("caller", &common.caller),
        ("op", &options.op),
        ("sessionId", &options.session),
        ("traceId", &options.trace),
        ("kind", &options.kind),
        ("outcome", &options.outcome),
    ];
    let since = options.since.map_or(0, |span| clock::now().saturating_sub(span.unsigned_abs().as_millis() as u64));
    let passes = |record: &Value| {
        let fits = |(key, wanted): &(&str, &Option<String>)| {
            wanted
                .as_ref()
                .is_none_or(|wanted| record[key].as_str().is_some_and(|own| own.eq_ignore_ascii_case(wanted)))
        };
        record["at"].as_u64() >= Some(since) && filters.iter().all(fits)
    };
    let (mut newest, mut damaged) = (VecDeque::new(), 0);
    for file in files {
        for line in BufReader::new(File::open(file)?).split(b'\n') {
            let record = serde_json::from_slice(&line?).inspect_err(|_| damaged += 1);
            newest.extend(record.ok().filter(passes));
            if newest.len() > options.limit {
                newest.pop_front();
            }
        }
    }
    if damaged > 0 {
        show::warn(format!("{damaged} lines of the log are damaged, and were left out."));
    }
    if common.json {
        newest.iter().for_each(show::json);
    } else {
        show::table(
            newest.make_contiguous(),
            &["at", "kind", "caller", "op", "outcome", "durationMs", "target", "url"],
            "No record matches.",
        );
    }
    Ok(true)
}
