//! A new chore: its address, the session in which it is shown, and its draft until that is saved.

use super::shared::ConsoleVisit;
use crate::console::drafts::{TEACHING, Teaching, Unsaved};
use crate::console::gate::lesson_pages::Changed;
use crate::console::lesson_view::LessonView;
use crate::console::visit::Visit;
use crate::gate::GateRecord;
use crate::policy::Place;
use crate::teaching::Edit;
use crate::{clock::Clock, flow::today_in, store::Holding};
use agent_spi::results::{Gate, Opened, ProfileList, StoredFlow};
use agent_spi::{ErrorCode, Result};
use askama::Template;
use axum::Json;
use axum::extract::{Path, Query};
use axum::response::Response;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::{sync::Arc, time::Duration};
use tokio_util::sync::CancellationToken;

const MAX_DRAFTS: usize = 50;
const SHOWING_SECONDS: u64 = 2 * 3600;
const CLOSING_LIMIT: Duration = Duration::from_secs(15);

impl Unsaved {
    fn of(at: &ConsoleVisit, gate_id: &str) -> Result<Self> {
        let drafts = at.console.teaching.drafts.lock();
        let own = drafts.iter().find(|draft| draft.gate_id == gate_id && draft.owner == at.viewer.caller.id);
        own.cloned()
            .ok_or_else(|| ErrorCode::NotFound.because(at.v.t("This draft is no longer kept. Show the chore again.")))
    }

    fn view<'a>(&self, v: &'a Visit) -> LessonView<'a> {
        let lesson = self.lesson.lock();
        let mut draft = lesson.draft(false);
        draft.steps[0].insert("profile".into(), self.profile.clone().into());
        draft.steps[0].extend(self.headed.then(|| ("headed".into(), true.into())));
        let flow = Flow {
            name: &self.name,
            time_zone: &self.time_zone,
            on_stuck: "person",
            inputs: draft.inputs,
            login: draft.login,
            steps: draft.steps,
        };
        let mut view = LessonView::new(&lesson, v);
        view.flow = draft.faults.is_empty().then(|| json!(flow).to_string());
        view
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Flow<'a> {
    name: &'a str,
    time_zone: &'a str,
    on_stuck: &'a str,
    #[serde(skip_serializing_if = "agent_spi::Object::is_empty")]
    inputs: agent_spi::Object,
    #[serde(skip_serializing_if = "Option::is_none")]
    login: Option<agent_spi::Object>,
    steps: Vec<agent_spi::Object>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Wanted {
    name: String,
    address: String,
    headed: bool,
    time_zone: String,
}

#[derive(Template)]
#[template(path = "teach.html")]
struct FormPage<'a> {
    v: &'a Visit,
    at: &'a ConsoleVisit,
    wanted: Wanted,
    /// The viewer's drafts, each as its gate and its name.
    drafts: Vec<(String, String)>,
}

pub async fn form(at: ConsoleVisit, Query(wanted): Query<Wanted>) -> Response {
    let drafts = at.console.teaching.drafts.lock().clone().into_iter();
    let own = drafts.filter(|draft| draft.owner == at.viewer.caller.id && draft.closed.is_cancelled());
    let drafts = own.map(|draft| (draft.gate_id, draft.name)).collect();
    at.show(Ok(FormPage { v: &at.v, at: &at, wanted, drafts }))
}

#[derive(Default, Serialize)]
pub struct Begun {
    /// The page on which the chore is shown.
    link: Option<String>,
    error: Option<String>,
    /// A host that stands in the way, and that the viewer can allow.
    host: Option<String>,
}

pub async fn begin(at: ConsoleVisit, Json(mut wanted): Json<Wanted>) -> Json<Begun> {
    wanted.name = wanted.name.trim().into();
    wanted.address = wanted.address.trim().into();
    if !wanted.address.contains("://") {
        wanted.address.insert_str(0, "https://");
    }
    let (at, began) = (Arc::new(at), Clock::System.now());
    let error = match open_for(&at, &wanted).await {
        Ok(gate_id) => return Json(Begun { link: Some(at.v.link_to("console/gates/", &gate_id)), ..Begun::default() }),
        Err(error) => error,
    };
    // The address may lead on to another host, such as that of a login.
    let own =
        Place::of(&wanted.address).filter(|place| !at.console.sources.allows(place)).map(|place| place.to_string());
    let host = own
        .or_else(|| at.console.sources.refused_since(&at.viewer.caller, began))
        .filter(|_| error.code == ErrorCode::PolicyDenied);
    let text = match &host {
        Some(host) if at.viewer.caller.is_operator() => {
            at.v.fill(at.v.t("This node may not reach {host} yet."), &[("host", host)])
        }
        Some(host) => {
            at.v.fill(at.v.t("This node may not reach {host} yet. Ask its operator to allow it."), &[("host", host)])
        }
        None => error.message,
    };
    Json(Begun { error: Some(text), host: host.filter(|_| at.viewer.caller.is_operator()), link: None })
}

