//! Ops that start, move and end a session.

use super::declare::{exactly_one, invalid};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The size of the page in pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Viewport {
    #[schemars(range(min = 100, max = 4096))]
    pub width: u32,
    #[schemars(range(min = 100, max = 4096))]
    pub height: u32,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { width: 1280, height: 720 }
    }
}

op! {
    /// Starts a browser of its own, and returns its sessionId.
    "open" Open {
        /// The first page.
        pub url: Option<String>,
        /// The name under which the login is kept from one session to the next.
        pub profile: Option<String>,
        /// Shows a real window on the node's display, for certificate and USB-key logins.
        pub headed: Option<bool>,
        /// Default 1280 by 720.
        pub viewport: Option<Viewport>,
        /// A language tag, such as zh-CN.
        pub locale: Option<String>,
        /// Loads no pictures, captchas included.
        pub block_images: Option<bool>,
        /// Narrows the node's allow list for this session. It never widens it.
        pub allow_domains: Option<Vec<String>>,
        /// Keeps the session on the page at url: no other page and no other tab.
        pub single_page: Option<bool>,
    }
    check |op| {
        let is_tag = |tag: &String| (2..=35).contains(&tag.len()) && tag.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-');
        if !op.locale.as_ref().is_none_or(is_tag) {
            return Err(invalid("locale must be a language tag, such as zh-CN"));
        }
        if op.profile.as_ref().is_some_and(|name| !(1..=128).contains(&name.len()) || name.contains(char::is_control)) {
            return Err(invalid("profile must be a name of 1 to 128 bytes"));
        }
        Ok(())
    }
}

session_op! {
    /// Ends the session, and cancels its pending gate. Its artifacts stay.
    "close" Close {}
}

session_op! {
    /// The stop button: cuts the session's network for good, as a veto does.
    "session.freeze" SessionFreeze {
        /// Why.
        pub comment: Option<String>,
    }
}

session_op! {
    /// Calls off one of the caller's own requests in a session, whether it runs, waits or has yet to arrive. It fails with CANCELLED.
    "request.cancel" RequestCancel {
        /// The messageId of that request.
        #[schemars(length(max = 1024))]
        pub request_id: String,
    }
    check |op| match op.request_id.len() {
        1..=1024 => Ok(()),
        _ => Err(super::declare::invalid("requestId must have 1 to 1024 bytes")),
    }
}

words! { History { Back, Forward, Reload } }

action_op! {
    /// Loads a page, and returns its HTTP status.
    "navigate" Navigate {
        /// An http or https URL.
        pub url: Option<String>,
        /// In place of url.
        pub history: Option<History>,
    }
    check |op| exactly_one(&[op.url.is_some(), op.history.is_some()], "url or history")
}

words! { #[derive(Default)] TabAction { #[default] List, New, Switch, Close } }

session_op! {
    /// Lists, opens, switches or closes tabs.
    "tabs" Tabs {
        /// What to do.
        #[serde(default)]
        pub action: TabAction,
        /// The tab's number, for switch and close. Close defaults to the active tab.
        pub tab: Option<u32>,
        /// The page for a new tab. For switch and close, in place of tab: a part of the address of the newest such tab.
        pub url: Option<String>,
    }
    check |op| match op.action {
        TabAction::Switch if op.tab.is_none() && op.url.is_none() => Err(invalid("switch needs tab or url")),
        TabAction::List | TabAction::New if op.tab.is_some() => Err(invalid("tab goes with the actions switch and close")),
        TabAction::List if op.url.is_some() => Err(invalid("url goes with the actions new, switch and close")),
        _ if op.url.is_some() && op.tab.is_some() => Err(invalid("give tab or url, not both")),
        _ => Ok(()),
    }
}

action_op! {
    /// Answers the open confirm, prompt, login or beforeunload dialog.
    "dialog" Dialog {
        /// True for OK, false for Cancel.
        pub accept: bool,
        /// The answer to a prompt; to a login, USER:PASSWORD.
        pub value: Option<String>,
        /// The question that it must ask, numbers aside. Any other is left open, and the op fails.
        pub asks: Option<String>,
    }
}
