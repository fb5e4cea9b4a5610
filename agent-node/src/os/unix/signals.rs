//! The signals that stop a node, and that make it read its settings again.

use tokio::signal::unix::{Signal, SignalKind, signal};

/// Ends at Ctrl-C or SIGTERM. Both are caught from this call on.
pub fn interrupted() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
    })
}

/// Unheard, SIGXFSZ would kill the node at a limit on file size. Once it has been listened for, only the write fails.
pub fn survive_file_size_limit() -> std::io::Result<()> {
    signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw())).map(drop)
}

/// SIGHUP.
pub struct ReloadSignal(Signal);

impl ReloadSignal {
    pub fn listen() -> std::io::Result<Self> {
        signal(SignalKind::hangup()).map(Self)
    }

    pub async fn next(&mut self) {
        self.0.recv().await;
    }
}
