//! The pipe to a browser, which reads commands from its descriptor 3 and writes to its descriptor 4.

use command_fds::{CommandFdExt, FdMapping};
use std::io;
use tokio::process::Command;

pub type PipeReader = tokio::net::unix::pipe::Receiver;
pub type PipeWriter = tokio::net::unix::pipe::Sender;

/// The driver's end of the pipe.
pub struct Pipe {
    pub reader: PipeReader,
    pub writer: PipeWriter,
}

/// Gives `command` the browser's end of a new pipe. It is no socket, since AppArmor may take an inherited one from a snap.
pub fn attach_pipe(command: &mut Command) -> io::Result<Pipe> {
    let (their_reader, our_writer) = io::pipe()?;
    let (our_reader, their_writer) = io::pipe()?;
    let for_commands = FdMapping { parent_fd: their_reader.into(), child_fd: 3 };
    let for_answers = FdMapping { parent_fd: their_writer.into(), child_fd: 4 };
    command.fd_mappings(vec![for_commands, for_answers]).map_err(io::Error::other)?;
    let reader = PipeReader::from_owned_fd(our_reader.into())?;
    let writer = PipeWriter::from_owned_fd(our_writer.into())?;
    Ok(Pipe { reader, writer })
}
