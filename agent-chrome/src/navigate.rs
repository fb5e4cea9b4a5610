//! Loading pages, answering dialogs, and running a caller's script.

use super::Running;
use super::helper::Evaluated;
use super::state::Stage;
use agent_spi::driver::Progress;
use agent_spi::ops::History;
use agent_spi::{ErrorCode, Result};
use chromiumoxide::cdp::browser_protocol::page;
use chromiumoxide::cdp::js_protocol::runtime;
use serde::Deserialize;
use serde_json::Value;
use std::time::{Duration, Instant};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Navigated {
    error_text: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Visited {
    current_index: usize,
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    id: i64,
    url: String,
}

impl Running {
    /// Makes the active tab able to load a page, and returns its id and DevTools session.
    async fn begin_navigation(&self, progress: &Progress) -> Result<(String, String)> {
        if self.state.lock().tabs.is_empty() {
            self.open_tab().await?;
        }
        let mut state = self.state.lock();
        let active = state.active;
        state.tabs.iter_mut().filter(|tab| tab.number == active).for_each(|tab| tab.crashed = false);
        let tab = state.usable_tab().map(|tab| (tab.id.clone(), tab.session.clone()))?;
        if std::mem::take(&mut state.hung) {
            self.pipe.post(&tab.1, runtime::TerminateExecutionParams::default());
        }
        let frame = state.frame(&tab.0);
        (frame.status, frame.failure) = (None, None);
        state.begin_action();
        progress.waiting_for("the server to answer");
        Ok(tab)
    }

    async fn end_navigation(&self, tab: &str, failure: Option<String>, progress: &Progress) -> Result<Option<u16>> {
        progress.waiting_for("the page to load");
        self.settle_in(None, progress).await;
        let mut state = self.state.lock();
        if let Some(error) = state.usable_tab().err().filter(|_| {
            state
                .tab()
                .is_ok_and(|tab| tab.crashed || tab.dialog.as_ref().is_some_and(|dialog| dialog.kind == "beforeunload"))
        }) {
            return Err(error);
        }
        let frame = state.frame(tab);
        // A download or a 204 is aborted, and an empty error page counts as a failure; the server did answer these.
        let answered = |why: &String| {
            why == "net::ERR_HTTP_RESPONSE_CODE_FAILURE" || (why == "net::ERR_ABORTED" && frame.status.is_some())
        };
        match failure.or(frame.failure.clone()).filter(|why| !answered(why)) {
            None => Ok(frame.status),
            Some(why) if why.contains("CERT") => {
                let message = format!(
                    "the site's certificate is not trusted ({why}); a private authority goes in [browser] ca_files"
                );
                Err(ErrorCode::NavigationFailed.because(message).not_retryable())
            }
            Some(why) => Err(ErrorCode::NavigationFailed.because(format!("the page did not load: {why}"))),
        }
    }

    pub(super) async fn load(&self, url: &str, progress: &Progress) -> Result<Option<u16>> {
        let (tab, session) = self.begin_navigation(progress).await?;
        let asked = self.pipe.ask::<Navigated, _>(&session, page::NavigateParams::new(url));
        let end = progress.within(Duration::MAX);
        let Ok(navigated) = tokio::time::timeout_at(end.into(), self.unless_dialog(asked)).await else {
            // Left pending, it would keep the old page from answering.
            self.pipe.post(&session, page::StopLoadingParams::default());
            return Err(progress.timed_out());
        };
        self.end_navigation(&tab, navigated?.error_text, progress).await
    }

    pub(super) async fn go(&self, step: History, progress: &Progress) -> Result<Option<u16>> {
        let (tab, session) = self.begin_navigation(progress).await?;
        let seen = self.state.lock().activity;
        if step == History::Reload {
            if self.state.lock().frame(&tab).posted {
                let message = "this page is the answer to a form, and reloading would send that again; submit it again if you mean to, or navigate to a URL";
                return Err(ErrorCode::NavigationFailed.because(message).not_retryable());
            }
            progress.acting();
            self.unless_dialog(self.pipe.send(&session, page::ReloadParams::default())).await?;
        } else {
            let visited: Visited = self.pipe.ask(&session, page::GetNavigationHistoryParams::default()).await?;
            let at = visited.current_index.checked_add_signed(if step == History::Back { -1 } else { 1 });
            let entry = at.and_then(|at| visited.entries.get(at)).filter(|entry| entry.url != "about:blank");
            let entry = entry.ok_or_else(|| {
                ErrorCode::NavigationFailed.because("the history has no page in that direction").not_retryable()
            })?;
            progress.acting();
            self.unless_dialog(self.pipe.send(&session, page::NavigateToHistoryEntryParams::new(entry.id))).await?;
        }
        let begun = self.when(|state| (state.activity != seen || state.usable_tab().is_err()).then_some(()));
        let _ = tokio::time::timeout(Duration::from_millis(500), begun).await;
        self.end_navigation(&tab, None, progress).await
    }

    pub(super) async fn close_dialog(&self, accept: bool, value: Option<&str>) -> Result<()> {
        let (session, default) = {
            let mut state = self.state.lock();
            let session = state.tab()?.session.clone();
            let dialog = state.tab_of(&session).and_then(|tab| tab.dialog.take());
            // A navigation that the dialog has held up goes on from now.
            let leaves = accept && dialog.as_ref().is_some_and(|dialog| dialog.kind == "beforeunload");
            let top = state.tab()?.id.clone();
            let frame = state.frame(&top);
            let stage = frame
                .loading
                .map(|(stage, _)| stage)
                .filter(|stage| accept || *stage != Stage::Started)
                .or(leaves.then_some(Stage::Requested));
            frame.loading = stage.map(|stage| (stage, Instant::now()));
            (session, dialog.ok_or_else(|| ErrorCode::NotFound.because("no dialog is open"))?.default_value)
        };
        let prompt_text = Some(value.map_or(default, str::to_owned));
        self.pipe.send(&session, page::HandleJavaScriptDialogParams { accept, prompt_text }).await?;
        Ok(())
    }

    pub(super) async fn run_script(&self, script: &str, limit: Duration, progress: &Progress) -> Result<Value> {
        let session = self.state.lock().usable_tab()?.session.clone();
        self.begin_action(progress);
        let running = async {
            let evaluate = runtime::EvaluateParams {
                repl_mode: Some(true),
                await_promise: Some(true),
                ..runtime::EvaluateParams::new(script)
            };
            let mut done: Evaluated = self.unless_dialog(self.pipe.ask(&session, evaluate)).await?;
            if let Some(object_id) = done.result.object_id.take().filter(|_| done.exception_details.is_none()) {
                let value = runtime::CallFunctionOnParams {
                    object_id: Some(object_id),
                    await_promise: Some(true),
                    return_by_value: Some(true),
                    ..runtime::CallFunctionOnParams::new(
                        "function () { return typeof this === 'function' ? this() : this }",
                    )
                };
                done = self.unless_dialog(self.pipe.ask(&session, value)).await?;
            }
            match done.exception_details {
                Some(thrown) => Err(ErrorCode::ScriptError.because(format!("the script threw {thrown}"))),
                // NaN, Infinity and big integers have no JSON value.
                None if done.result.value.is_null() && done.result.kind != "object" => {
                    Ok(done.result.description.into())
                }
                None => Ok(done.result.value),
            }
        };
        let Ok(outcome) = tokio::time::timeout_at(progress.within(limit).into(), running).await else {
            self.current_page().await;
            if std::mem::take(&mut self.state.lock().hung) {
                self.pipe.post(&session, runtime::TerminateExecutionParams::default());
            }
            return Err(ErrorCode::Timeout
                .because("the script ran past [limits] evaluate_ms or timeoutMs")
                .not_retryable());
        };
        self.settle_in(None, progress).await;
        outcome.map_err(|error| {
            if error.code == ErrorCode::Internal {
                ErrorCode::ScriptError.because("the script's value cannot be written as JSON")
            } else {
                error
            }
        })
    }
}