/// With a login that is kept already, the chore would never learn how to ask for one.
async fn unused_profile(at: &ConsoleVisit, name: &str) -> Result<String> {
    let kept: ProfileList = at.part(json!({"op": "profiles"})).await?;
    let stem = &name[..name.floor_char_boundary(100)];
    let mut names = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem} {number}")));
    Ok(names.find(|name| kept.profiles.iter().all(|kept| kept.profile != *name)).unwrap_or_default())
}

/// Returns the gate at which the chore is shown.
async fn open_for(at: &Arc<ConsoleVisit>, wanted: &Wanted) -> Result<String> {
    Holding::flow("", &wanted.name)?;
    let today =
        today_in(Some(&wanted.time_zone), Clock::System.now()).map_err(|why| ErrorCode::InvalidParams.because(why))?;
    let profile = unused_profile(at, &wanted.name).await?;
    let here = json!({"toNodeId": at.console.sources.node_id()});
    let open = json!({"op": "open", "url": wanted.address, "profile": profile, "headed": wanted.headed, "headers": here, "timeoutMs": 60_000});
    let session_id = at.call::<Opened>(open).await?.session_id;

    let message = at.v.fill(at.v.t("Show the chore “{name}”"), &[("name", &wanted.name)]);
    let call = json!({"op": "human.request", "sessionId": session_id, "record": true, "phase": TEACHING, "message": message, "timeoutSeconds": SHOWING_SECONDS});
    let gate = at.call::<Gate>(call).await;
    let lesson = at.console.teaching.sessions.get(&session_id).and_then(|session| session.lesson());
    let (Ok(gate), Some(lesson)) = (&gate, lesson) else {
        at.ask(json!({"op": "close", "sessionId": session_id})).await;
        return Err(gate.err().unwrap_or_else(|| ErrorCode::NotFound.because("the session has ended")));
    };
    lesson.lock().begin_at(&wanted.address, today);
    let draft = Unsaved {
        gate_id: gate.confirm_id.clone(),
        owner: at.viewer.caller.id.clone(),
        name: wanted.name.clone(),
        profile,
        time_zone: wanted.time_zone.clone(),
        headed: wanted.headed,
        lesson,
        closed: CancellationToken::new(),
    };
    tokio::spawn(close_when_shown(at.clone(), draft.clone()));
    let mut drafts = at.console.teaching.drafts.lock();
    drafts.push_front(draft);
    drafts.truncate(MAX_DRAFTS);
    Ok(gate.confirm_id.clone())
}

async fn close_when_shown(at: Arc<ConsoleVisit>, draft: Unsaved) {
    let _closed = draft.closed.drop_guard();
    let Teaching { teacher, sessions, gates, .. } = &at.console.teaching;
    let Ok(gate) = gates.wait_until(&draft.gate_id, GateRecord::is_over).await else { return };
    let Some(session) = sessions.get(&gate.session_id).filter(|session| !session.is_halted()) else { return };
    if teacher.finish(&session, &gate).await.is_err() {
        draft.lesson.lock().has_gap = true;
    }
    at.ask(json!({"op": "close", "sessionId": gate.session_id})).await;
}

#[derive(Template)]
#[template(path = "review.html")]
struct ReviewPage<'a> {
    v: &'a Visit,
    at: &'a ConsoleVisit,
    name: String,
    /// A stored flow has that name.
    is_taken: bool,
    lesson: LessonView<'a>,
}

pub async fn review(at: ConsoleVisit, Path(id): Path<String>) -> Response {
    let reading = async {
        let draft = Unsaved::of(&at, &id)?;
        let _ = tokio::time::timeout(CLOSING_LIMIT, draft.closed.cancelled()).await;
        let is_taken = at.call::<StoredFlow>(json!({"op": "flow.get", "name": draft.name})).await.is_ok();
        Ok(ReviewPage { v: &at.v, at: &at, lesson: draft.view(&at.v), name: draft.name, is_taken })
    };
    at.show(reading.await)
}

pub async fn steps(at: ConsoleVisit, Path(id): Path<String>) -> Response {
    at.show(Unsaved::of(&at, &id).map(|draft| draft.view(&at.v)))
}

pub async fn edit(at: ConsoleVisit, Path(id): Path<String>, Json(edit): Json<Edit>) -> Json<Changed> {
    Json(Changed::of(Unsaved::of(&at, &id).and_then(|draft| draft.lesson.lock().edit(edit)), &at.v))
}
