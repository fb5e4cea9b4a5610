//! Sets up each new tab and each cross-origin frame, and notes their end.

use crate::cdp::arguments;
use crate::cdp::connection::{BROWSER, Connection, Fault};
use crate::cdp::events::Attachment;
use crate::engine::calls::WORLD_NAME;
use crate::engine::script::{REPORTER, SCRIPT};
use crate::options::Options;
use crate::state::frame::Stage;
use crate::state::model::State;
use crate::state::tab::{BLANK_URL, Tab};
use agent_spi::driver::Launch;
use agent_spi::ops::Viewport;
use chromiumoxide::cdp::browser_protocol::{emulation, network, page, target};
use chromiumoxide::cdp::js_protocol::runtime;

/// The function by which the engine reports what a password field holds.
const PASSWORD_BINDING: &str = "agentNodePassword";
/// The one by which it tells what a person has done.
pub const WATCH_BINDING: &str = "agentNodeSaw";
/// The function by which a page's own world hands over what it prints.
pub const PRINT_BINDING: &str = "agentNodePrinted";
/// While new frames are waited for, so are workers, which run only once they are attached to and told to.
const INNER_TARGETS: [&str; 4] = ["iframe", "worker", "worklet", "service_worker"];
/// The largest response that the browser keeps, so that a table can be checked against the one that has filled it.
const KEPT_BODY_BYTES: i64 = 4 << 20;

/// Attaches to each new target of these kinds, which waits until it has been set up.
pub fn auto_attach(kinds: &[&str]) -> target::SetAutoAttachParams {
    let only = kinds.iter().map(|kind| target::FilterEntry { exclude: None, r#type: Some((*kind).into()) });
    target::SetAutoAttachParams {
        flatten: Some(true),
        filter: Some(target::TargetFilter::new(only.collect::<Vec<_>>())),
        ..target::SetAutoAttachParams::new(true, true)
    }
}

pub struct Targets {
    connection: Connection,
    max_tabs: usize,
    headed: bool,
    viewport: Viewport,
    locale: Option<String>,
    time_zone: Option<String>,
}

impl Targets {
    pub fn new(connection: &Connection, launch: &Launch, options: &Options) -> Self {
        Self {
            connection: connection.clone(),
            max_tabs: launch.max_tabs,
            headed: launch.headed,
            viewport: launch.viewport,
            locale: arguments::locale(options, launch).map(|locale| locale.replace('-', "_")),
            time_zone: options.time_zone.clone(),
        }
    }

    pub fn attached(&self, state: &mut State, attachment: Attachment) {
        let Attachment { session_id: session, target_info: target } = attachment;
        let is_tab = target.r#type == "page";
        if !is_tab && target.r#type != "iframe" {
            return self.connection.post(&session, runtime::RunIfWaitingForDebuggerParams::default());
        }
        if is_tab && target.browser_context_id != *state.context.inner() {
            return self.turn_away(&session, target.target_id);
        }
        if is_tab && state.tabs.len() >= self.max_tabs && !state.visiting {
            state.warn(format!("a new tab was closed: this session may have {}", self.max_tabs));
            return self.turn_away(&session, target.target_id);
        }
        self.set_up(&session, is_tab, state.last_tab == 0);
        let frame = state.frame_entry(&target.target_id);
        frame.session.clone_from(&session);
        if !is_tab {
            return;
        }
        frame.url = BLANK_URL.into();
        let is_popup = target.opener_id.is_some();
        frame.set_stage(is_popup.then_some(Stage::Requested));
        state.last_tab += 1;
        let number = state.last_tab;
        state.new_tabs.push(number);
        state.tabs.push(Tab {
            number,
            id: target.target_id,
            session,
            title: String::new(),
            dialog: None,
            login_prompt: None,
            crashed: false,
        });
    }

    pub fn detached(&self, state: &mut State, session: &str) {
        self.connection.abandon(session, &Fault::PageGone);
        let Some(index) = state.tabs.iter().position(|tab| tab.session == session) else { return };
        let tab = state.tabs.remove(index);
        state.remove_frame(&tab.id);
        state.unannounce(tab.number);
        if tab.number == state.active {
            let neighbour = state.tabs.get(index.saturating_sub(1));
            state.activate(neighbour.map_or(0, |tab| tab.number));
        }
    }

    pub fn crashed(&self, state: &mut State, session: &str) {
        self.connection.abandon(session, &Fault::TabCrashed);
        state.forget_worlds(|world| world.session == session);
        if let Some(tab) = state.tab_of_session(session) {
            tab.crashed = true;
        }
    }

    /// Closes a new tab. It is let run first, since its opener is blocked for as long as it waits.
    fn turn_away(&self, session: &str, tab: String) {
        self.connection.post(session, network::EnableParams::default());
        self.connection.post(session, page::StopLoadingParams::default());
        self.connection.post(session, runtime::RunIfWaitingForDebuggerParams::default());
        self.connection.post(BROWSER, target::CloseTargetParams::new(tab));
    }

    fn set_up(&self, session: &str, is_tab: bool, is_first: bool) {
        let connection = &self.connection;
        connection.post(session, page::EnableParams::default());
        connection.post(session, page::SetLifecycleEventsEnabledParams::new(true));
        connection.post(session, runtime::EnableParams::default());
        self.install_engine(session, is_first);
        let with_recent_bodies = network::EnableParams {
            max_total_buffer_size: Some(KEPT_BODY_BYTES * 3),
            max_resource_buffer_size: Some(KEPT_BODY_BYTES),
            max_post_data_size: Some(1),
            ..Default::default()
        };
        connection.post(session, with_recent_bodies);
        connection.post(session, auto_attach(&INNER_TARGETS));
        if let Some(time_zone) = &self.time_zone {
            connection.post(session, emulation::SetTimezoneOverrideParams::new(time_zone));
        }
        if self.locale.is_some() {
            connection.post(session, emulation::SetLocaleOverrideParams { locale: self.locale.clone() });
        }
        // Without this, a tab that has opened a popup stalls for 5 seconds at its next click.
        connection.post(session, emulation::SetFocusEmulationEnabledParams::new(true));
        if !self.headed {
            connection.post(session, page::SetInterceptFileChooserDialogParams::new(true));
        }
        if is_tab && !self.headed {
            let size =
                emulation::SetDeviceMetricsOverrideParams::new(self.viewport.width, self.viewport.height, 1.0, false);
            connection.post(session, size);
        }
        connection.post(session, runtime::RunIfWaitingForDebuggerParams::default());
    }

    /// The first tab gets it in its blank page too, for the rehearsal.
    fn install_engine(&self, session: &str, is_first: bool) {
        for name in [PASSWORD_BINDING, WATCH_BINDING] {
            let mut binding = runtime::AddBindingParams::new(name);
            binding.execution_context_name = Some(WORLD_NAME.into());
            self.connection.post(session, binding);
        }
        let mut script = page::AddScriptToEvaluateOnNewDocumentParams::new(SCRIPT);
        script.world_name = Some(WORLD_NAME.into());
        script.run_immediately = Some(is_first);
        self.connection.post(session, script);
        self.connection.post(session, runtime::AddBindingParams::new(PRINT_BINDING));
        self.connection.post(session, page::AddScriptToEvaluateOnNewDocumentParams::new(REPORTER));
    }
}
