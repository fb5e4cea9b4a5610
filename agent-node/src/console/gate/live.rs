//! The live view: pictures of one session go out, and the person's input comes in, while its gate is pending.
//! Input is passed to the browser, and is never logged. A gate that records learns of it from the page.

use super::audience::Audience;
use super::ending::Ending;
use crate::gate::GateRecord;
use crate::session::{Gates, Session};
use crate::{clock, policy::PersonGuard, signals::Shutdown};
use agent_spi::browser::{Browser, Permit, gesture::Relay, gesture::Travel};
use agent_spi::driver::{Dialog, Input, Offstage, Progress, Tab};
use agent_spi::ops::History;
use axum::extract::ws::{Message, WebSocket};
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::{path::PathBuf, sync::Arc, time::Duration};
use tokio::sync::{Notify, Semaphore};
use tokio::time::{Instant, timeout};

/// Pictures that may be on their way at once. More would only put the view behind on a slow line.
const UNSEEN_FRAMES: usize = 2;
const BUSY_PAUSE: Duration = Duration::from_millis(25);
const IDLE_PAUSE: Duration = Duration::from_millis(250);
/// A viewer that hears nothing for some of these takes the line for dead.
const BEAT: Duration = Duration::from_secs(2);
const LOAD_LIMIT: Duration = Duration::from_secs(60);
const CALL_LIMIT: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum FromViewer {
    /// A picture has been drawn.
    Seen,
    Tab {
        tab: u32,
    },
    Travel {
        step: History,
    },
    /// Gives the open chooser the files that have come, or cancels it.
    Files {
        cancels: bool,
    },
    #[serde(untagged)]
    Input(Input),
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum ToViewer<'a> {
    Page(&'a About),
    Beat,
    /// The gate is pending, and its browser is not running.
    NoBrowser,
    /// Why Back or Reload has done nothing.
    Refused {
        why: String,
    },
    Ended(Ending),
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
    #[serde(flatten)]
    offstage: Offstage,
    loading: bool,
    failure: Option<String>,
    blocked: Vec<String>,
    reopened: bool,
    /// It changes with the steps that have been recorded.
    lesson: Option<u64>,
}

struct View {
    session: Arc<Session>,
    gate_id: String,
    audience: Arc<Audience>,
    refusal: parking_lot::Mutex<Option<String>>,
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
                (Some(FromViewer::Travel { step }), Some(browser)) if !self.may_only_look() => {
                    // A page that is slow to come goes on loading, and holds up no further input.
                    let outcome = timeout(CALL_LIMIT, self.travel(&*browser, step)).await;
                    *self.refusal.lock() = outcome.ok().and_then(Result::err).map(|error| error.message);
                }
                (Some(FromViewer::Files { cancels }), Some(browser)) => {
                    let files = Some(self.audience.take_files()).filter(|_| !cancels).unwrap_or_default();
                    let (ids, paths): (Vec<_>, _) =
                        files.into_iter().map(|file| (file.artifact_id, PathBuf::from(file.path))).unzip();
                    if let Some(lesson) = self.session.lesson().filter(|_| !ids.is_empty()) {
                        lesson.lock().take_files(ids);
                    }
                    drop(timeout(CALL_LIMIT, self.relay(&*browser, Input::Files { paths })).await)
                }
                (Some(FromViewer::Input(input)), Some(browser)) => {
                    drop(timeout(CALL_LIMIT, self.relay(&*browser, input)).await)
                }
                _ => continue,
            }
            self.input_came.notify_one();
        }
    }

    /// A step that submits is done by its run, which must know of it, and never by hand.
    fn may_only_look(&self) -> bool {
        self.session.gate().and_then(|gate| gate.repair).is_some_and(|repair| repair.submits)
    }

    async fn relay(&self, browser: &dyn Browser, input: Input) -> agent_spi::Result<()> {
        if !matches!(input, Input::Move { held: false, .. } | Input::Wheel { .. }) && self.may_only_look() {
            return Ok(());
        }
        let guard = PersonGuard(self.session.egress());
        let progress = Progress::on_clock(clock::instant() + CALL_LIMIT, clock::instant);
        browser.relay(Permit::ask(&guard, Relay::new(input), &progress).await?).await
    }

    async fn travel(&self, browser: &dyn Browser, step: History) -> agent_spi::Result<()> {
        let guard = PersonGuard(self.session.egress());
        let progress = Progress::on_clock(clock::instant() + LOAD_LIMIT, clock::instant);
        browser.history(Permit::ask(&guard, Travel::new(step), &progress).await?).await.map(drop)
    }

    /// A new tab is followed.
    async fn describe(&self, browser: &dyn Browser, last_alert: &mut u64) -> About {
        let news = browser.news().await;
        self.audience.hear(news.alerts);
        if let Some(popup) = news.new_tabs.last() {
            let _ = browser.switch_tab(popup.tab).await;
        }
        // The options are read before their list's place, so that a list which has just opened never comes without it.
        let options = timeout(CALL_LIMIT, browser.open_list()).await.unwrap_or_default();
        let (page, tabs, offstage) =
            tokio::join!(browser.page(), browser.tabs(), timeout(CALL_LIMIT, browser.offstage()));
        self.session.note_page(page.clone());
        if self.session.lesson().is_some() {
            let _ = timeout(CALL_LIMIT, browser.keep_watching()).await;
        }
        About {
            lesson: self.session.lesson().map(|lesson| lesson.lock().version),
            options,
            url: page.url,
            title: page.title,
            tabs,
            dialog: browser.dialog(),
            alerts: self.audience.alerts_after(last_alert),
            offstage: offstage.unwrap_or_default(),
            loading: page.ready_state == "loading",
            failure: page.failure,
            blocked: self.session.egress().blocked_hosts(),
            reopened: self.session.gate().is_some_and(|gate| gate.reopened),
        }
    }

    async fn tell(&self, to: &ViewerSocket, message: ToViewer<'_>) -> Option<()> {
        to.lock().await.send(self.session.redact(Ok(json!(message))).ok()?.to_string().into()).await.ok()
    }

    /// Returns once the viewer is gone.
    async fn show(&self, to: &ViewerSocket) -> Option<()> {
        let mut told = None;
        let mut shown = Vec::new();
        let mut last_alert = 0;
        let mut busy_at = Instant::now();
        loop {
            let credit = self.credit.acquire().await.ok()?;
            let refusal = self.refusal.lock().take();
            if let Some(why) = refusal {
                self.tell(to, ToViewer::Refused { why }).await?;
            }
            if let Some(browser) = self.browser() {
                let describing = self.describe(&*browser, &mut last_alert);
                let (about, frame) = tokio::join!(describing, timeout(CALL_LIMIT, browser.frame(None)));
                if told.as_ref() != Some(&about) || !about.alerts.is_empty() {
                    self.tell(to, ToViewer::Page(&about)).await?;
                    told = Some(about);
                }
                if let Ok(Ok(jpeg)) = frame
                    && jpeg != shown
                {
                    to.lock().await.send(jpeg.clone().into()).await.ok()?;
                    credit.forget();
                    shown = jpeg;
                    busy_at = Instant::now();
                }
            } else {
                told = None;
                self.tell(to, ToViewer::NoBrowser).await?;
            }
            let pause = if busy_at.elapsed() < IDLE_PAUSE { BUSY_PAUSE } else { IDLE_PAUSE };
            if timeout(pause, self.input_came.notified()).await.is_ok() {
                busy_at = Instant::now();
            }
        }
    }
}

