use super::*;
use rumqttc::v5::mqttbytes::v5::{Packet, PublishProperties, SubscribeReasonCode};
use rumqttc::v5::{Client, Event, MqttOptions, mqttbytes::QoS};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub const INBOX: &str = "a2a/agent/browser.web-automate/inbox";
pub const NOTIFY: &str = "a2a/notify/browser.web-automate";

#[derive(Clone, Debug)]
pub struct Heard {
    pub topic: String,
    pub message: Value,
    pub correlation: Option<Vec<u8>>,
}

/// A caller, which hears its own inbox.
pub struct Bus {
    client: Client,
    pub name: String,
    pub token: Option<String>,
    pub heard: Arc<Log<Heard>>,
    /// The answer to each subscription, in order. A lost connection refuses the next one, even before it is asked for.
    grants: Arc<Log<bool>>,
    subscriptions: AtomicUsize,
}

pub fn new_id() -> String {
    uuid::Uuid::new_v4().to_string()
}

impl Bus {
    /// With a password, it signs in, and sends that as its token too.
    pub fn try_new(port: u16, name: &str, password: Option<&str>) -> Option<Self> {
        let mut options = MqttOptions::new(new_id(), "127.0.0.1", port);
        let mut network = rumqttc::NetworkOptions::new();
        network.set_tcp_nodelay(true);
        options.set_network_options(network).set_max_packet_size(Some(64 << 20));
        if let Some(password) = password {
            options.set_credentials(name, password);
        }
        let (client, mut connection) = Client::new(options, 1024);
        let (heard, grants) = (Arc::<Log<Heard>>::default(), Arc::<Log<bool>>::default());
        let (hearing, granting) = (heard.clone(), grants.clone());
        std::thread::spawn(move || {
            for event in connection.iter().map_while(Result::ok) {
                match event {
                    Event::Incoming(Packet::SubAck(ack)) => {
                        granting.push(matches!(ack.return_codes[..], [SubscribeReasonCode::Success(_)]))
                    }
                    Event::Incoming(Packet::Publish(publish)) => hearing.push(Heard {
                        topic: String::from_utf8_lossy(&publish.topic).into(),
                        message: serde_json::from_slice(&publish.payload).unwrap_or_default(),
                        correlation: publish
                            .properties
                            .and_then(|properties| properties.correlation_data)
                            .map(Into::into),
                    }),
                    _ => {}
                }
            }
            granting.push(false);
        });
        let bus =
            Self { client, name: name.into(), token: password.map(Into::into), heard, grants, subscriptions: 0.into() };
        bus.subscribe(&format!("a2a/agent/{name}/inbox")).then_some(bus)
    }

    pub fn new(port: u16, name: &str) -> Self {
        Self::try_new(port, name, None).unwrap()
    }

    /// Returns whether the broker granted it.
    pub fn subscribe(&self, filter: &str) -> bool {
        let start = self.subscriptions.fetch_add(1, Relaxed);
        self.client.subscribe(filter, QoS::AtLeastOnce).is_ok() && self.grants.find(start, PATIENCE, |_| true).unwrap()
    }

    pub fn publish(&self, topic: &str, bytes: impl Into<Vec<u8>>, retain: bool, properties: PublishProperties) {
        let _ = self.client.publish_with_properties(topic, QoS::AtLeastOnce, retain, bytes.into(), properties);
    }

    /// Sends a message as this caller, and returns its id.
    pub fn send_to(&self, topic: &str, mut message: Value) -> String {
        let id = message["messageId"].as_str().map_or_else(new_id, Into::into);
        (message["messageId"], message["fromAgentId"]) = (json!(id), json!(self.name));
        message["headers"]["token"] = json!(self.token);
        self.publish(topic, message.to_string(), false, Default::default());
        id
    }

    pub fn send(&self, message: Value) -> String {
        self.send_to(INBOX, message)
    }

    pub fn reply_within(&self, start: usize, id: &str, limit: Duration) -> Option<Value> {
        let is_reply = |heard: &Heard| {
            heard.message["messageType"] == "TASK_RESPONSE" && heard.message["headers"]["requestId"] == id
        };
        self.heard.find(start, limit, is_reply).map(|heard| heard.message)
    }

    /// The payload of the first reply to a request.
    #[track_caller]
    pub fn reply(&self, id: &str) -> Value {
        self.reply_within(0, id, PATIENCE).expect("no reply came")["payload"].take()
    }

    /// The whole message that answers `message`.
    #[track_caller]
    pub fn exchange(&self, message: Value) -> Value {
        let start = self.heard.len();
        self.reply_within(start, &self.send(message), PATIENCE).expect("no reply came")
    }

    #[track_caller]
    pub fn ask(&self, message: Value) -> Value {
        self.exchange(message)["payload"].take()
    }

    #[track_caller]
    pub fn ok(&self, message: Value) -> Value {
        success(self.ask(message))
    }

