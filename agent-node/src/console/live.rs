//! The live view: pictures of one session go out, and the person's input comes in, while its gate is pending.
//! Input is passed to the browser and to nothing else: it is never logged or stored.

use crate::gate::{Gate, State};
use crate::{node::Node, session::Session};
use agent_spi::driver::{Browser, Input};
use axum::extract::ws::{Message, WebSocket};
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::{Notify, Semaphore};
use tokio::time::timeout;

/// Pictures that may be on their way at once. More would only put the view behind on a slow line.
const UNSEEN_FRAMES: usize = 2;
const BUSY_PAUSE: Duration = Duration::from_millis(25);
const IDLE_PAUSE: Duration = Duration::from_millis(250);
const CALL_LIMIT: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Said {
    /// A picture has been drawn.
    Seen,
    Tab {
        tab: u32,
    },
    #[serde(untagged)]
    Input(Input),
}

struct View {
    session: Arc<Session>,
    gate_id: String,
    credit: Semaphore,
    stirred: Notify,
}

impl View {
    fn browser(&self) -> Option<Arc<dyn Browser>> {
        self.session.browser().ok().filter(|_| self.session.pending_gate().as_ref() == Some(&self.gate_id))
    }

    async fn take_input(&self, from: &mut SplitStream<WebSocket>) {
        while let Some(Ok(message)) = from.next().await {
            let said = message.to_text().ok().and_then(|text| serde_json::from_str(text).ok());
            match (said, self.browser()) {
                (Some(Said::Seen), _) if self.credit.available_permits() < UNSEEN_FRAMES => {
                    self.credit.add_permits(1);
                    continue;
                }
                (Some(Said::Tab { tab }), Some(browser)) => drop(timeout(CALL_LIMIT, browser.switch_tab(tab)).await),
                (Some(Said::Input(input)), Some(browser)) => drop(timeout(CALL_LIMIT, browser.input(input)).await),
                _ => continue,
            }
            self.stirred.notify_one();
        }
    }

    /// What the page's picture does not show: its address, its tabs and its dialogs. A new tab is followed.
    async fn describe(&self, browser: &dyn Browser) -> Value {
        let news = browser.news().await;
        if let Some(popup) = news.new_tabs.last() {
            let _ = browser.switch_tab(popup.tab).await;
        }
        let (page, tabs, options) =
            tokio::join!(browser.page(), browser.tabs(), timeout(CALL_LIMIT, browser.open_list()));
        let about = json!({"type": "page", "url": page.url, "title": page.title, "tabs": tabs, "dialog": browser.dialog(), "alerts": news.alerts, "options": options.unwrap_or_default()});
        self.session.state.lock().page = page;
        self.session.strike(Ok(about)).unwrap_or_default()
    }

    async fn show(&self, to: &mut SplitSink<WebSocket, Message>) -> Option<()> {
        let (mut told, mut shown, mut busy_at) = (Value::Null, Vec::new(), Instant::now());
        loop {
            let credit = self.credit.acquire().await.ok()?;
            if let Some(browser) = self.browser() {
                let (about, frame) = tokio::join!(self.describe(&*browser), timeout(CALL_LIMIT, browser.frame(None)));
                if about != told || about["alerts"] != json!([]) {
                    to.send(about.to_string().into()).await.ok()?;
                    told = about;
                }
                if let Some(jpeg) = frame.ok().and_then(Result::ok).filter(|jpeg| *jpeg != shown) {
                    to.send(jpeg.clone().into()).await.ok()?;
                    credit.forget();
                    (shown, busy_at) = (jpeg, Instant::now());
                }
            }
            let pause = if busy_at.elapsed() < IDLE_PAUSE { BUSY_PAUSE } else { IDLE_PAUSE };
            if timeout(pause, self.stirred.notified()).await.is_ok() {
                busy_at = Instant::now();
            }
        }
    }
}

/// The state in which the gate ends.
async fn end_of(node: &Node, gate_id: &str) -> Option<State> {
    let mut changes = node.changes.subscribe();
    loop {
        match node.store.get::<Gate>(gate_id).ok()??.state {
            State::Pending => changes.changed().await.ok()?,
            ended => return Some(ended),
        }
    }
}

pub async fn serve(node: Arc<Node>, gate: Gate, socket: WebSocket) {
    let (mut to, mut from) = socket.split();
    let viewing = async {
        // An approval gets no view: what is approved must stay what was shown.
        let Some(session) = node.sessions.get(&gate.session_id).filter(|_| gate.action.is_none()) else {
            return from.by_ref().for_each(async |_| {}).await;
        };
        let view = View {
            session,
            gate_id: gate.confirm_id.clone(),
            credit: Semaphore::new(UNSEEN_FRAMES),
            stirred: Notify::new(),
        };
        tokio::select! { () = view.take_input(&mut from) => {}, _ = view.show(&mut to) => {} }
    };
    let ended = tokio::select! {
        biased;
        ended = end_of(&node, &gate.confirm_id) => ended,
        () = node.draining.cancelled() => None,
        () = viewing => None,
    };
    if let Some(state) = ended {
        let _ = timeout(CALL_LIMIT, to.send(json!({"type": "ended", "state": state}).to_string().into())).await;
    }
    let _ = timeout(CALL_LIMIT, to.close()).await;
}
