//! The inside of a node with a fake site, and a caller who stands where the bus would.

use crate::clock::Clock;
use crate::inbox::{Delivery, Hop, Inbox};
use crate::notice::Queue;
use crate::serve::node::open_store;
use crate::serve::parts::{Leaves, SessionParts, start_inside};
use crate::settings::Settings;
pub use agent_fake::{Document, Site};
pub use serde_json::{Value, json};
pub use std::time::Duration;
use std::{path::Path, sync::Arc};
use tokio::time::Instant;
use tokio_util::task::AbortOnDropHandle;

pub const HOME: &str = "https://portal.test/";
pub const MINUTE: Duration = Duration::from_secs(60);
/// The fake clock starts in October 2026.
pub const START_MS: u64 = 1_791_400_000_000;
/// On the fake clock. It only ends a wait for what never comes.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct FakeNode {
    pub site: Arc<Site>,
    inbox: Inbox,
    published: Queue,
    /// What has been published, and no wait has taken yet.
    unread: Vec<Value>,
    _tasks: Vec<AbortOnDropHandle<()>>,
    folder: tempfile::TempDir,
}

/// Moves the clock on at once, and lets the node catch up.
pub async fn pass(time: Duration) {
    tokio::time::advance(time).await;
    tokio::time::sleep(Duration::from_millis(500)).await;
}

#[track_caller]
pub fn success(mut reply: Value) -> Value {
    assert_eq!(reply["success"], true, "{reply}");
    reply["result"].take()
}

#[track_caller]
pub fn failure(mut reply: Value, code: &str) -> Value {
    assert_eq!(reply["errorCode"], code, "{reply}");
    reply["result"].take()
}

/// A request for `op` in a session.
pub fn on(session: &Value, op: &str, mut parameters: Value) -> Value {
    parameters["op"] = json!(op);
    parameters["sessionId"] = session.clone();
    parameters
}

fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_file() {
            // The node may remove a file meanwhile.
            assert!(std::fs::copy(&from, to).is_ok() || !from.exists(), "{from:?} cannot be copied");
        } else if from.is_dir() && !from.ends_with("scratch") {
            copy_folder(&from, &to);
        }
    }
}

impl FakeNode {
    /// A node with these lines of settings, whose site has `home` at [`HOME`].
    pub async fn start(settings: &str, home: Document) -> Self {
        Self::start_in(tempfile::tempdir().unwrap(), settings, home, START_MS).await
    }

    /// The node that would start if this one were killed once the tasks that are ready have had one turn.
    pub async fn after_a_kill(&self, home: Document) -> Self {
        self.back_at(START_MS, "", home).await
    }

    /// The same, with these settings, and with its clock at `epoch_ms`.
    pub async fn back_at(&self, epoch_ms: u64, settings: &str, home: Document) -> Self {
        let copy = tempfile::tempdir().unwrap();
        let (from, to) = (self.folder.path().to_owned(), copy.path().to_owned());
        tokio::spawn(async move { copy_folder(&from, &to) }).await.unwrap();
        Self::start_in(copy, settings, home, epoch_ms).await
    }

    async fn start_in(folder: tempfile::TempDir, settings: &str, home: Document, epoch_ms: u64) -> Self {
        let mut settings: Settings = toml::from_str(settings).unwrap();
        settings.node.data_dir = folder.path().into();
        settings.policy.allow_domains = vec!["portal.test".into()];
        settings.browser.spare = false;
        let site = Arc::new(Site::default());
        site.put(HOME, home);

        let clock = Clock::Fake { epoch_ms, since: Instant::now() };
        let (store, roster, policy) = open_store(&settings, clock).unwrap();
        let (leaves, published) = Leaves::build(&settings, store, roster, policy, clock, "http://node.test").unwrap();
        leaves.outbox.set_connected(true);
        let parts = SessionParts::build(&settings, &leaves, site.clone()).unwrap();
        let (inside, tasks) = start_inside(&settings, &leaves, &parts).await.unwrap();
        Self { site, inbox: inside.inbox, published, unread: Vec::new(), _tasks: tasks, folder }
    }

    /// Sends a request without waiting, and returns its id.
    pub async fn send(&self, mut request: Value) -> Value {
        if request["messageId"].is_null() {
            request["messageId"] = json!(uuid::Uuid::new_v4().to_string());
        }
        request["fromAgentId"] = json!("caller");
        let bytes = request.to_string().into();
        let delivery =
            Delivery { bytes, hop: Hop::Any, response_topic: None, correlation: None, ack: None, direct: None };
        self.inbox.deliver(delivery).await;
        request["messageId"].take()
    }

    /// Takes the first published message that is `wanted`, waiting for it if need be.
    pub async fn hear(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(at) = self.unread.iter().position(&wanted) {
                return self.unread.remove(at);
            }
            let Ok(Some(queued)) = tokio::time::timeout(PATIENCE, self.published.next()).await else {
                panic!("it never came; there is {:#?}", self.unread);
            };
            self.unread.push(serde_json::from_slice(&queued.outgoing.payload).unwrap());
        }
    }

    /// The whole message that answers a request.
    pub async fn response(&mut self, id: &Value) -> Value {
        self.hear(|message| message["messageType"] == "TASK_RESPONSE" && message["headers"]["requestId"] == *id).await
    }

    pub async fn ask(&mut self, request: Value) -> Value {
        let id = self.send(request).await;
        self.response(&id).await["payload"].take()
    }

    pub async fn last_status(&mut self, id: &str) -> Value {
        let is_last = |message: &Value| message["headers"]["requestId"] == id && message["headers"]["final"] == true;
        self.hear(is_last).await["payload"].take()
    }

    /// The next notification of a gate in `state`, as the notify topic has it.
    pub async fn notified(&mut self, state: &str) -> Value {
        let has_link = |gate: &Value| state != "PENDING" || gate["token"].is_string();
        let is_it = |message: &Value| {
            message["messageType"] == "NOTIFICATION"
                && message["payload"]["state"] == state
                && has_link(&message["payload"])
        };
        self.hear(is_it).await["payload"].take()
    }

    /// Opens a session at [`HOME`], and returns its id.
    pub async fn open(&mut self) -> Value {
        success(self.ask(json!({"op": "open", "url": HOME})).await)["sessionId"].take()
    }

    pub async fn resume(&mut self, gate: &Value, action: &str) -> Value {
        self.ask(resume(gate, action)).await
    }

    /// What has reached the site, but for the loading of pages.
    pub fn input(&self) -> Vec<String> {
        self.site.received().into_iter().filter(|what| !what.starts_with("load ")).collect()
    }
}

pub fn resume(gate: &Value, action: &str) -> Value {
    json!({"op": "human.resume", "confirmId": gate["confirmId"], "token": gate["token"], "action": action})
}
