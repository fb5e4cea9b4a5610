//! Reads the connection, and gives each event to the file that tracks its kind.

use super::documents::Documents;
use super::downloads::Downloads;
use super::login_prompts::LoginPrompts;
use super::targets::{PRINT_BINDING, Targets, WATCH_BINDING};
use super::traffic::TrafficReporter;
use super::{contexts, dialogs, loading, person, requests};
use crate::cdp::connection::{Connection, Incoming};
use crate::cdp::events::Event;
use crate::cdp::process::Process;
use crate::engine::calls::engine_call;
use crate::options::Options;
use crate::state::model::State;
use crate::state::tracker::Tracker;
use agent_spi::driver::{Host, Launch, Seen};
use futures_util::StreamExt;
use serde_json::json;
use std::sync::{Arc, Weak};

pub struct Pump {
    connection: Connection,
    tracker: Tracker,
    host: Arc<dyn Host>,
    targets: Targets,
    documents: Documents,
    downloads: Downloads,
    login_prompts: LoginPrompts,
    is_headed: bool,
}

impl Pump {
    pub fn new(
        connection: &Connection,
        tracker: &Tracker,
        host: &Arc<dyn Host>,
        launch: &Launch,
        options: &Options,
    ) -> Self {
        Self {
            connection: connection.clone(),
            tracker: tracker.clone(),
            host: host.clone(),
            targets: Targets::new(connection, launch, options),
            documents: Documents::new(connection, host),
            downloads: Downloads::new(connection, host, launch),
            login_prompts: LoginPrompts::new(connection, host),
            is_headed: launch.headed,
        }
    }

    /// Runs until the browser closes its end, and then kills what is left of it.
    pub async fn run(self, mut incoming: Incoming, process: Weak<Process>) {
        let mut traffic = TrafficReporter::new(&self.host);
        while let Some(Ok(bytes)) = incoming.next().await {
            let Some(raw) = self.connection.receive(&bytes) else { continue };
            let Some(event) = Event::decode(&raw) else { continue };
            traffic.report(&event);
            self.apply(&raw.session, event);
            self.tracker.announce_change();
        }
        self.tracker.lock().browser_gone = true;
        self.connection.close();
        self.tracker.announce_change();
        if let Some(process) = process.upgrade() {
            process.kill().await;
        }
    }

    /// It comes first, since it needs the state as it was before the event.
    fn watch(&self, state: &mut State, session: &str, event: &Event) {
        match event {
            Event::BindingCalled(call) if call.name == WATCH_BINDING => person::told(state, session, call),
            Event::DialogClosed(closed) => person::answered_dialog(state, session, closed),
            Event::NavigationStarted(change) if self.is_headed => person::began_to_load(state, change),
            Event::RequestSent(start) => person::sent(state, start),
            Event::DownloadBegan(began) => state.watch.note(Seen::Download { name: began.suggested_filename.clone() }),
            Event::Lifecycle(milestone) => {
                if let Some(world) = state.frames.get(&milestone.frame_id).and_then(|frame| frame.world.as_ref()) {
                    self.connection.post(&world.session, engine_call(world, "watch", json!([])));
                }
            }
            _ => {}
        }
    }

    fn apply(&self, session: &str, event: Event) {
        let state = &mut *self.tracker.lock();
        if state.watch.is_on {
            self.watch(state, session, &event);
        }
        match event {
            Event::Attached(attachment) => self.targets.attached(state, attachment),
            Event::Detached(attachment) => self.targets.detached(state, &attachment.session_id),
            Event::Crashed(_) => self.targets.crashed(state, session),
            Event::DocumentPaused(paused) => self.documents.paused(state, paused),
            Event::LoginAsked(challenged) => self.login_prompts.asked(state, challenged),

            Event::ContextCreated(created) => contexts::created(state, session, created.context),
            Event::ContextDestroyed(gone) => contexts::destroyed(state, &gone.execution_context_unique_id),
            Event::ContextsCleared(_) => contexts::cleared(state, session),
            Event::BindingCalled(call) if call.name == PRINT_BINDING => contexts::printed(state, session, &call),
            Event::BindingCalled(call) if call.name == WATCH_BINDING => {}
            Event::BindingCalled(call) => contexts::password_typed(&*self.host, session, &call),

            Event::FrameAttached(change) => loading::frame_attached(state, session, change),
            Event::FrameDetached(change) => loading::frame_detached(state, &change),
            Event::NavigationRequested(change) => loading::requested(state, &change),
            Event::NavigationStarted(change) => loading::navigation_started(state, &change),
            Event::LoadingStarted(change) => loading::started(state, &change.frame_id),
            Event::Navigated(commit) => loading::committed(state, &*self.host, session, commit.frame),
            Event::NavigatedWithinDocument(change) => loading::moved_within_document(state, change),
            Event::Lifecycle(milestone) => loading::reached(state, &milestone),
            Event::LoadingStopped(change) => loading::stopped(state, &change.frame_id),

            Event::DialogOpened(dialog) => dialogs::opened(state, &self.connection, session, dialog),
            Event::DialogClosed(_) => dialogs::closed(state, session),
            Event::ChooserOpened(chooser) => dialogs::chooser_opened(state, session, chooser),

            Event::RequestSent(start) => requests::sent(state, session, start),
            Event::RequestLeaving(_) => {}
            Event::AnswerArrived(answer) => requests::arrived(state, answer),
            Event::RequestAnswered(answer) => requests::answered(state, answer),
            Event::RequestFinished(end) => requests::finished(state, &end),
            Event::RequestFailed(end) => requests::failed(state, end),

            Event::DownloadBegan(download) => self.downloads.began(state, download),
            Event::DownloadProgressed(progress) => self.downloads.progressed(state, &progress),
        }
    }
}
