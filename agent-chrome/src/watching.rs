//! Has the engine of every frame watch a person, or stop.

use crate::engine::calls::Engine;
use crate::engine::reveal::Revealer;
use crate::find::frames::FRAME_LIMIT;
use crate::state::tracker::Tracker;
use crate::tracking::person::note_own;
use agent_spi::Object;
use agent_spi::driver::Seen;
use agent_spi::ops::History;
use futures_util::future::join_all;
use serde::de::IgnoredAny;
use serde_json::json;
use std::time::{Duration, Instant};

/// How often the engines are told anew which elements listen for clicks.
const REVEAL_PAUSE: Duration = Duration::from_secs(2);

pub struct Watching {
    tracker: Tracker,
    engine: Engine,
    revealer: Revealer,
}

impl Watching {
    pub fn new(tracker: &Tracker, engine: &Engine, revealer: &Revealer) -> Self {
        Self { tracker: tracker.clone(), engine: engine.clone(), revealer: revealer.clone() }
    }

    pub async fn watch(&self) {
        self.tracker.lock().watch.is_on = true;
        self.keep_up().await;
    }

    pub async fn keep_up(&self) {
        let reveals = {
            let watch = &mut self.tracker.lock().watch;
            if !watch.is_on {
                return;
            }
            let is_due = watch.revealed_at.is_none_or(|at| at.elapsed() > REVEAL_PAUSE);
            watch.revealed_at = if is_due { Some(Instant::now()) } else { watch.revealed_at };
            is_due
        };
        self.tell_all("watch", reveals).await;
    }

    /// The engines first tell what they have not told yet.
    pub async fn unwatch(&self) {
        self.tell_all("unwatch", false).await;
        self.tracker.lock().watch.is_on = false;
        // A `watch` that was on its way has started them again.
        self.tell_all("unwatch", false).await;
    }

    /// A frame that is being replaced, or that a dialog blocks, is passed over.
    async fn tell_all(&self, function: &str, reveals: bool) {
        let frames: Vec<_> = self.tracker.lock().frames.keys().cloned().collect();
        let tell = async |frame: &String| {
            let world = self.engine.world(frame).await?;
            self.engine.call::<IgnoredAny>(&world, function, json!([])).await?;
            if reveals { self.revealer.reveal(&world).await } else { Ok(()) }
        };
        join_all(frames.iter().map(|frame| tokio::time::timeout(FRAME_LIMIT, tell(frame)))).await;
    }

    /// The live view's Back and Reload.
    pub fn note_travel(&self, step: History) {
        note_own(&mut self.tracker.lock(), "navigate", Object::from_iter([("history".into(), json!(step))]));
    }

    pub fn take_seen(&self) -> Vec<Seen> {
        self.tracker.lock().watch.take()
    }
}
