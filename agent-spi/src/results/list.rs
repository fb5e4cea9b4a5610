//! The results of the ops that list things, a page at a time.

use super::gate::Gate;
use super::message::KeptMessage;
use super::run::RunEntry;
use super::stored::{Schedule, StoredFlow};
use crate::ops;
use serde::{Serialize, de::DeserializeOwned};

/// A page of any list, whatever its items are called in the result.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ListPage<T> {
    pub items: Vec<T>,
    pub next: Option<usize>,
    pub missing_nodes: Option<Vec<String>>,
}

impl<T> ListPage<T> {
    pub fn new(items: Vec<T>, next: Option<usize>) -> Self {
        Self { items, next, missing_nodes: None }
    }
}

/// A result that is a page of a list.
pub trait List: Serialize + DeserializeOwned {
    type Item: Serialize;

    fn from_page(page: ListPage<Self::Item>) -> Self;
    fn into_page(self) -> ListPage<Self::Item>;
}

macro_rules! list {
    ($name:ident { $items:ident: $item:ty }) => {
        results! {
            pub struct $name {
                $items: Vec<$item>,
            }
            optional {
                /// The `offset` of the next page, while there is one.
                next: usize,
                /// When the whole fleet was asked: the nodes whose entries are missing.
                missing_nodes: Vec<String>,
            }
        }

        impl List for $name {
            type Item = $item;

            fn from_page(page: ListPage<$item>) -> Self {
                Self { $items: page.items, next: page.next, missing_nodes: page.missing_nodes }
            }

            fn into_page(self) -> ListPage<$item> {
                ListPage { items: self.$items, next: self.next, missing_nodes: self.missing_nodes }
            }
        }
    };
}

list!(SessionList { sessions: SessionEntry });
list!(GateList { gates: Gate });
list!(MessageList { messages: KeptMessage });
list!(RunList { runs: RunEntry });
list!(FlowList { flows: StoredFlow });
list!(ScheduleList { schedules: Schedule });
list!(BlockedList { blocked: BlockedHost });

states! { SessionState in "lowercase" { Open, Waiting, Frozen } }

results! {
    /// An open or frozen session.
    pub struct SessionEntry {
        session_id: String,
        state: SessionState,
        frozen: bool,
        owner: String,
        opened_at: u64,
        url: String,
        title: String,
        profile: Option<String>,
        /// Its pending gate.
        confirm_id: Option<String>,
    }

    /// A host that the policy has refused to one caller.
    pub struct BlockedHost {
        host: String,
        caller: String,
        count: u64,
        last_at: u64,
        reason: String,
    }
}

gives!(ops::Sessions => SessionList,
    r#"{"state": "open"}"#,
    r#"{"sessions": [{"sessionId": "n1.3f…", "state": "open", "frozen": false, "owner": "finance.bot", "openedAt": 1791400000000, "url": "https://portal.example/", "title": "发票查询", "profile": "tax", "confirmId": null}]}"#);

gives!(ops::Gates => GateList, r#"{"state": "PENDING", "fleet": true}"#, r#"{"gates": [], "missingNodes": ["n2"]}"#);

gives!(ops::Runs => RunList,
    r#"{"flow": "expenses", "status": "completed"}"#,
    r#"{"runs": [{"runId": "n1.7b…", "flow": "expenses", "status": "completed", "owner": "finance.bot", "beganAt": 1791400000000, "endedAt": 1791400052000}]}"#);

gives!(ops::Flows => FlowList, "{}", r#"{"flows": [{"name": "invoices", "version": 2, "storedAt": 1791400000000}]}"#);

gives!(ops::Schedules => ScheduleList,
    "{}",
    r#"{"schedules": [{"name": "monthly", "flow": "invoices", "cron": "0 9 2 * *", "timeZone": "Asia/Shanghai", "nextAt": 1793581200000, "lastAt": 1790902800000, "lastRunId": "n1.7b…", "lastStatus": "completed"}]}"#);

gives!(ops::Messages => MessageList,
    r#"{"requestId": "m1"}"#,
    r#"{"messages": [{"messageId": "77ab", "messageType": "TASK_RESPONSE", "fromAgentId": "browser.web-automate", "timestamp": 1791400000052, "headers": {"nodeId": "n1", "requestId": "m1"}, "payload": {"success": true}, "requestId": "m1", "status": "KEPT"}]}"#);

gives!(ops::Blocked => BlockedList,
    r#"{"limit": 1}"#,
    r#"{"blocked": [{"host": "cdn.example", "caller": "finance.bot", "count": 3, "lastAt": 1791400000000, "reason": "cdn.example is not allowed; …"}], "next": 1}"#);
