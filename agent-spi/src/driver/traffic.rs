//! What a browser tells of its requests, so that none that changes something is sent twice.

use std::time::Instant;

/// The events of one request have one `id`, which a redirect keeps. They may come a little out of order.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Traffic<'a> {
    /// A page has made a request, or is following a redirect.
    Began { id: &'a str, method: &'a str, url: &'a str, purpose: RequestPurpose },
    /// It has been written to a connection, for the first time since its last answer. The browser had it from `began`.
    Left { id: &'a str, began: Instant },
    /// The server has answered it, perhaps with a redirect.
    Answered { id: &'a str },
    /// More on that answer: when the try that got it was sent, and whether its connection carries several at once.
    AnswerDetails { id: &'a str, url: &'a str, sent: Option<Instant>, is_multiplexed: bool },
    /// Nothing more of it will be sent. `was_cancelled` if the page has given it up.
    Ended { id: &'a str, was_cancelled: bool },
    /// A tab has a new page.
    NewPage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum RequestPurpose {
    /// A page, a form, or a script's own request.
    Work,
    /// A picture, a script or a beacon.
    Other,
}
