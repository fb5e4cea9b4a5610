//! The driver trait, in terms of the rest of this folder.

use super::Running;
use agent_spi::driver::*;
use agent_spi::ops::{Budget, Button, Direction, History, Screenshot};
use agent_spi::{Result, Target};
use async_trait::async_trait;
use serde_json::{Value, json};
use std::{path::PathBuf, time::Duration};

#[async_trait]
impl Browser for Running {
    async fn navigate(&self, url: &str, progress: &Progress) -> Result<Option<u16>> {
        self.load(url, progress).await
    }

    async fn history(&self, step: History, progress: &Progress) -> Result<Option<u16>> {
        self.go(step, progress).await
    }

    async fn resolve(&self, target: &Target, progress: &Progress) -> Result<Element> {
        self.find(target, progress).await
    }

    async fn focused(&self) -> Result<Element> {
        self.key_target().await
    }

    async fn is_visible(&self, target: &Target) -> Result<bool> {
        self.sees(target).await
    }

    async fn reach(&self, element: &Element) -> Result<Reach> {
        let handle = self.handle(element.reference)?;
        self.reveal(&handle.world).await?;
        self.call_on(&handle, "reachOf", json!([])).await
    }

    async fn lasting(&self, element: &Element) -> Result<Target> {
        let handle = self.handle(element.reference)?;
        let mut target: Target = self.call_on(&handle, "lastingTarget", json!([])).await?;
        let state = self.state.lock();
        let path = |url: &str| url::Url::parse(url).ok().filter(url::Url::has_host).map(|url| url.path().to_owned());
        if let Some(frame) = state.frames.get(&handle.world.frame).filter(|frame| frame.parent.is_some()) {
            target.frame = Some(frame.name.clone()).filter(|name| !name.is_empty()).or_else(|| path(&frame.url));
        }
        Ok(target)
    }

    async fn changed(&self, at_most: Duration) {
        self.page_changed(at_most).await;
    }

    async fn settle(&self, progress: &Progress) {
        self.settle_in(None, progress).await;
        self.state.lock().settled_page = None;
    }

    async fn click(&self, element: &Element, button: Button, count: u8, progress: &Progress) -> Result<()> {
        self.click_on(element, button, count, progress).await
    }

    async fn hover(&self, element: &Element, progress: &Progress) -> Result<()> {
        self.hover_on(element, progress).await
    }

    async fn fill(&self, element: &Element, text: &Typing<'_>, progress: &Progress) -> Result<Option<String>> {
        self.fill_in(element, text, progress).await
    }

    async fn select(&self, element: &Element, options: &[String], progress: &Progress) -> Result<Vec<Chosen>> {
        self.choose(element, options, progress).await
    }

    async fn check(&self, element: &Element, checked: bool, progress: &Progress) -> Result<()> {
        self.tick(element, checked, progress).await
    }

    async fn press(&self, element: Option<&Element>, key: &str, progress: &Progress) -> Result<()> {
        self.press_key(element, key, progress).await
    }

    async fn scroll(
        &self,
        element: Option<&Element>,
        direction: Option<Direction>,
        amount: Option<u32>,
        progress: &Progress,
    ) -> Result<Scrolled> {
        let (world, id) = self.scope(element.map_or(Scope::Page, Scope::Element)).await?;
        self.begin_action(progress);
        let scrolled = self.call(&world, "scrollAround", json!([id, direction, amount])).await?;
        self.settle_in(Some(&world), progress).await;
        Ok(scrolled)
    }

    async fn drag(&self, from: &Element, to: &Element, progress: &Progress) -> Result<()> {
        self.drag_between(from, to, progress).await
    }

    async fn upload(&self, element: &Element, files: &[PathBuf], progress: &Progress) -> Result<()> {
        self.give_files(element, files, progress).await
    }

    async fn answer_dialog(&self, accept: bool, value: Option<&str>, progress: &Progress) -> Result<()> {
        self.begin_action(progress);
        self.close_dialog(accept, value).await?;
        self.settle_in(None, progress).await;
        self.survived()
    }

    async fn evaluate(&self, script: &str, limit: Duration, progress: &Progress) -> Result<Value> {
        self.run_script(script, limit, progress).await
    }

    async fn snapshot(&self, scope: Scope<'_>, find: Option<&str>, budget: &Budget) -> Result<Chunk> {
        self.read(scope, false, find, budget).await
    }

    async fn text(&self, scope: Scope<'_>, budget: &Budget) -> Result<Chunk> {
        self.read(scope, true, None, budget).await
    }

    async fn screenshot(&self, element: Option<&Element>, options: &Screenshot) -> Result<Picture> {
        self.shoot(element, options).await
    }

    async fn pdf(&self) -> Result<Vec<u8>> {
        self.print().await
    }

    async fn table(&self, scope: Scope<'_>, like: &[String]) -> Result<Table> {
        self.main_table(scope, like).await
    }

    async fn rows(&self, table: &Table, probe: bool, progress: &Progress) -> Result<Option<Rows>> {
        self.next_rows(table, probe, progress).await
    }

    async fn tabs(&self) -> Vec<Tab> {
        self.list_tabs().await
    }

    async fn new_tab(&self) -> Result<()> {
        self.open_tab().await.map(drop)
    }

    async fn switch_tab(&self, tab: u32) -> Result<()> {
        self.activate(tab).await
    }

    async fn close_tab(&self, tab: u32) -> Result<()> {
        self.remove_tab(tab).await
    }

    async fn page(&self) -> Page {
        self.current_page().await
    }

    async fn news(&self) -> News {
        let (mut news, new_tabs) = {
            let mut state = self.state.lock();
            state.requests.values_mut().for_each(|request| request.told = None);
            (std::mem::take(&mut state.news), std::mem::take(&mut state.new_tabs))
        };
        if !new_tabs.is_empty() {
            news.new_tabs = self.list_tabs().await.into_iter().filter(|tab| new_tabs.contains(&tab.tab)).collect();
        }
        news
    }

    fn downloads(&self) -> Vec<Download> {
        self.state.lock().downloads.iter().map(|(_, download)| download.clone()).collect()
    }

    fn dialog(&self) -> Option<Dialog> {
        self.state.lock().tab().ok()?.dialog.clone()
    }

    async fn frame(&self, outlined: Option<&Element>) -> Result<Vec<u8>> {
        self.view(outlined).await
    }

    async fn open_list(&self) -> Vec<String> {
        self.in_open_list(None).await.unwrap_or_default()
    }

    async fn input(&self, input: Input) -> Result<()> {
        self.pass_on(input).await
    }

    async fn export_login(&self) -> Result<Value> {
        self.take_login().await
    }

    async fn import_login(&self, login: &Value) -> Result<()> {
        self.put_login(login).await
    }

    fn is_alive(&self) -> bool {
        self.pipe.is_open()
    }

    fn memory(&self) -> Option<u64> {
        self.process.memory()
    }

    async fn close(&self) {
        self.process.kill().await;
    }
}
