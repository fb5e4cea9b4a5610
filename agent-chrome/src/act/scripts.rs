//! Runs a caller's script.

use crate::cdp::connection::Connection;
use crate::engine::remote::Evaluated;
use crate::input::send::Input;
use crate::state::tracker::Tracker;
use crate::wait::active_page::ActivePage;
use crate::wait::settling::Settling;
use agent_spi::browser::Permit;
use agent_spi::browser::gesture::Evaluate;
use agent_spi::{ErrorCode, Result};
use chromiumoxide::cdp::js_protocol::runtime;
use serde_json::Value;

pub struct Scripts {
    connection: Connection,
    tracker: Tracker,
    input: Input,
    page: ActivePage,
    settling: Settling,
}

impl Scripts {
    pub fn new(
        connection: &Connection,
        tracker: &Tracker,
        input: &Input,
        page: &ActivePage,
        settling: &Settling,
    ) -> Self {
        Self {
            connection: connection.clone(),
            tracker: tracker.clone(),
            input: input.clone(),
            page: page.clone(),
            settling: settling.clone(),
        }
    }

    pub async fn evaluate(&self, evaluate: &Permit<'_, Evaluate>) -> Result<Value> {
        let progress = evaluate.progress();
        let session = self.tracker.usable_session()?;
        let clearance = evaluate.clear().await?;
        self.tracker.begin_input(progress);
        let running = self.input.evaluate(&clearance, &session, &evaluate.script);
        let end = progress.within(evaluate.limit);
        let Ok(outcome) = tokio::time::timeout_at(end.into(), running).await else {
            self.stop_if_blocking(&session).await;
            let message = "the script ran past [limits] evaluate_ms or timeoutMs";
            return Err(ErrorCode::Timeout.because(message).not_retryable());
        };
        self.settling.settle(progress).await;
        match outcome {
            Ok(evaluated) => value_of(evaluated),
            // The browser refuses to return a value that refers to itself.
            Err(error) if error.code == ErrorCode::Internal => {
                Err(ErrorCode::ScriptError.because("the script's value cannot be written as JSON"))
            }
            Err(error) => Err(error),
        }
    }

    /// A script that only waits is left alone: the browser would stop the page's next script in its place.
    async fn stop_if_blocking(&self, session: &str) {
        // Asking the page is what finds out whether it hangs.
        self.page.describe().await;
        if std::mem::take(&mut self.tracker.lock().hung) {
            self.connection.post(session, runtime::TerminateExecutionParams::default());
        }
    }
}

fn value_of(evaluated: Evaluated) -> Result<Value> {
    if let Some(thrown) = evaluated.exception_details {
        return Err(ErrorCode::ScriptError.because(format!("the script threw {thrown}")));
    }
    let result = evaluated.result;
    // NaN, Infinity and big integers have no JSON value.
    if result.value.is_null() && result.r#type != "object" {
        return Ok(result.description.into());
    }
    Ok(result.value)
}
