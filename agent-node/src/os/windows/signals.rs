//! The events of a console that stop a node.

use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};

/// Ends at Ctrl-C or Ctrl-Break, or when the console is closed, which leaves about five seconds.
pub fn interrupted() -> std::io::Result<impl Future<Output = ()>> {
    let (mut interrupt, mut pause) = (ctrl_c()?, ctrl_break()?);
    let (mut close, mut shutdown) = (ctrl_close()?, ctrl_shutdown()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = pause.recv() => {}
            _ = close.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}

/// On Windows, a write that is too large only fails.
pub fn survive_file_size_limit() -> std::io::Result<()> {
    Ok(())
}

/// Windows has no such signal. `agent-node reload` stands in for it.
pub struct ReloadSignal;

impl ReloadSignal {
    pub fn listen() -> std::io::Result<Self> {
        Ok(Self)
    }

    pub async fn next(&mut self) {
        std::future::pending().await
    }
}
