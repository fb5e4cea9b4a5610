//! Tabs: setting up each new one and each cross-origin frame, listing, switching and closing.

use super::events::{Params, TargetInfo};
use super::pipe::{BROWSER, Fault};
use super::state::{self, Stage, State};
use super::{Running, helper};
use agent_spi::driver::Tab;
use agent_spi::{ErrorCode, Result};
use chromiumoxide::cdp::browser_protocol::{emulation, network, page, target};
use chromiumoxide::cdp::js_protocol::runtime;
use serde::Deserialize;
use std::time::Instant;

/// Attaches to each new target of one kind, which waits until it has been set up.
pub fn auto_attach(kind: &str) -> target::SetAutoAttachParams {
    let only = target::FilterEntry { exclude: None, r#type: Some(kind.into()) };
    target::SetAutoAttachParams {
        flatten: Some(true),
        filter: Some(target::TargetFilter::new(vec![only])),
        ..target::SetAutoAttachParams::new(true, true)
    }
}

impl Running {
    pub(super) fn on_attached(&self, state: &mut State, Params { session_id: session, target_info: info, .. }: Params) {
        let is_tab = info.kind == "page";
        let ours = info.browser_context_id == *state.context.inner();
        if is_tab && (!ours || (state.tabs.len() >= self.launch.max_tabs && !state.visiting)) {
            if ours {
                state.warn(format!("a new tab was closed: this session may have {}", self.launch.max_tabs));
            }
            // Its opener is blocked for as long as it waits.
            self.pipe.post(&session, network::EnableParams::default());
            self.pipe.post(&session, page::StopLoadingParams::default());
            self.pipe.post(&session, runtime::RunIfWaitingForDebuggerParams::default());
            return self.pipe.post(BROWSER, target::CloseTargetParams::new(info.target_id));
        }
        self.set_up(&session, is_tab);
        let frame = state.frame(&info.target_id);
        frame.session.clone_from(&session);
        if !is_tab {
            return;
        }
        frame.url = "about:blank".into();
        frame.loading = info.opener_id.is_some().then(|| (Stage::Requested, Instant::now()));
        state.last_tab += 1;
        let number = state.last_tab;
        state.new_tabs.push(number);
        state.tabs.push(state::Tab {
            number,
            id: info.target_id,
            session,
            title: String::new(),
            dialog: None,
            crashed: false,
        });
    }

    fn set_up(&self, session: &str, is_tab: bool) {
        let pipe = &self.pipe;
        pipe.post(session, page::EnableParams::default());
        pipe.post(session, page::SetLifecycleEventsEnabledParams::new(true));
        pipe.post(session, runtime::EnableParams::default());
        let binding = runtime::AddBindingParams::new("agentNodePassword");
        pipe.post(session, runtime::AddBindingParams { execution_context_name: Some(helper::WORLD.into()), ..binding });
        let script = page::AddScriptToEvaluateOnNewDocumentParams::new(crate::engine::script::SCRIPT);
        pipe.post(
            session,
            page::AddScriptToEvaluateOnNewDocumentParams { world_name: Some(helper::WORLD.into()), ..script },
        );
        let no_bodies = network::EnableParams {
            max_total_buffer_size: Some(1),
            max_resource_buffer_size: Some(1),
            max_post_data_size: Some(1),
            ..Default::default()
        };
        pipe.post(session, no_bodies);
        pipe.post(session, auto_attach("iframe"));
        if let Some(locale) = &self.locale {
            pipe.post(session, emulation::SetLocaleOverrideParams { locale: Some(locale.replace('-', "_")) });
        }
        // Without this, a tab that has opened a popup stalls for 5 seconds at its next click.
        pipe.post(session, emulation::SetFocusEmulationEnabledParams::new(true));
        if !self.launch.headed {
            pipe.post(session, page::SetInterceptFileChooserDialogParams::new(true));
        }
        if is_tab && !self.launch.headed {
            let size = self.launch.viewport;
            pipe.post(session, emulation::SetDeviceMetricsOverrideParams::new(size.width, size.height, 1.0, false));
        }
        pipe.post(session, runtime::RunIfWaitingForDebuggerParams::default());
    }

    pub(super) fn on_detached(&self, state: &mut State, session: &str) {
        self.pipe.abandon(session, &Fault::PageGone);
        let Some(at) = state.tabs.iter().position(|tab| tab.session == session) else { return };
        let tab = state.tabs.remove(at);
        state.remove_frame(&tab.id);
        state.new_tabs.retain(|number| *number != tab.number);
        if tab.number == state.active {
            state.active = state.tabs.get(at.saturating_sub(1)).map_or(0, |tab| tab.number);
            state.settled_page = None;
        }
    }

    /// Opens a blank tab, makes it the active one and returns its number.
    pub(super) async fn open_tab(&self) -> Result<u32> {
        let context = {
            let state = self.state.lock();
            if state.tabs.len() >= self.launch.max_tabs && !state.visiting {
                return Err(ErrorCode::QuotaExceeded.because(format!(
                    "this session may have {} tabs ([limits] max_tabs); close one first",
                    self.launch.max_tabs
                )));
            }
            Some(state.context.clone())
        };
        let blank = target::CreateTargetParams {
            browser_context_id: context,
            ..target::CreateTargetParams::new("about:blank")
        };
        let id = self.pipe.call(BROWSER, blank).await?.target_id;
        let opened = |state: &mut State| {
            let Some(tab) = state.tabs.iter().find(|tab| tab.id == *id.inner()) else {
                return (!self.pipe.is_open()).then_some(Err(Fault::BrowserGone));
            };
            let number = tab.number;
            state.new_tabs.retain(|other| *other != number);
            (state.active, state.settled_page) = (number, None);
            Some(Ok(number))
        };
        let number = self.when(opened).await?;
        // Its renderer is running once it has a world.
        self.top_world().await?;
        Ok(number)
    }

    fn find_tab(&self, number: u32) -> Result<(String, String)> {
        let state = self.state.lock();
        let tab = state.tabs.iter().find(|tab| tab.number == number).ok_or_else(|| {
            let open: Vec<_> = state.tabs.iter().map(|tab| tab.number).collect();
            ErrorCode::NotFound.because(format!("there is no tab {number}; the open tabs are {open:?}"))
        })?;
        Ok((tab.id.clone(), tab.session.clone()))
    }

    pub(super) async fn activate(&self, number: u32) -> Result<()> {
        let (id, _) = self.find_tab(number)?;
        {
            let mut state = self.state.lock();
            (state.active, state.settled_page) = (number, None);
        }
        self.pipe.send(BROWSER, target::ActivateTargetParams::new(id)).await?;
        Ok(())
    }

    pub(super) async fn remove_tab(&self, number: u32) -> Result<()> {
        let (id, session) = self.find_tab(number)?;
        self.pipe.send(BROWSER, target::CloseTargetParams::new(id)).await?;
        self.when(|state| (state.tab_of(&session).is_none() || !self.pipe.is_open()).then_some(())).await;
        Ok(())
    }

    /// The browser knows titles even of pages that do not answer.
    pub(super) async fn list_tabs(&self) -> Vec<Tab> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Targets {
            target_infos: Vec<TargetInfo>,
        }
        let targets = self.pipe.ask::<Targets, _>(BROWSER, target::GetTargetsParams::default()).await;
        let targets = targets.map(|targets| targets.target_infos).unwrap_or_default();
        let State { tabs, frames, active, .. } = &mut *self.state.lock();
        let describe = |tab: &mut state::Tab| {
            let info = targets.iter().find(|info| info.target_id == tab.id);
            if let Some(info) = info.filter(|info| !info.url.ends_with(&info.title)) {
                tab.title = format!("{:.300}", info.title);
            }
            let mut shown = Tab::default();
            shown.url = frames.get(&tab.id).map(|frame| format!("{:.2000}", frame.url)).unwrap_or_default();
            (shown.tab, shown.title, shown.active) = (tab.number, tab.title.clone(), tab.number == *active);
            shown
        };
        tabs.iter_mut().map(describe).collect()
    }
}
