//! A browser that shows one page, and a guard that notes what the driver asks for.

use agent_chrome::{Chrome, Options};
use agent_spi::browser::gesture::{Evaluate, Gesture, Load};
use agent_spi::browser::{Asker, Browser, Guard, Launcher, Permit};
use agent_spi::driver::{Element, Host, Launch, Progress};
use agent_spi::{ErrorCode, Result, Target};
use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine};
use parking_lot::Mutex;
use serde_json::Value;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use tempfile::TempDir;

const TEST_LIMIT: Duration = Duration::from_secs(120);

/// Notes each page that the browser wants from the network, and lets none load.
#[derive(Default)]
pub struct Offline {
    pub wanted: Mutex<Vec<String>>,
    last_ref: AtomicU64,
}

impl Host for Offline {
    fn may_load(&self, url: &str, _: bool) -> bool {
        self.wanted.lock().push(url.into());
        false
    }

    fn arrived(&self, _: &str) {}

    fn password_typed(&self, _: &str, _: &str) {}

    fn next_ref(&self) -> u64 {
        self.last_ref.fetch_add(1, Ordering::Relaxed) + 1
    }

    fn strike(&self, text: String) -> String {
        text
    }
}

#[derive(Default)]
pub struct Rules {
    /// The parts that the driver has asked for.
    pub parts: Mutex<Vec<String>>,
    /// A part that is refused when it is asked for.
    pub held: Mutex<Option<&'static str>>,
    /// A gesture that passes, and is then refused at the last moment.
    pub vetoed: Mutex<Option<&'static str>>,
    /// How long the last check takes.
    pub delay: Mutex<Duration>,
}

#[async_trait]
impl Guard for Rules {
    async fn check(&self, gesture: &Gesture, asker: Asker, _: &Progress) -> Result<()> {
        if asker != Asker::Driver {
            return Ok(());
        }
        let part = in_words(gesture);
        self.parts.lock().push(part.clone());
        if *self.held.lock() == Some(&part) {
            return Err(ErrorCode::ApprovalRequired.because(part));
        }
        Ok(())
    }

    async fn recheck(&self, gesture: &Gesture, _: Asker) -> Result<()> {
        let delay = *self.delay.lock();
        tokio::time::sleep(delay).await;
        let gesture = in_words(gesture);
        if *self.vetoed.lock() == Some(&gesture) {
            return Err(ErrorCode::SessionFrozen.because(gesture));
        }
        Ok(())
    }
}

fn in_words(gesture: &Gesture) -> String {
    match gesture {
        Gesture::Click(click) => format!("click {}", click.element.name),
        Gesture::Fill(fill) => format!("fill {} with {}", fill.element.name, fill.text),
        Gesture::Choose(choose) => format!("choose {}", choose.options.join(", ")),
        Gesture::Upload(upload) => format!("upload to {}", upload.element.name),
        Gesture::Load(load) => format!("load {}", load.url),
        _ => "something else".into(),
    }
}

pub fn url_of(html: &str) -> String {
    format!("data:text/html;charset=utf-8;base64,{}", BASE64_STANDARD.encode(html))
}

pub struct Fixture {
    pub browser: Arc<dyn Browser>,
    pub host: Arc<Offline>,
    pub rules: Rules,
    pub progress: Progress,
    pub folder: TempDir,
}

impl Fixture {
    pub async fn showing(html: &str) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let mut launch = Launch::default();
        launch.folder = folder.path().into();
        launch.max_tabs = 2;
        let mut options = Options::default();
        options.sandbox = false;
        let host = Arc::new(Offline::default());
        let browser = Chrome::new(options).launch(launch, host.clone()).await?;
        let progress = Progress::until(Instant::now() + TEST_LIMIT);
        let fixture = Self { browser, host, rules: Rules::default(), progress, folder };
        fixture.load(html).await?;
        Ok(fixture)
    }

    pub async fn load(&self, html: &str) -> Result<()> {
        self.browser.navigate(self.permit(Load::new(url_of(html))).await?).await?;
        Ok(())
    }

    pub async fn permit<G: Clone + Into<Gesture>>(&self, gesture: G) -> Result<Permit<'_, G>> {
        Permit::ask(&self.rules, gesture, &self.progress).await
    }

    pub async fn element(&self, selector: &str) -> Result<Element> {
        let mut target = Target::default();
        target.selector = Some(selector.into());
        self.browser.resolve(&target, &self.progress).await
    }

    pub async fn value_of(&self, script: &str) -> Result<Value> {
        self.browser.evaluate(self.permit(Evaluate::new(script.into(), TEST_LIMIT)).await?).await
    }

    pub fn parts(&self) -> Vec<String> {
        self.rules.parts.lock().clone()
    }
}