    #[track_caller]
    pub fn fails(&self, message: Value, code: &str) -> Value {
        failure(self.ask(message), code)
    }

    /// The payload of the last `TASK_STATUS` of a request.
    #[track_caller]
    pub fn last_status(&self, id: &str) -> Value {
        self.heard
            .wait(|heard| heard.message["headers"]["requestId"] == id && heard.message["headers"]["final"] == true)
            .message["payload"]
            .take()
    }

    /// What the notify topic says of a gate in `state`.
    #[track_caller]
    pub fn notified(&self, gate: &Value, state: &str) -> Value {
        let about = |payload: &Value| payload["confirmId"] == gate["confirmId"] && payload["state"] == state;
        self.heard.wait(|heard| heard.topic == NOTIFY && about(&heard.message["payload"])).message["payload"].take()
    }

    pub fn resume(&self, gate: &Value, action: &str) -> Value {
        self.ask(json!({"action": "human.resume", "parameters": {"confirmId": gate["confirmId"], "action": action, "token": gate["token"]}}))
    }

    #[track_caller]
    pub fn open_with(&self, mut parameters: Value) -> Tab<'_> {
        (parameters["op"], parameters["timeoutMs"]) = (json!("open"), json!(60_000));
        let opened = self.ok(parameters);
        Tab { bus: self, id: text(&opened["sessionId"]), opened }
    }

    #[track_caller]
    pub fn open(&self, url: impl AsRef<str>) -> Tab<'_> {
        self.open_with(json!({"url": url.as_ref()}))
    }
}

impl Drop for Bus {
    fn drop(&mut self) {
        let _ = self.client.try_disconnect();
    }
}

/// A session.
pub struct Tab<'a> {
    pub bus: &'a Bus,
    pub id: String,
    pub opened: Value,
}

impl Tab<'_> {
    pub fn message(&self, op: &str, mut parameters: Value) -> Value {
        (parameters["op"], parameters["sessionId"]) = (json!(op), json!(self.id));
        parameters
    }

    #[track_caller]
    pub fn ask(&self, op: &str, parameters: Value) -> Value {
        self.bus.ask(self.message(op, parameters))
    }

    #[track_caller]
    pub fn ok(&self, op: &str, parameters: Value) -> Value {
        success(self.ask(op, parameters))
    }

    #[track_caller]
    pub fn fails(&self, op: &str, parameters: Value, code: &str) -> Value {
        failure(self.ask(op, parameters), code)
    }

    /// Sends an action that must be held. Returns its request's id, and the gate with its token.
    #[track_caller]
    pub fn held(&self, op: &str, parameters: Value) -> (String, Value) {
        let id = self.bus.send(self.message(op, parameters));
        let gate = failure(self.bus.reply(&id), "APPROVAL_REQUIRED")["result"].take();
        (id, self.bus.notified(&gate, "PENDING"))
    }

    #[track_caller]
    pub fn go(&self, url: impl AsRef<str>) -> Value {
        self.ok("navigate", json!({"url": url.as_ref()}))
    }

    #[track_caller]
    pub fn click(&self, wording: &str) -> Value {
        self.ok("click", json!({"text": wording}))
    }

    #[track_caller]
    pub fn fill(&self, label: &str, value: &str) -> Value {
        self.ok("fill", json!({"label": label, "value": value}))
    }

    /// Waits for a text, or for any target.
    #[track_caller]
    pub fn shows(&self, wanted: impl Into<Value>) {
        let wanted = wanted.into();
        let mut target = if wanted.is_string() { json!({"text": wanted}) } else { wanted };
        target["waitMs"] = json!(25_000);
        self.ok("wait", target);
    }

    #[track_caller]
    pub fn snapshot(&self) -> String {
        text(&self.ok("snapshot", json!({}))["text"])
    }

    /// The ref on the first line of a new snapshot that has `wording`.
    #[track_caller]
    pub fn find(&self, wording: &str) -> u64 {
        let snapshot = self.snapshot();
        let Some(found) = ref_in(&snapshot, wording) else { panic!("no ref for {wording:?} in:\n{snapshot}") };
        found
    }
}

pub fn ref_in(snapshot: &str, wording: &str) -> Option<u64> {
    let before = |line: &str| line[..line.find(wording)?].rsplit_once('[')?.1.split_once(']')?.0.parse().ok();
    snapshot.lines().find_map(before)
}

/// The bytes of an artifact, as `artifact.get` gives them.
pub fn fetch(bus: &Bus, artifact: &Value) -> Vec<u8> {
    use base64::prelude::*;
    let (mut bytes, mut offset) = (Vec::new(), json!(0));
    while !offset.is_null() {
        let piece = bus.ok(json!({"op": "artifact.get", "artifactId": artifact["artifactId"], "offset": offset}));
        bytes.extend(BASE64_STANDARD.decode(text(&piece["base64"])).unwrap());
        offset = piece["next"].clone();
    }
    bytes
}