type ViewerSocket = tokio::sync::Mutex<SplitSink<WebSocket, Message>>;

async fn say(to: &ViewerSocket, message: ToViewer<'_>) -> Option<()> {
    to.lock().await.send(json!(message).to_string().into()).await.ok()
}

async fn beat(to: &ViewerSocket) {
    while say(to, ToViewer::Beat).await.is_some() {
        tokio::time::sleep(BEAT).await;
    }
}

/// One viewer's place at a gate.
pub struct Seat {
    pub gate_id: String,
    /// With none, the gate's end is all that the viewer is told.
    pub session: Option<Arc<Session>>,
    pub audience: Arc<Audience>,
    pub gates: Arc<Gates>,
    pub shutdown: Shutdown,
}

impl Seat {
    /// Serves the viewer until the gate is over. An approval's end is told twice: when it is given, and with its outcome.
    pub async fn serve(self, socket: WebSocket, ending_of: impl Fn(&GateRecord) -> Ending) {
        let (to, mut from) = socket.split();
        let to = ViewerSocket::new(to);
        let viewing = async {
            let Some(session) = self.session.clone() else { return from.by_ref().for_each(async |_| {}).await };
            let view = View {
                session,
                gate_id: self.gate_id.clone(),
                audience: self.audience.clone(),
                refusal: Default::default(),
                credit: Semaphore::new(UNSEEN_FRAMES),
                input_came: Notify::new(),
            };
            tokio::select! { () = view.take_input(&mut from) => {}, _ = view.show(&to) => {} }
        };
        let ending = async {
            let decided = self.gates.wait_until(&self.gate_id, |gate| !gate.is_pending()).await.ok()?;
            if !decided.is_over() {
                say(&to, ToViewer::Ended(ending_of(&decided))).await?;
            }
            self.gates.wait_until(&self.gate_id, GateRecord::is_over).await.ok()
        };
        let ended = tokio::select! {
            biased;
            ended = ending => ended,
            () = self.shutdown.begun() => None,
            () = viewing => None,
            () = beat(&to) => None,
        };
        if let Some(gate) = ended {
            let _ = timeout(CALL_LIMIT, say(&to, ToViewer::Ended(ending_of(&gate)))).await;
        }
        let _ = timeout(CALL_LIMIT, to.into_inner().close()).await;
    }
}
