//! Stops a caller that tries one failing action again and again on a page that does not change.

use crate::session::{Failure, Turn};
use agent_spi::{Call, ErrorCode, Result};
use serde_json::{Value, json};

const MAX_FAILURES: u32 = 3;

/// The action, less how long it is waited for.
fn action_of(call: &Call) -> String {
    let mut params = call.params.clone();
    params.shift_remove("waitMs");
    params.sort_keys();
    json!([call.op, params]).to_string()
}

pub async fn check_not_stalled(turn: &mut Turn, call: &Call) -> Result<()> {
    let browser = turn.session().browser()?;
    let Some(failure) = &turn.workspace().last_failure else { return Ok(()) };
    if failure.times < MAX_FAILURES || failure.action != action_of(call) {
        return Ok(());
    }
    if failure.page_version != browser.page().await.version {
        return Ok(());
    }
    Err(ErrorCode::Stalled.because(
        "this action has failed three times, and the page has not changed; take a snapshot and do something else",
    ))
}

pub fn count_failure(turn: &mut Turn, call: &Call, outcome: &Result<Value>) {
    use ErrorCode::{AmbiguousTarget, ElementNotFound, NotActionable, ScriptError, StaleRef, Stalled, ValueRejected};
    let before = turn.workspace().last_failure.take();
    let Err(error) = outcome else { return };
    let on_the_page = [ElementNotFound, AmbiguousTarget, StaleRef, NotActionable, ValueRejected, ScriptError, Stalled];
    if !on_the_page.contains(&error.code) {
        return;
    }
    let action = action_of(call);
    let page_version = turn.session().page().version;
    let same = before.filter(|before| before.action == action && before.page_version == page_version);
    let times = same.map_or(0, |before| before.times) + 1;
    turn.workspace().last_failure = Some(Failure { action, page_version, times });
}
