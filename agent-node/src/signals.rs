//! The two things that the parts of a node tell each other without knowing each other.

use tokio::{sync::watch, task::JoinHandle};
use tokio_util::sync::CancellationToken;
use tokio_util::task::{TaskTracker, task_tracker::TaskTrackerToken};

/// Says that a session, gate or profile has changed. Whoever cares reads it afresh.
#[derive(Clone, Default)]
pub struct Changes(watch::Sender<()>);

impl Changes {
    pub fn announce(&self) {
        self.0.send_replace(());
    }

    pub fn subscribe(&self) -> watch::Receiver<()> {
        self.0.subscribe()
    }
}

/// Says that the node is shutting down, and counts the work that a shutdown waits for.
#[derive(Clone, Default)]
pub struct Shutdown {
    begun: CancellationToken,
    work: TaskTracker,
}

impl Shutdown {
    pub fn begin(&self) {
        self.begun.cancel();
        self.work.close();
    }

    pub fn has_begun(&self) -> bool {
        self.begun.is_cancelled()
    }

    pub async fn begun(&self) {
        self.begun.cancelled().await;
    }

    /// Starts a task that a shutdown waits for.
    pub fn spawn<T: Send + 'static>(&self, task: impl Future<Output = T> + Send + 'static) -> JoinHandle<T> {
        self.work.spawn(task)
    }

    /// Makes a shutdown wait for as long as the token lives.
    pub fn delay(&self) -> TaskTrackerToken {
        self.work.token()
    }

    /// Returns once the shutdown has begun and no work is left.
    pub async fn work_done(&self) {
        self.work.wait().await;
    }
}
