//! Waits for a page to change, and for an element to become usable.

use crate::engine::answers::Ready;
use crate::engine::calls::Engine;
use agent_spi::driver::{Element, Progress};
use agent_spi::{Error, ErrorCode, Result};
use serde::de::IgnoredAny;
use serde_json::json;
use std::time::{Duration, Instant};

/// Inner frames, styles and properties give no sign of a change, so the page is looked at this often anyway.
const LONGEST_PAUSE: Duration = Duration::from_millis(100);
/// A page that never stops changing must not be searched without a pause.
const SHORTEST_PAUSE: Duration = Duration::from_millis(8);

pub fn not_actionable(element: &Element, obstacle: &str) -> Error {
    ErrorCode::NotActionable.because(format!(
        "waited for {element} to be visible, enabled, still and uncovered, but {obstacle}; nothing was done"
    ))
}

#[derive(Clone)]
pub struct Changes {
    engine: Engine,
}

impl Changes {
    pub fn new(engine: &Engine) -> Self {
        Self { engine: engine.clone() }
    }

    /// Returns when the page may have changed.
    pub async fn next(&self) {
        self.next_within(LONGEST_PAUSE).await;
    }

    pub async fn next_before(&self, end: Instant) {
        self.next_within(end.saturating_duration_since(Instant::now())).await;
    }

    pub async fn next_within(&self, at_most: Duration) {
        let limit = at_most.min(LONGEST_PAUSE);
        let pause = tokio::time::sleep(limit.min(SHORTEST_PAUSE));
        let change = tokio::time::timeout(limit, self.change_in_top_frame(limit));
        let _ = tokio::join!(pause, change);
    }

    async fn change_in_top_frame(&self, limit: Duration) -> Result<IgnoredAny> {
        let world = self.engine.top_world().await?;
        self.engine.call(&world, "changed", json!([limit.as_millis() as u64])).await
    }

    /// Repeats `attempt` until it is ready, or the element's patience has run out. It always gets a second try, and is
    /// told whether it has failed before.
    pub async fn until_ready<T, F>(
        &self,
        element: &Element,
        progress: &Progress,
        attempt: impl Fn(bool) -> F,
    ) -> Result<T>
    where
        F: Future<Output = Result<Ready<T>>>,
    {
        let end = progress.within(element.patience);
        let mut is_retry = false;
        loop {
            progress.waiting_for(format!("{element} to be usable"));
            let obstacle = match attempt(is_retry).await? {
                Ready::Yes(ready) => return Ok(ready),
                Ready::No { obstacle } => obstacle,
            };
            if is_retry && Instant::now() >= end {
                return Err(not_actionable(element, &obstacle));
            }
            is_retry = true;
            self.next_before(end).await;
        }
    }
}
