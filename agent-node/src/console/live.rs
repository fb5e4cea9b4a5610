//! The live view: pictures of one session go out, and the person's input comes in, while its gate is pending.
//! Input is passed to the browser and to nothing else: it is never logged or stored.

use crate::session::{Gates, Session};
use crate::{clock, policy::PersonGuard, signals::Shutdown};
use agent_spi::browser::{Browser, Permit, gesture::Relay};
use agent_spi::driver::{Dialog, Input, Progress, Tab};
use agent_spi::results::GateState;
use axum::extract::ws::{Message, WebSocket};
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::{sync::Arc, time::Duration};
use tokio::sync::{Notify, Semaphore};
use tokio::time::{Instant, timeout};

/// Pictures that may be on their way at once. More would only put the view behind on a slow line.
const UNSEEN_FRAMES: usize = 2;
const BUSY_PAUSE: Duration = Duration::from_millis(25);
const IDLE_PAUSE: Duration = Duration::from_millis(250);
const CALL_LIMIT: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum FromViewer {
    /// A picture has been drawn.
    Seen,
    Tab {
        tab: u32,
    },
    #[serde(untagged)]
    Input(Input),
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum ToViewer<'a> {
    Page(&'a About),
    Ended { state: GateState },
}

/// What the page's picture does not show.
#[derive(PartialEq, Serialize)]
struct About {
    url: String,
    title: String,
    tabs: Vec<Tab>,
    dialog: Option<Dialog>,
    alerts: Vec<String>,
    /// Those of a native drop-down that is open.
    options: Vec<String>,
}

struct View {
    session: Arc<Session>,
    gate_id: String,
    /// One permit for each picture that may still be sent.
    credit: Semaphore,
    input_came: Notify,
}

impl View {
    fn browser(&self) -> Option<Arc<dyn Browser>> {
        self.session.browser().ok().filter(|_| self.session.gate_id().as_ref() == Some(&self.gate_id))
    }

    async fn take_input(&self, from: &mut SplitStream<WebSocket>) {
        while let Some(Ok(message)) = from.next().await {
            let said = message.to_text().ok().and_then(|text| serde_json::from_str(text).ok());
            // The person sees what came of their input, so a failure is not reported.
            match (said, self.browser()) {
                (Some(FromViewer::Seen), _) if self.credit.available_permits() < UNSEEN_FRAMES => {
                    self.credit.add_permits(1);
                    continue;
                }
                (Some(FromViewer::Tab { tab }), Some(browser)) => {
                    drop(timeout(CALL_LIMIT, browser.switch_tab(tab)).await)
                }
                (Some(FromViewer::Input(input)), Some(browser)) => {
                    drop(timeout(CALL_LIMIT, self.relay(&*browser, input)).await)
                }
                _ => continue,
            }
            self.input_came.notify_one();
        }
    }

    async fn relay(&self, browser: &dyn Browser, input: Input) -> agent_spi::Result<()> {
        let guard = PersonGuard(self.session.egress());
        let progress = Progress::on_clock(clock::instant() + CALL_LIMIT, clock::instant);
        browser.relay(Permit::ask(&guard, Relay::new(input), &progress).await?).await
    }

    /// A new tab is followed.
    async fn describe(&self, browser: &dyn Browser) -> About {
        let news = browser.news().await;
        if let Some(popup) = news.new_tabs.last() {
            let _ = browser.switch_tab(popup.tab).await;
        }
        let (page, tabs, options) =
            tokio::join!(browser.page(), browser.tabs(), timeout(CALL_LIMIT, browser.open_list()));
        self.session.note_page(page.clone());
        let options = options.unwrap_or_default();
        About { url: page.url, title: page.title, tabs, dialog: browser.dialog(), alerts: news.alerts, options }
    }

    /// Returns once the viewer is gone.
    async fn show(&self, to: &mut SplitSink<WebSocket, Message>) -> Option<()> {
        let mut told = None;
        let mut shown = Vec::new();
        let mut busy_at = Instant::now();
        loop {
            let credit = self.credit.acquire().await.ok()?;
            if let Some(browser) = self.browser() {
                let (about, frame) = tokio::join!(self.describe(&*browser), timeout(CALL_LIMIT, browser.frame(None)));
                if told.as_ref() != Some(&about) || !about.alerts.is_empty() {
                    let redacted = self.session.redact(Ok(json!(ToViewer::Page(&about)))).ok()?;
                    to.send(redacted.to_string().into()).await.ok()?;
                    told = Some(about);
                }
                if let Ok(Ok(jpeg)) = frame
                    && jpeg != shown
                {
                    to.send(jpeg.clone().into()).await.ok()?;
                    credit.forget();
                    shown = jpeg;
                    busy_at = Instant::now();
                }
            }
            let pause = if busy_at.elapsed() < IDLE_PAUSE { BUSY_PAUSE } else { IDLE_PAUSE };
            if timeout(pause, self.input_came.notified()).await.is_ok() {
                busy_at = Instant::now();
            }
        }
    }
}

/// Serves one viewer until the gate ends. With no session, that end is all that the viewer is told.
pub async fn serve(
    socket: WebSocket,
    gate_id: String,
    session: Option<Arc<Session>>,
    gates: Arc<Gates>,
    shutdown: Shutdown,
) {
    let (mut to, mut from) = socket.split();
    let viewing = async {
        let Some(session) = session else { return from.by_ref().for_each(async |_| {}).await };
        let view = View {
            session,
            gate_id: gate_id.clone(),
            credit: Semaphore::new(UNSEEN_FRAMES),
            input_came: Notify::new(),
        };
        tokio::select! { () = view.take_input(&mut from) => {}, _ = view.show(&mut to) => {} }
    };
    let ended = tokio::select! {
        biased;
        ended = gates.wait_until(&gate_id, |gate| !gate.is_pending()) => ended.ok(),
        () = shutdown.begun() => None,
        () = viewing => None,
    };
    if let Some(gate) = ended {
        let _ = timeout(CALL_LIMIT, to.send(json!(ToViewer::Ended { state: gate.state }).to_string().into())).await;
    }
    let _ = timeout(CALL_LIMIT, to.close()).await;
}
