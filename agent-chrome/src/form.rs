//! Fills, chooses, ticks and uploads, and reads each result back.

use super::Running;
use super::helper::{Described, function};
use super::locate::unless_replaced;
use super::mouse::Ready;
use super::state::Handle;
use agent_spi::driver::{Chosen, Element, Progress, Typing};
use agent_spi::ops::Button;
use agent_spi::{ErrorCode, Result};
use chromiumoxide::cdp::browser_protocol::{dom, page};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::time::{Duration, Instant};

const TEXT_FIELDS: &str = "input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false])";
const CHOICE_FIELDS: &str = "select,[role=combobox],[role=listbox],[role=radiogroup]";
const TICK_FIELDS: &str = "input[type=checkbox],input[type=radio],[aria-checked],[aria-pressed]";
/// How long options that are missing may take to come, once no request is under way.
const OPTION_LIMIT: Duration = Duration::from_millis(1500);

#[derive(Deserialize)]
struct Begun {
    r#type: bool,
}

/// A field after typing. `value` is missing for a secret.
#[derive(Deserialize)]
struct Held {
    value: Option<String>,
    dropped: Option<Dropped>,
}

/// A field as it was left: what it held just before, and after, if that is what was typed.
#[derive(Deserialize)]
struct Ended {
    early: Option<String>,
    held: Option<Held>,
    page: super::settle::Shown,
}

/// The start of a range, which the page dropped when this field, its end, was filled.
#[derive(Deserialize)]
struct Dropped {
    field: Described,
    typed: String,
}

#[derive(Deserialize)]
struct Dropdown {
    native: bool,
    open: bool,
    searches: bool,
}

#[derive(Deserialize)]
struct Offered {
    option: Described,
    chosen: bool,
}

#[derive(Deserialize)]
struct FileField {
    many: bool,
    disabled: bool,
}

impl Running {
    /// The control that `element` stands for, such as a label's field.
    async fn control(&self, element: &Element, selector: &str) -> Result<(Element, Handle)> {
        let handle = self.handle(element.reference)?;
        let described: Described = self.call_on(&handle, "controlOf", json!([selector])).await?;
        let control = Handle { id: described.id, ..handle };
        let mut described = self.element(&control.world, described);
        described.patience = element.patience;
        Ok((described, control))
    }

    /// Reads a result back. `None` if the page has moved on or raised a dialog, which the caller is told.
    async fn read_back<T: DeserializeOwned>(&self, handle: &Handle, name: &str, rest: Value) -> Result<Option<T>> {
        let leaving = self.when(|state| super::settle::is_leaving(state, &handle.world.frame).then_some(()));
        let answer = tokio::select! {
            biased;
            () = leaving => Ok(None),
            answer = self.call_on(handle, name, rest) => unless_replaced(answer),
        };
        match answer {
            Err(error) if error.code == ErrorCode::DialogOpen => Ok(None),
            answer => answer,
        }
    }

    fn unread(&self) {
        self.state.lock().warn("the page moved on or opened a dialog, so the result was read back before the page had finished with it, or not at all".into());
    }

    pub(super) async fn fill_in(
        &self,
        element: &Element,
        typing: &Typing<'_>,
        progress: &Progress,
    ) -> Result<Option<String>> {
        let (field, handle) = match element.takes_text {
            true => (element.clone(), self.handle(element.reference)?),
            false => self.control(element, TEXT_FIELDS).await?,
        };
        let Some(held) = self.type_into(&field, &handle, typing, progress).await? else { return Ok(None) };
        let Some(Dropped { field: start, typed }) = held.dropped else { return Ok(held.value) };
        let (start, mut again) = (self.element(&handle.world, start), Typing::default());
        (again.text, again.commit) = (&typed, true);
        let retyped = self.type_into(&start, &self.handle(start.reference)?, &again, progress).await;
        let held = self.read_back::<Held>(&handle, "readBack", json!([typing.text])).await;
        Ok(retyped.and(held)?.and_then(|held| held.value))
    }

