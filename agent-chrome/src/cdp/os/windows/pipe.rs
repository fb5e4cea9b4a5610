//! The pipe to a browser, which inherits two handles and finds their numbers on its command line.

use interprocess::os::windows::unnamed_pipe::CreationOptions;
use std::io;
use std::num::NonZeroUsize;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use tokio::fs::File;

/// The system's default is a page, which would cut a picture into hundreds of reads.
const BUFFER_BYTES: usize = 256 << 10;

/// An unnamed pipe only blocks, so it is used as a file is: on one of the runtime's spare threads.
pub type PipeReader = File;
pub type PipeWriter = File;

/// The driver's end of the pipe.
pub struct Pipe {
    pub reader: PipeReader,
    pub writer: PipeWriter,
}

/// The browser's end. While it is open, any process that is started inherits it.
pub struct BrowserEnd {
    reader: OwnedHandle,
    writer: OwnedHandle,
}

impl BrowserEnd {
    /// Chromium reads it in `AdoptPipes`, in `devtools_agent_host_impl.cc`. A handle keeps its number in a child.
    pub fn flag(&self) -> String {
        let (reader, writer) = (self.reader.as_raw_handle().addr(), self.writer.as_raw_handle().addr());
        format!("--remote-debugging-io-pipes={reader},{writer}")
    }
}

pub fn new_pipe() -> io::Result<(Pipe, BrowserEnd)> {
    let (our_writer, their_reader) = inheritable_pipe()?;
    let (their_writer, our_reader) = inheritable_pipe()?;
    let ours = Pipe { reader: not_inherited(our_reader)?, writer: not_inherited(our_writer)? };
    Ok((ours, BrowserEnd { reader: their_reader, writer: their_writer }))
}

/// Returns the end that writes, and the end that reads.
fn inheritable_pipe() -> io::Result<(OwnedHandle, OwnedHandle)> {
    let options = CreationOptions::new().inheritable(true).buffer_size_hint(NonZeroUsize::new(BUFFER_BYTES));
    let (writer, reader) = options.create()?;
    Ok((writer.into(), reader.into()))
}

/// A copy of a handle is never inherited.
fn not_inherited(handle: OwnedHandle) -> io::Result<File> {
    Ok(File::from_std(handle.try_clone()?.into()))
}
