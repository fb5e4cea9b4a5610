//! The pipe to a browser, which reads commands from its descriptor 3 and writes to its descriptor 4.

use agent_spi::{Error, Result};
use command_fds::{CommandFdExt, FdMapping};
use std::os::unix::net::UnixStream;
use tokio::process::Command;

pub type PipeReader = tokio::net::unix::OwnedReadHalf;
pub type PipeWriter = tokio::net::unix::OwnedWriteHalf;

/// The driver's end of the pipe.
pub struct Pipe {
    pub reader: PipeReader,
    pub writer: PipeWriter,
}

/// Gives `command` the browser's end of a new pipe.
pub fn attach_pipe(command: &mut Command) -> Result<Pipe> {
    let (ours, theirs) = UnixStream::pair()?;
    let for_commands = FdMapping { parent_fd: theirs.try_clone()?.into(), child_fd: 3 };
    let for_answers = FdMapping { parent_fd: theirs.into(), child_fd: 4 };
    command.fd_mappings(vec![for_commands, for_answers]).map_err(Error::internal)?;
    ours.set_nonblocking(true)?;
    let (reader, writer) = tokio::net::UnixStream::from_std(ours)?.into_split();
    Ok(Pipe { reader, writer })
}
