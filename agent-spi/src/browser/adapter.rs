//! Lets a driver that implements the two large traits of [`crate::driver`] serve a node.

use super::gesture::{
    AnswerDialog, Check, Choose, Click, Drag, Evaluate, Fill, Hover, Load, Press, Relay, Scroll, Travel, Type, Upload,
};
use super::permit::Permit;
use super::traits::{Acting, Browser, Finding, Launcher, Logins, Pages, Process, Reading, Tabs, Viewing};
use crate::driver::{
    self, Chosen, Chunk, Dialog, Download, Driver, Element, Host, Launch, News, Page, Picture, Progress, Reach, Rows,
    Scope, Scrolled, Tab, Table, TableQuery, Typing,
};
use crate::ops::{Budget, Screenshot};
use crate::{ErrorCode, Result, Target};
use async_trait::async_trait;
use serde_json::Value;
use std::{path::PathBuf, sync::Arc, time::Duration};

/// Makes a [`Launcher`] of a [`Driver`].
///
/// Such a driver cannot ask about the clicks that it makes on its own, as on an option of a drop-down, so the rules
/// see only each op's own gesture.
pub struct Adapter<D>(pub D);

#[async_trait]
impl<D: Driver> Launcher for Adapter<D> {
    fn id(&self) -> &str {
        self.0.id()
    }

    fn program(&self) -> Result<PathBuf> {
        self.0.program()
    }

    async fn launch(&self, launch: Launch, host: Arc<dyn Host>) -> Result<Arc<dyn Browser>> {
        let browser = self.0.launch(launch, host).await?;
        Ok(Arc::new(Adapted(browser)))
    }
}

struct Adapted(Arc<dyn driver::Browser>);

#[async_trait]
impl Pages for Adapted {
    async fn navigate(&self, load: Permit<'_, Load>) -> Result<Option<u16>> {
        load.clear().await?;
        self.0.navigate(&load.url, load.progress()).await
    }

    async fn history(&self, travel: Permit<'_, Travel>) -> Result<Option<u16>> {
        travel.clear().await?;
        self.0.history(travel.step, travel.progress()).await
    }

    async fn page(&self) -> Page {
        self.0.page().await
    }

    async fn news(&self) -> News {
        self.0.news().await
    }

    fn downloads(&self) -> Vec<Download> {
        self.0.downloads()
    }

    fn dialog(&self) -> Option<Dialog> {
        self.0.dialog()
    }

    async fn changed(&self, at_most: Duration) {
        self.0.changed(at_most).await
    }

    async fn settle(&self, progress: &Progress) {
        self.0.settle(progress).await
    }
}

#[async_trait]
impl Tabs for Adapted {
    async fn tabs(&self) -> Vec<Tab> {
        self.0.tabs().await
    }

    async fn new_tab(&self) -> Result<()> {
        self.0.new_tab().await
    }

    async fn switch_tab(&self, tab: u32) -> Result<()> {
        self.0.switch_tab(tab).await
    }

    async fn close_tab(&self, tab: u32) -> Result<()> {
        self.0.close_tab(tab).await
    }
}

#[async_trait]
impl Finding for Adapted {
    async fn resolve(&self, target: &Target, progress: &Progress) -> Result<Element> {
        self.0.resolve(known_to_driver(target)?, progress).await
    }

    async fn focused(&self) -> Result<Element> {
        self.0.focused().await
    }

    async fn is_visible(&self, target: &Target) -> Result<bool> {
        self.0.is_visible(known_to_driver(target)?).await
    }

    async fn reach(&self, element: &Element) -> Result<Reach> {
        self.0.reach(element).await
    }

    async fn lasting(&self, element: &Element) -> Result<Target> {
        self.0.lasting(element).await
    }
}

#[async_trait]
impl Acting for Adapted {
    async fn click(&self, click: Permit<'_, Click>) -> Result<()> {
        click.clear().await?;
        self.0.click(&click.element, click.button, click.count, click.progress()).await
    }

    async fn hover(&self, hover: Permit<'_, Hover>) -> Result<()> {
        hover.clear().await?;
        self.0.hover(&hover.element, hover.progress()).await
    }

    async fn fill(&self, fill: Permit<'_, Fill>) -> Result<Option<String>> {
        let typing = Typing { text: &fill.text, secret: fill.secret, commit: fill.commit };
        fill.clear().await?;
        self.0.fill(&fill.element, &typing, fill.progress()).await
    }

    async fn select(&self, choose: Permit<'_, Choose>) -> Result<Vec<Chosen>> {
        choose.clear().await?;
        self.0.select(&choose.element, &choose.options, choose.progress()).await
    }

