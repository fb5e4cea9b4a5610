//! The results of the ops that start, move and end a session.

use super::page::{Done, OnPage};
use crate::driver::Tab;
use crate::ops;

results! {
    pub struct Opened {
        session_id: String,
    }
    optional {
        /// With `url`: the page's HTTP status, or null if it had none.
        status: Option<u16>,
    }
}
gives!(ops::Open => OnPage<Opened>,
    r#"{"url": "https://portal.example/", "profile": "tax"}"#,
    r#"{"sessionId": "n1.3f…", "status": 200}"#);

results! {
    pub struct Closed {
        session_id: String,
        closed: bool,
    }
    lists {
        /// Why the profile was not saved.
        warnings: String,
    }
}
gives!(ops::Close => Closed, "{}", r#"{"sessionId": "n1.3f…", "closed": true}"#);

results! {
    pub struct Frozen {
        session_id: String,
        frozen: bool,
    }
    lists {
        /// That the node's disk has not yet taken the record of it.
        warnings: String,
    }
}
gives!(ops::SessionFreeze => Frozen, r#"{"comment": "wrong account"}"#, r#"{"sessionId": "n1.3f…", "frozen": true}"#);

results! {
    /// It does not say whether that request had ended already: its own reply does.
    pub struct CalledOff {
        session_id: String,
        request_id: String,
    }
}
gives!(ops::RequestCancel => CalledOff, r#"{"requestId": "m7"}"#, r#"{"sessionId": "n1.3f…", "requestId": "m7"}"#);

results! {
    pub struct Navigated {
        /// The page's HTTP status, if it had one.
        status: Option<u16>,
    }
}
gives!(ops::Navigate => OnPage<Navigated>, r#"{"url": "https://portal.example/invoices"}"#, r#"{"status": 200}"#);

results! {
    pub struct TabList {
        tabs: Vec<Tab>,
    }
}
gives!(ops::Tabs => OnPage<TabList>,
    r#"{"action": "switch", "tab": 2}"#,
    r#"{"tabs": [{"tab": 2, "url": "https://portal.example/help", "title": "Help", "active": true}]}"#);

gives!(ops::Dialog => OnPage<Done>, r#"{"accept": true}"#, "{}");
