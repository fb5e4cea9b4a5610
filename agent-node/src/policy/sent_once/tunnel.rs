//! Carries the bytes of one connection, notes how it ends, and asks before it lets a request through.

use super::drops::Span;
use super::sends::Sends;
use super::tls::{self, Contents, Records};
use crate::policy::hosts::Place;
use parking_lot::Mutex;
use std::{io, time::Instant};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::net::tcp::{ReadHalf, WriteHalf};

const BUFFER_BYTES: usize = 16 << 10;

/// What has passed so far.
#[derive(Default)]
struct Talk {
    /// `None` until the browser has spoken.
    is_tls: Option<bool>,
    from_browser: Records,
    from_server: Records,
    /// What the server has been sent beyond the handshake: all of it, and the last part that it has not spoken into.
    all: Option<Span>,
    latest: Option<Span>,
    /// The server has spoken since.
    is_answered: bool,
    has_had_an_answer: bool,
}

fn extend(span: &mut Option<Span>, by: Span) {
    span.get_or_insert(by).last = by.last;
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    /// A browser that closes has given its request up, unless HTTP/2 has made it close.
    ByBrowser,
    Closed,
    /// After a reset the browser may also send again a request whose answer had only begun.
    Reset,
}

impl Talk {
    fn may_hold_a_request(&mut self, from_browser: &[u8]) -> bool {
        let is_tls = *self.is_tls.get_or_insert(tls::begins_handshake(from_browser));
        !is_tls || self.from_browser.read(from_browser).data
    }

    /// Bytes that the browser gave at `came` are going out now.
    fn note_sent(&mut self, came: Instant) {
        if std::mem::take(&mut self.is_answered) {
            self.latest = None;
        }
        let sent = Span { first: came, last: Instant::now() };
        extend(&mut self.all, sent);
        extend(&mut self.latest, sent);
    }

    /// Returns whether the server says that it is closing.
    fn note_received(&mut self, bytes: &[u8]) -> bool {
        let plain = Contents { data: true, ..Contents::default() };
        let contents = if self.is_tls == Some(true) { self.from_server.read(bytes) } else { plain };
        if contents.data || contents.handshake {
            self.is_answered = true;
            self.has_had_an_answer |= self.all.is_some();
        }
        contents.alert
    }
}

pub struct Tunnel<'a> {
    sends: &'a Sends,
    place: &'a Place,
    /// When the browser asked for the connection.
    asked: Instant,
    talk: Mutex<Talk>,
}

impl<'a> Tunnel<'a> {
    pub fn new(sends: &'a Sends, place: &'a Place) -> Self {
        Self { sends, place, asked: Instant::now(), talk: Mutex::default() }
    }

    /// Returns when both sides have closed, or one has failed.
    pub async fn carry(&self, browser: &mut TcpStream, server: &mut TcpStream) -> io::Result<()> {
        let (from_browser, to_browser) = browser.split();
        let (from_server, to_server) = server.split();
        tokio::try_join!(self.to_server(from_browser, to_server), self.to_browser(from_server, to_browser)).map(drop)
    }

    /// The first end counts. It is noted before the browser learns of it.
    fn note_end(&self, end: End) {
        let mut talk = self.talk.lock();
        let may_be_lost = end == End::Reset || (end == End::Closed && !talk.is_answered);
        if let Some(all) = talk.all.take() {
            self.sends.connection_ended(self.place, all, talk.latest.filter(|_| may_be_lost));
        }
    }

    async fn to_server(&self, mut browser: ReadHalf<'_>, mut server: WriteHalf<'_>) -> io::Result<()> {
        let mut buffer = vec![0; BUFFER_BYTES];
        loop {
            let length = browser.read(&mut buffer).await.inspect_err(|_| self.note_end(End::ByBrowser))?;
            if length == 0 {
                self.note_end(End::ByBrowser);
                return server.shutdown().await;
            }
            if self.talk.lock().may_hold_a_request(&buffer[..length]) {
                self.clear().await?;
            }
            server.write_all(&buffer[..length]).await.inspect_err(|_| self.note_end(End::Reset))?;
        }
    }

    async fn clear(&self) -> io::Result<()> {
        let came = Instant::now();
        // A resend may have had to wait for its connection.
        let since = if self.talk.lock().has_had_an_answer { came } else { self.asked };
        if !self.sends.may_pass(self.place, since).await {
            return Err(io::Error::other("a request might have been sent twice"));
        }
        self.talk.lock().note_sent(came);
        Ok(())
    }

    async fn to_browser(&self, mut server: ReadHalf<'_>, mut browser: WriteHalf<'_>) -> io::Result<()> {
        let mut buffer = vec![0; BUFFER_BYTES];
        loop {
            let length = server.read(&mut buffer).await.inspect_err(|_| self.note_end(End::Reset))?;
            if length == 0 {
                self.note_end(End::Closed);
                return browser.shutdown().await;
            }
            // The browser acts on TLS's own farewell, and does not wait for the connection's end.
            if self.talk.lock().note_received(&buffer[..length]) {
                self.note_end(End::Closed);
            }
            browser.write_all(&buffer[..length]).await?;
        }
    }
}