    async fn check(&self, check: Permit<'_, Check>) -> Result<()> {
        check.clear().await?;
        self.0.check(&check.element, check.checked, check.progress()).await
    }

    async fn press(&self, press: Permit<'_, Press>) -> Result<()> {
        for _ in 0..press.count {
            press.clear().await?;
            self.0.press(Some(&press.element), &press.key, press.progress()).await?;
        }
        Ok(())
    }

    async fn type_text(&self, typing: Permit<'_, Type>) -> Result<Option<String>> {
        if typing.secret {
            return Err(ErrorCode::InvalidParams.because("this node's driver types a secret only with fill"));
        }
        for key in typing.text.chars() {
            typing.clear().await?;
            self.0.press(Some(&typing.element), &key.to_string(), typing.progress()).await?;
        }
        Ok(None)
    }

    async fn scroll(&self, scroll: Permit<'_, Scroll>) -> Result<Scrolled> {
        scroll.clear().await?;
        self.0.scroll(scroll.element.as_ref(), scroll.direction, scroll.amount, scroll.progress()).await
    }

    async fn drag(&self, drag: Permit<'_, Drag>) -> Result<()> {
        drag.clear().await?;
        self.0.drag(&drag.from, &drag.to, drag.progress()).await
    }

    async fn upload(&self, upload: Permit<'_, Upload>) -> Result<()> {
        upload.clear().await?;
        self.0.upload(&upload.element, &upload.files, upload.progress()).await
    }

    async fn answer_dialog(&self, answer: Permit<'_, AnswerDialog>) -> Result<()> {
        answer.clear().await?;
        self.0.answer_dialog(answer.accept, answer.value.as_deref(), answer.progress()).await
    }

    async fn evaluate(&self, evaluate: Permit<'_, Evaluate>) -> Result<Value> {
        evaluate.clear().await?;
        self.0.evaluate(&evaluate.script, evaluate.limit, evaluate.progress()).await
    }
}

#[async_trait]
impl Reading for Adapted {
    async fn snapshot(&self, scope: Scope<'_>, find: Option<&str>, budget: &Budget) -> Result<Chunk> {
        self.0.snapshot(scope, find, budget).await
    }

    async fn text(&self, scope: Scope<'_>, budget: &Budget) -> Result<Chunk> {
        self.0.text(scope, budget).await
    }

    async fn table(&self, scope: Scope<'_>, query: &TableQuery) -> Result<Table> {
        if query.is_list || query.layout.is_some() {
            return Err(ErrorCode::InvalidParams.because("this node's driver reads no lists and no layouts"));
        }
        let TableQuery { needed, like, .. } = query;
        let table = self.0.table(scope, if like.is_empty() { needed } else { like }).await?;
        match needed.iter().find(|heading| !table.headers.contains(heading)) {
            Some(missing) => Err(ErrorCode::ElementNotFound.because(format!("the table has no heading {missing:?}"))),
            None => Ok(table),
        }
    }

    async fn rows(&self, table: &Table, probe: bool, progress: &Progress) -> Result<Option<Rows>> {
        self.0.rows(table, probe, progress).await
    }
}

#[async_trait]
impl Viewing for Adapted {
    async fn screenshot(&self, element: Option<&Element>, options: &Screenshot) -> Result<Picture> {
        self.0.screenshot(element, options).await
    }

    async fn pdf(&self) -> Result<Vec<u8>> {
        self.0.pdf().await
    }

    async fn frame(&self, outlined: Option<&Element>) -> Result<Vec<u8>> {
        self.0.frame(outlined).await
    }

    async fn open_list(&self) -> Vec<String> {
        self.0.open_list().await
    }

    async fn relay(&self, relay: Permit<'_, Relay>) -> Result<()> {
        relay.clear().await?;
        self.0.input(relay.input.clone()).await
    }
}

#[async_trait]
impl Logins for Adapted {
    async fn export_login(&self) -> Result<Value> {
        self.0.export_login().await
    }

    async fn import_login(&self, login: &Value) -> Result<()> {
        self.0.import_login(login).await
    }
}

#[async_trait]
impl Process for Adapted {
    fn is_alive(&self) -> bool {
        self.0.is_alive()
    }

    fn memory(&self) -> Option<u64> {
        self.0.memory()
    }

    async fn close(&self) {
        self.0.close().await
    }
}

/// Such a driver would pass over the keys that narrow a target, and so act on another element.
fn known_to_driver(target: &Target) -> Result<&Target> {
    if target.row.is_some() || target.within.is_some() {
        return Err(crate::ErrorCode::InvalidParams.because("this node's driver does not know row or within"));
    }
    Ok(target)
}
