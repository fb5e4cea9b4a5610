//! The way by which the node's own user reaches it: a socket in the data folder.

use super::files::create_private_folder;
use std::{fs, io, path::Path};
use tokio::net::{UnixListener, UnixStream};

/// In a folder of its own, which is private even where the data folder is not.
const SOCKET: &str = "control/socket";

pub struct ControlListener(UnixListener);

impl ControlListener {
    /// Only for the process that holds the data folder's lock, since it replaces an earlier socket.
    pub fn bind(data_dir: &Path) -> io::Result<Self> {
        create_private_folder(&data_dir.join("control"))?;
        let _ = fs::remove_file(data_dir.join(SOCKET));
        UnixListener::bind(data_dir.join(SOCKET)).map(Self)
    }

    pub async fn accept(&mut self) -> io::Result<UnixStream> {
        self.0.accept().await.map(|(stream, _)| stream)
    }
}

pub async fn connect_to_control(data_dir: &Path) -> io::Result<UnixStream> {
    UnixStream::connect(data_dir.join(SOCKET)).await
}
