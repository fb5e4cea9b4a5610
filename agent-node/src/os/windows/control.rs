//! The way by which the node's own user reaches it: a named pipe, whose name lies in the data folder.
//!
//! Windows lets only the same account and administrators write to such a pipe.

use super::files::create_private_file;
use std::io::{self, Write};
use std::{fs, mem, path::Path, time::Duration};
use tokio::net::windows::named_pipe::{ClientOptions, NamedPipeClient, NamedPipeServer, ServerOptions};

const NAME_FILE: &str = "control.txt";
/// The node is serving another client.
const ERROR_PIPE_BUSY: i32 = 231;
const CONNECT_TRIES: u32 = 60;
const CONNECT_PAUSE: Duration = Duration::from_millis(50);

pub struct ControlListener {
    name: String,
    /// An instance of a pipe serves one client.
    waiting: NamedPipeServer,
}

impl ControlListener {
    pub fn bind(data_dir: &Path) -> io::Result<Self> {
        let name = format!(r"\\.\pipe\agent-node-{}", uuid::Uuid::new_v4());
        let waiting = ServerOptions::new().first_pipe_instance(true).create(&name)?;
        create_private_file(&data_dir.join(NAME_FILE))?.write_all(name.as_bytes())?;
        Ok(Self { name, waiting })
    }

    pub async fn accept(&mut self) -> io::Result<NamedPipeServer> {
        self.waiting.connect().await?;
        let next = ServerOptions::new().create(&self.name)?;
        Ok(mem::replace(&mut self.waiting, next))
    }
}

pub async fn connect_to_control(data_dir: &Path) -> io::Result<NamedPipeClient> {
    let name = fs::read_to_string(data_dir.join(NAME_FILE))?;
    for _ in 1..CONNECT_TRIES {
        match ClientOptions::new().open(&name) {
            Err(cause) if cause.raw_os_error() == Some(ERROR_PIPE_BUSY) => tokio::time::sleep(CONNECT_PAUSE).await,
            outcome => return outcome,
        }
    }
    ClientOptions::new().open(&name)
}
