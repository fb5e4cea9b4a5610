//! Turns the browser's events into changes of its state. Only the fields in use are decoded.

use super::pipe::{BROWSER, Event, Fault, Incoming};
use super::state::{MAX_NEWS, Request, Stage, State, World};
use super::{Running, helper, login};
use agent_spi::ErrorCode;
use agent_spi::driver::{Dialog, Download, Sent};
use chromiumoxide::cdp::browser_protocol::{browser, fetch, network, page, target};
use futures_util::StreamExt;
use serde::Deserialize;
use std::sync::{Arc, Weak};
use std::time::Instant;

const MAX_DOWNLOADS: usize = 1000;
const MAX_TRACKED_REQUESTS: usize = 1000;

/// The fields of all the events that are used.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Params {
    pub session_id: String,
    pub target_info: TargetInfo,
    frame_id: String,
    parent_frame_id: String,
    frame: FrameInfo,
    context: Context,
    execution_context_id: i64,
    execution_context_unique_id: String,
    name: String,
    url: String,
    reason: String,
    disposition: String,
    navigation_type: String,
    #[serde(rename = "type")]
    kind: String,
    message: String,
    default_prompt: String,
    payload: String,
    request_id: String,
    request: RequestInfo,
    response: Option<ResponseInfo>,
    redirect_response: Option<ResponseInfo>,
    error_text: String,
    backend_node_id: i64,
    mode: String,
    guid: String,
    suggested_filename: String,
    state: String,
    total_bytes: f64,
    received_bytes: f64,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct TargetInfo {
    pub target_id: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub url: String,
    pub title: String,
    pub browser_context_id: String,
    pub opener_id: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct FrameInfo {
    id: String,
    parent_id: Option<String>,
    name: String,
    url: String,
    url_fragment: String,
    unreachable_url: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Context {
    id: i64,
    unique_id: String,
    name: String,
    origin: String,
    aux_data: ContextData,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct ContextData {
    frame_id: String,
    is_default: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RequestInfo {
    method: String,
    url: String,
}

#[derive(Deserialize)]
struct ResponseInfo {
    status: u16,
}

/// Reads the pipe until the browser ends or is dropped.
pub async fn pump(chrome: Weak<Running>, mut incoming: Incoming) {
    while let Some(Ok(bytes)) = incoming.next().await {
        let Some(chrome) = chrome.upgrade() else { return };
        if let Some(event) = chrome.pipe.receive(&bytes) {
            chrome.on_event(&event);
        }
    }
    if let Some(chrome) = chrome.upgrade() {
        chrome.pipe.close();
        chrome.stirred.notify_waiters();
        chrome.process.kill().await;
    }
}

impl Running {
    fn on_event(&self, event: &Event) {
        let Some((domain, name)) = event.method.split_once('.') else { return };
        if matches!(name, "dataReceived" | "consoleAPICalled" | "exceptionThrown") || name.ends_with("ExtraInfo") {
            return;
        }
        let Ok(params) = serde_json::from_str::<Params>(event.params.get()) else { return };
        let (state, session) = (&mut *self.state.lock(), event.session.as_str());
        match (domain, name) {
            ("Target", "attachedToTarget") => self.on_attached(state, params),
            ("Target", "detachedFromTarget") => self.on_detached(state, &params.session_id),
            ("Inspector", "targetCrashed") => {
                self.pipe.abandon(session, &Fault::TabCrashed);
                forget_worlds(state, |world| world.session == session);
                state.tab_of(session).into_iter().for_each(|tab| tab.crashed = true);
            }
            ("Fetch", "requestPaused") => self.on_document(state, params),
            ("Runtime", _) => self.on_runtime(state, session, name, params),
            ("Page", _) => self.on_page(state, session, name, params),
            ("Network", _) => on_network(state, name, params),
            ("Browser", _) => self.on_download(state, name, params),
            _ => return,
        }
        self.stirred.notify_waiters();
    }

    /// A refused page is aborted, so that the tab stays where it is. The proxy would leave an error page.
    fn on_document(&self, state: &mut State, params: Params) {
        let top = state.frames.get(&params.frame_id).is_none_or(|frame| frame.parent.is_none());
        let id = params.request_id;
        state
            .frames
            .get_mut(&params.frame_id)
            .into_iter()
            .for_each(|frame| frame.asked_by_post = params.request.method == "POST");
        if state.visiting && params.request.url.ends_with(login::BLANK_PATH) {
            let html = vec![fetch::HeaderEntry::new("Content-Type", "text/html")];
            let blank = fetch::FulfillRequestParams {
                response_headers: Some(html),
                body: Some(String::new().into()),
                ..fetch::FulfillRequestParams::new(id, 200)
            };
            self.pipe.post(BROWSER, blank);
        } else if self.host.may_load(&params.request.url, top) {
            self.pipe.post(BROWSER, fetch::ContinueRequestParams::new(id));
        } else {
            self.pipe.post(BROWSER, fetch::FailRequestParams::new(id, network::ErrorReason::Aborted));
        }
    }

    fn on_runtime(&self, state: &mut State, session: &str, name: &str, params: Params) {
        let Context { id, unique_id: unique, name: world, origin, aux_data: ContextData { frame_id, is_default } } =
            params.context;
        match name {
            "executionContextCreated" if is_default => {
                let frame = state.frame(&frame_id);
                (frame.origin, frame.own_context) = (origin, Some(unique));
            }
            "executionContextCreated" if world == helper::WORLD => {
                state.forget_world(&frame_id);
                let frame = state.frame(&frame_id);
                frame.session = session.into();
                frame.world = Some(Arc::new(World { frame: frame_id, session: session.into(), id, unique }));
            }
            "executionContextDestroyed" => {
                forget_worlds(state, |world| world.unique == params.execution_context_unique_id)
            }
            "executionContextsCleared" => forget_worlds(state, |world| world.session == session),
            "bindingCalled" => {
                if let Ok((field, value)) = serde_json::from_str::<(u32, String)>(&params.payload) {
                    self.host.password_typed(&format!("{session} {} {field}", params.execution_context_id), &value);
                }
            }
            _ => {}
        }
    }

    fn on_page(&self, state: &mut State, session: &str, name: &str, params: Params) {
        let stage = state.frames.get(&params.frame_id).and_then(|frame| frame.loading).map(|(stage, _)| stage);
        let next = match name {
            "frameRequestedNavigation" if params.disposition == "currentTab" && stage != Some(Stage::Started) => {
                Some(Stage::Requested)
            }
            "frameStartedNavigating" if !params.navigation_type.to_lowercase().contains("samedocument") => {
                Some(Stage::Started)
            }
            "frameStartedLoading" if matches!(stage, None | Some(Stage::Requested)) => Some(Stage::Started),
            "lifecycleEvent" if params.name == "DOMContentLoaded" && stage == Some(Stage::Committed) => {
                Some(Stage::Parsed)
            }
            "lifecycleEvent" if params.name == "load" && stage == Some(Stage::Parsed) => None,
            "frameStoppedLoading" if stage != Some(Stage::Requested) => None,
            "navigatedWithinDocument" => {
                state.frame(&params.frame_id).url = params.url;
                stage.filter(|stage| *stage != Stage::Requested)
            }
            "frameNavigated" => return self.on_navigated(state, session, params.frame),
            "frameAttached" => {
                let frame = state.frame(&params.frame_id);
                (frame.parent, frame.session) = (Some(params.parent_frame_id), session.into());
                return;
            }
            "frameDetached" if params.reason != "swap" => return state.remove_frame(&params.frame_id),
            "javascriptDialogOpening" => return self.on_dialog(state, session, params),
            "javascriptDialogClosed" => return state.tab_of(session).into_iter().for_each(|tab| tab.dialog = None),
            "fileChooserOpened" => {
                state.chooser = Some((session.into(), params.backend_node_id, params.mode == "selectMultiple"));
                return;
            }
            _ => return,
        };
        if let Some(frame) = state.frames.get_mut(&params.frame_id).filter(|_| next != stage) {
            frame.loading = next.map(|stage| (stage, Instant::now()));
            state.activity += 1;
        }
    }

    fn on_navigated(&self, state: &mut State, session: &str, info: FrameInfo) {
        state.children(&info.id).iter().for_each(|child| state.remove_frame(child));
        state.requests.retain(|_, request| request.document || request.frame != info.id);
        let (visiting, failed) = (state.visiting, info.unreachable_url.is_some());
        let frame = state.frame(&info.id);
        frame.url = info.unreachable_url.unwrap_or(info.url + &info.url_fragment);
        frame.parent = info.parent_id.or(frame.parent.take());
        (frame.name, frame.session, frame.posted) =
            (info.name, session.into(), std::mem::take(&mut frame.asked_by_post));
        frame.loading = Some((Stage::Committed, Instant::now()));
        if !failed {
            frame.failure = None;
        }
        if visiting || failed {
            return;
        }
        if frame.parent.is_none() {
            self.host.arrived(&frame.url);
        }
        let origin = url::Url::parse(&frame.url).map(|url| url.origin()).ok().filter(url::Origin::is_tuple);
        if frame.parent.is_some() {
            return;
        }
        state.loaded_at = Some(Instant::now());
        if state.origins.len() < login::MAX_ORIGINS {
            state.origins.extend(origin.map(|origin| origin.ascii_serialization()));
        }
    }

    fn on_dialog(&self, state: &mut State, session: &str, params: Params) {
        let message = format!("{:.2000}", params.message);
        if params.kind == "alert" {
            state.news.alerts.extend(Some(message).filter(|_| state.news.alerts.len() < MAX_NEWS));
            return self.pipe.post(session, page::HandleJavaScriptDialogParams::new(true));
        }
        let mut dialog = Dialog::default();
        (dialog.kind, dialog.message, dialog.default_value) =
            (params.kind, message, format!("{:.2000}", params.default_prompt));
        if let Some(tab) = state.tab_of(session) {
            tab.dialog = Some(dialog);
            // It may block the other tabs of its site as well.
            state.active = tab.number;
        }
    }

    fn on_download(&self, state: &mut State, name: &str, params: Params) {
        let context = Some(state.context.clone());
        let cancel = browser::CancelDownloadParams { guid: params.guid.clone(), browser_context_id: context };
        if name == "downloadWillBegin" {
            if state.downloads.len() == MAX_DOWNLOADS {
                state.warn(format!("a download was refused: a session may make {MAX_DOWNLOADS}"));
                return self.pipe.post(BROWSER, cancel);
            }
            let mut download = Download::default();
            download.name = params.suggested_filename;
            state.downloads.push((params.guid, download));
            state.frames.get_mut(&params.frame_id).into_iter().for_each(|frame| frame.loading = None);
            // A tab that was opened only for the file goes, as it does in any browser.
            let is_blank = state.frames.get(&params.frame_id).is_some_and(|frame| frame.url == "about:blank");
            if let Some(tab) =
                state.tabs.iter().find(|tab| is_blank && tab.id == params.frame_id && tab.number != state.active)
            {
                self.pipe.post(BROWSER, target::CloseTargetParams::new(tab.id.clone()));
                state.new_tabs.retain(|number| *number != tab.number);
            }
            return;
        }
        let coming =
            state.downloads.iter_mut().find(|(guid, download)| *guid == params.guid && download.outcome.is_none());
        let Some((_, download)) = coming else { return };
        let (file, limit) = (self.download_folder().join(&params.guid), self.launch.max_download_bytes);
        if params.received_bytes.max(params.total_bytes) > limit as f64 {
            self.pipe.post(BROWSER, cancel);
            let _ = std::fs::remove_file(file);
            let message = format!(
                "the download {:?} is larger than [limits] max_download_mb, {} MiB",
                download.name,
                limit >> 20
            );
            download.outcome = Some(Err(ErrorCode::TooLarge.because(message)));
        } else if params.state == "completed" {
            download.outcome = Some(Ok(file));
        } else if params.state == "canceled" {
            download.outcome =
                Some(Err(ErrorCode::Incomplete.because(format!("the download {:?} broke off", download.name))));
        }
    }
}

fn forget_worlds(state: &mut State, gone: impl Fn(&World) -> bool) {
    let worlds: Vec<_> =
        state.frames.values().filter_map(|frame| frame.world.clone()).filter(|world| gone(world)).collect();
    worlds.iter().for_each(|world| state.forget_world(&world.frame));
}

fn on_network(state: &mut State, name: &str, params: Params) {
    let id = params.request_id;
    let document = params.kind == "Document";
    match name {
        "requestWillBeSent" => {
            let worth_telling = document || matches!(params.kind.as_str(), "XHR" | "Fetch");
            let awaited = worth_telling || matches!(params.kind.as_str(), "Script" | "Stylesheet");
            if !awaited
                || !params.request.url.starts_with("http")
                || state.visiting
                || state.requests.len() >= MAX_TRACKED_REQUESTS
            {
                return;
            }
            if let (Some(sent), Some(redirect)) = (state.told(&id), params.redirect_response) {
                sent.status = Some(redirect.status);
            }
            let told = Some(state.news.requests.len()).filter(|told| worth_telling && *told < MAX_NEWS);
            if told.is_some() {
                let mut sent = Sent::default();
                (sent.method, sent.url) = (params.request.method, format!("{:.500}", params.request.url));
                state.news.requests.push(sent);
            }
            state.activity += 1;
            state
                .requests
                .insert(id, Request { frame: params.frame_id, told, document, began: Instant::now(), answered: None });
        }
        "responseReceived" => {
            let status = params.response.map(|response| response.status);
            state.told(&id).into_iter().for_each(|sent| sent.status = status);
            state.requests.get_mut(&id).into_iter().for_each(|request| request.answered = Some(Instant::now()));
            state
                .frames
                .get_mut(&params.frame_id)
                .filter(|_| document)
                .into_iter()
                .for_each(|frame| frame.status = status);
        }
        "loadingFinished" => drop(state.requests.remove(&id)),
        "loadingFailed" => {
            state
                .told(&id)
                .filter(|sent| sent.status.is_none())
                .into_iter()
                .for_each(|sent| sent.error = Some(params.error_text.clone()));
            let Some(request) = state.requests.remove(&id).filter(|request| request.document) else { return };
            let replaced = state.requests.values().any(|other| other.document && other.frame == request.frame);
            let Some(frame) = state.frames.get_mut(&request.frame).filter(|_| !replaced) else { return };
            if params.error_text != "net::ERR_ABORTED" {
                frame.failure = Some(params.error_text);
            } else if matches!(frame.loading, Some((Stage::Started, _))) {
                frame.loading = None;
            }
        }
        _ => {}
    }
}
