//! Serves the Chrome driver through the two large traits, whose callers check the rules before they act.

use crate::settings::BrowserSettings;
use agent_spi::browser::gesture::{self, Gesture, Purpose};
use agent_spi::browser::{self, Asker, Guard, Launcher, Permit};
use agent_spi::driver::*;
use agent_spi::ops::{Budget, Button, Direction, History, Screenshot};
use agent_spi::{Result, Target};
use async_trait::async_trait;
use serde_json::Value;
use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

const RELAY_LIMIT: Duration = Duration::from_secs(60);

pub fn driver(settings: &BrowserSettings) -> impl Driver + use<> {
    let mut options = agent_chrome::Options::default();
    options.program = settings.program.clone();
    options.locale = settings.locale.clone();
    options.time_zone = settings.time_zone.clone();
    options.user_agent = settings.user_agent.clone();
    options.sandbox = settings.sandbox;
    options.args = settings.args.clone();
    options.ca_files = settings.ca_files.clone();
    ChromeDriver(agent_chrome::Chrome::new(options))
}

struct AllowAll;

#[async_trait]
impl Guard for AllowAll {
    async fn check(&self, _: &Gesture, _: Asker, _: &Progress) -> Result<()> {
        Ok(())
    }

    async fn recheck(&self, _: &Gesture, _: Asker) -> Result<()> {
        Ok(())
    }
}

async fn permit<G: Clone + Into<Gesture>>(gesture: G, progress: &Progress) -> Result<Permit<'_, G>> {
    Permit::ask(&AllowAll, gesture, progress).await
}

struct ChromeDriver(agent_chrome::Chrome);

#[async_trait]
impl Driver for ChromeDriver {
    fn id(&self) -> &str {
        self.0.id()
    }

    fn program(&self) -> Result<PathBuf> {
        self.0.program()
    }

    async fn launch(&self, launch: Launch, host: Arc<dyn Host>) -> Result<Arc<dyn Browser>> {
        Ok(Arc::new(ChromeBrowser(self.0.launch(launch, host).await?)))
    }
}

struct ChromeBrowser(Arc<dyn browser::Browser>);

#[async_trait]
impl Browser for ChromeBrowser {
    async fn navigate(&self, url: &str, progress: &Progress) -> Result<Option<u16>> {
        self.0.navigate(permit(gesture::Load::new(url.into()), progress).await?).await
    }

    async fn history(&self, step: History, progress: &Progress) -> Result<Option<u16>> {
        self.0.history(permit(gesture::Travel::new(step), progress).await?).await
    }

    async fn click(&self, element: &Element, button: Button, count: u8, progress: &Progress) -> Result<()> {
        self.0.click(permit(gesture::Click::new(element.clone(), button, count, Purpose::Act), progress).await?).await
    }

    async fn hover(&self, element: &Element, progress: &Progress) -> Result<()> {
        self.0.hover(permit(gesture::Hover::new(element.clone()), progress).await?).await
    }

    async fn fill(&self, element: &Element, typing: &Typing<'_>, progress: &Progress) -> Result<Option<String>> {
        self.0
            .fill(
                permit(gesture::Fill::new(element.clone(), typing.text.into(), typing.secret, typing.commit), progress)
                    .await?,
            )
            .await
    }

    async fn select(&self, element: &Element, options: &[String], progress: &Progress) -> Result<Vec<Chosen>> {
        self.0.select(permit(gesture::Choose::new(element.clone(), options.into()), progress).await?).await
    }

    async fn check(&self, element: &Element, checked: bool, progress: &Progress) -> Result<()> {
        self.0.check(permit(gesture::Check::new(element.clone(), checked), progress).await?).await
    }

    async fn scroll(
        &self,
        element: Option<&Element>,
        direction: Option<Direction>,
        amount: Option<u32>,
        progress: &Progress,
    ) -> Result<Scrolled> {
        self.0.scroll(permit(gesture::Scroll::new(element.cloned(), direction, amount), progress).await?).await
    }

    async fn drag(&self, from: &Element, to: &Element, progress: &Progress) -> Result<()> {
        self.0.drag(permit(gesture::Drag::new(from.clone(), to.clone()), progress).await?).await
    }

    async fn upload(&self, element: &Element, files: &[PathBuf], progress: &Progress) -> Result<()> {
        self.0.upload(permit(gesture::Upload::new(element.clone(), files.into()), progress).await?).await
    }

    async fn answer_dialog(&self, accept: bool, value: Option<&str>, progress: &Progress) -> Result<()> {
        self.0.answer_dialog(permit(gesture::AnswerDialog::new(accept, value.map(Into::into)), progress).await?).await
    }

    async fn evaluate(&self, script: &str, limit: Duration, progress: &Progress) -> Result<Value> {
        self.0.evaluate(permit(gesture::Evaluate::new(script.into(), limit), progress).await?).await
    }

    async fn press(&self, element: Option<&Element>, key: &str, progress: &Progress) -> Result<()> {
        let element = match element {
            Some(element) => element.clone(),
            None => self.0.focused().await?,
        };
        self.0.press(permit(gesture::Press::new(element, key.into()), progress).await?).await
    }

    async fn input(&self, input: Input) -> Result<()> {
        let progress = Progress::until(Instant::now() + RELAY_LIMIT);
        self.0.relay(permit(gesture::Relay::new(input), &progress).await?).await
    }

    async fn table(&self, scope: Scope<'_>, like: &[String]) -> Result<Table> {
        self.0.table(scope, &[], like).await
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
    async fn resolve(&self, target: &Target, progress: &Progress) -> Result<Element> {
        self.0.resolve(target, progress).await
    }

    async fn focused(&self) -> Result<Element> {
        self.0.focused().await
    }

    async fn is_visible(&self, target: &Target) -> Result<bool> {
        self.0.is_visible(target).await
    }

    async fn reach(&self, element: &Element) -> Result<Reach> {
        self.0.reach(element).await
    }

    async fn lasting(&self, element: &Element) -> Result<Target> {
        self.0.lasting(element).await
    }
    async fn snapshot(&self, scope: Scope<'_>, find: Option<&str>, budget: &Budget) -> Result<Chunk> {
        self.0.snapshot(scope, find, budget).await
    }

    async fn text(&self, scope: Scope<'_>, budget: &Budget) -> Result<Chunk> {
        self.0.text(scope, budget).await
    }

    async fn rows(&self, table: &Table, probe: bool, progress: &Progress) -> Result<Option<Rows>> {
        self.0.rows(table, probe, progress).await
    }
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

    async fn export_login(&self) -> Result<Value> {
        self.0.export_login().await
    }

    async fn import_login(&self, login: &Value) -> Result<()> {
        self.0.import_login(login).await
    }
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