    async fn type_into(
        &self,
        field: &Element,
        handle: &Handle,
        typing: &Typing<'_>,
        progress: &Progress,
    ) -> Result<Option<Held>> {
        self.state.lock().begin_action();
        let seen = self.state.lock().activity;
        let begin = |_| self.get_ready::<Begun>(handle, "beginFill", json!([typing.text, typing.secret]));
        let begun = self.until_ready(field, progress, begin).await?;
        progress.acting();
        if begun.r#type {
            self.type_text(typing.text).await?;
        }
        let ended = self.read_back::<Ended>(handle, "endFill", json!([typing.commit, typing.text])).await?;
        let stirred = self.loads_end(progress.within(Duration::MAX)).await || self.state.lock().activity != seen;
        let early = match ended {
            // Nothing is under way, so what the field held as the typing ended is final.
            Some(Ended { held: Some(held), page, .. }) if !stirred => {
                self.note_settled(&handle.world, page);
                return Ok(Some(held));
            }
            ended => ended.map(|ended| Held { value: ended.early, dropped: ended.held.and_then(|held| held.dropped) }),
        };
        self.settle_in(Some(&handle.world), progress).await;
        self.survived()?;
        let Some(held) = self.read_back::<Held>(handle, "readBack", json!([typing.text])).await? else {
            self.unread();
            return Ok(early);
        };
        Ok(Some(Held { dropped: held.dropped.or(early.and_then(|early| early.dropped)), ..held }))
    }

    pub(super) async fn choose(
        &self,
        element: &Element,
        wanted: &[String],
        progress: &Progress,
    ) -> Result<Vec<Chosen>> {
        let (field, handle) = self.control(element, CHOICE_FIELDS).await?;
        let dropdown: Dropdown = self.call_on(&handle, "beginChoice", json!([])).await?;
        if dropdown.native {
            return self.choose_native(&field, &handle, wanted, progress).await;
        }
        let clicked = self.click_options(&field, &handle, wanted, dropdown, progress).await;
        self.read_back::<Value>(&handle, "endChoice", json!([])).await?;
        let texts = clicked?;
        self.settle_in(Some(&handle.world), progress).await;
        let end = progress.within(OPTION_LIMIT);
        loop {
            match self.read_back::<Option<String>>(&handle, "unchosen", json!([texts])).await? {
                Some(Some(why)) if Instant::now() >= end => {
                    return Err(ErrorCode::ValueRejected.because(self.numbered(&handle.world, &why)));
                }
                Some(Some(_)) => self.page_changed(OPTION_LIMIT).await,
                Some(None) => break,
                None => break self.unread(),
            }
        }
        serde_json::from_value(texts.iter().map(|text| json!({"text": text, "value": text})).collect())
            .map_err(agent_spi::Error::internal)
    }

    async fn choose_native(
        &self,
        field: &Element,
        handle: &Handle,
        wanted: &[String],
        progress: &Progress,
    ) -> Result<Vec<Chosen>> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Outcome {
            Made { chosen: Vec<Chosen> },
            Missing { missing: String },
        }
        // The options of one select often follow the choice in another.
        let end = progress.within(field.patience);
        self.state.lock().begin_action();
        let chosen = loop {
            match self.until_ready(field, progress, |_| self.get_ready(handle, "chooseNative", json!([wanted]))).await {
                Ok(Outcome::Made { chosen }) => break chosen,
                Ok(Outcome::Missing { missing }) if Instant::now() >= end => {
                    return Err(ErrorCode::ValueRejected.because(self.numbered(&handle.world, &missing)));
                }
                Ok(Outcome::Missing { .. }) => self.page_changed(OPTION_LIMIT).await,
                Err(error) => return Err(error),
            }
        };
        progress.acting();
        self.read_back::<Value>(handle, "announce", json!([])).await?;
        self.settle_in(Some(&handle.world), progress).await;
        if self.read_back::<Value>(handle, "readNative", json!([chosen])).await?.is_none() {
            self.unread();
        }
        self.survived().map(|()| chosen)
    }

    /// Opens a drawn drop-down and clicks its options. Returns their texts.
    async fn click_options(
        &self,
        field: &Element,
        handle: &Handle,
        wanted: &[String],
        mut dropdown: Dropdown,
        progress: &Progress,
    ) -> Result<Vec<String>> {
        let click = async |option: Described| {
            self.click_on(&self.element(&handle.world, option), Button::Left, 1, progress).await
        };
        let mut texts = Vec::new();
        for one in wanted {
            if !texts.is_empty() {
                dropdown = self.call_on(handle, "beginChoice", json!([])).await?;
            }
            if !dropdown.open {
                self.click_on(field, Button::Left, 1, progress).await?;
            }
            let offered = match self.option(handle, one, progress).await? {
                Ready::Yes(offered) => offered,
                Ready::No { obstacle } => {
                    let found = if dropdown.searches { self.search_option(handle, one, progress).await? } else { None };
                    found.ok_or_else(|| ErrorCode::ValueRejected.because(obstacle))?
                }
            };
            texts.push(offered.option.name.clone());
            if !offered.chosen {
                click(offered.option).await?;
            }
        }
        for _ in 0..100 {
            let Some(Some(surplus)) = self.read_back(handle, "surplusOption", json!([texts])).await? else { break };
            click(surplus).await?;
        }
        Ok(texts)
    }

    async fn option(&self, handle: &Handle, wanted: &str, progress: &Progress) -> Result<Ready<Offered>> {
        let end = progress.within(OPTION_LIMIT);
        loop {
            let found = self.get_ready(handle, "findOption", json!([wanted])).await?;
            if matches!(found, Ready::Yes(_)) || Instant::now() >= end {
                return Ok(found);
            }
            self.page_changed(OPTION_LIMIT).await;
        }
    }

    /// Types into a drop-down that fetches its options as one types.
    async fn search_option(&self, handle: &Handle, wanted: &str, progress: &Progress) -> Result<Option<Offered>> {
        let Ready::Yes(Begun { r#type: true }) = self.get_ready(handle, "beginFill", json!([wanted, false])).await?
        else {
            return Ok(None);
        };
        self.begin_action(progress);
        self.type_text(wanted).await?;
        self.call_on::<Value>(handle, "endFill", json!([false, wanted])).await?;
        for _ in 0..2 {
            self.settle_in(Some(&handle.world), progress).await;
            if let Ready::Yes(offered) = self.option(handle, wanted, progress).await? {
                return Ok(Some(offered));
            }
        }
        Ok(None)
    }

    pub(super) async fn tick(&self, element: &Element, wanted: bool, progress: &Progress) -> Result<()> {
        let (field, handle) = self.control(element, TICK_FIELDS).await?;
        let mut state: Value = self.call_on(&handle, "checked", json!([])).await?;
        if state.is_null() {
            return Err(ErrorCode::NotActionable
                .because(format!("{field} does not say whether it is checked; use click"))
                .not_retryable());
        }
        if state == true && !wanted && field.role == "radio" {
            return Err(ErrorCode::ValueRejected.because(format!("{field} is unchecked by checking another one")));
        }
        // From "mixed", the first click may go either way.
        for _ in 0..if state.is_boolean() { 1 } else { 2 } {
            if state == wanted {
                break;
            }
            self.click_on(&field, Button::Left, 1, progress).await?;
            let (before, end) = (state.clone(), progress.within(Duration::from_millis(500)));
            while state == before && Instant::now() < end {
                let Some(now) = self.read_back(&handle, "checked", json!([])).await? else {
                    self.unread();
                    return Ok(());
                };
                state = now;
                if state == before {
                    self.page_changed(OPTION_LIMIT).await;
                }
            }
        }
        if state == wanted {
            return Ok(());
        }
        Err(ErrorCode::ValueRejected
            .because(format!("{field} was clicked, and is still {}", if wanted { "not checked" } else { "checked" })))
    }

    pub(super) async fn give_files(&self, element: &Element, files: &[PathBuf], progress: &Progress) -> Result<()> {
        let (field, handle) = self.control(element, "input[type=file]").await?;
        let mut set =
            dom::SetFileInputFilesParams::new(files.iter().map(|file| file.to_string_lossy().into()).collect());
        let (session, many) = match self.call_on::<Option<FileField>>(&handle, "fileField", json!([])).await? {
            Some(FileField { disabled: true, .. }) => {
                return Err(ErrorCode::NotActionable.because(format!("{field} is disabled")));
            }
            Some(FileField { many, .. }) => {
                let object = function(&handle.world, "agentNode.elementOf", [handle.id.into()]);
                set.object_id = self.evaluate_in(&handle.world, object).await?.object_id;
                (handle.world.session.clone(), many)
            }
            None => {
                let (session, node, many) = self.open_chooser(element, &handle, progress).await?;
                set.backend_node_id = Some(dom::BackendNodeId::new(node));
                (session, many)
            }
        };
        if files.len() > 1 && !many {
            return Err(ErrorCode::ValueRejected.because(format!("{element} takes one file, not {}", files.len())));
        }
        self.begin_action(progress);
        self.deliver(vec![self.pipe.send(&session, set)]).await?;
        self.settle_in(Some(&handle.world), progress).await;
        self.survived()
    }

    async fn open_chooser(
        &self,
        element: &Element,
        handle: &Handle,
        progress: &Progress,
    ) -> Result<(String, i64, bool)> {
        let intercept = |on| self.pipe.post(&handle.world.session, page::SetInterceptFileChooserDialogParams::new(on));
        intercept(true);
        let clicked = self.click_on(element, Button::Left, 1, progress).await;
        let wait = if clicked.is_ok() { OPTION_LIMIT } else { Duration::ZERO };
        let chooser =
            tokio::time::timeout_at(progress.within(wait).into(), self.when(|state| state.chooser.take())).await;
        // In a real window, the person gets the real chooser.
        intercept(!self.launch.headed);
        clicked?;
        chooser.map_err(|_| {
            ErrorCode::NotActionable
                .because(format!("{element} was clicked, and opened no file chooser"))
                .not_retryable()
        })
    }
}
