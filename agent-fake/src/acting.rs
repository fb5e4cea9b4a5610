//! Input. Each gesture is cleared, and then noted at the site.

use crate::browser::{FakeBrowser, lacks};
use crate::document::OnClick;
use agent_spi::Result;
use agent_spi::browser::gesture::{
    AnswerDialog, Check, Choose, Click, Drag, Evaluate, Fill, Gesture, Hover, Press, Scroll, Type, Upload,
};
use agent_spi::browser::{Acting, Permit};
use agent_spi::driver::{Chosen, Scrolled};
use async_trait::async_trait;
use serde_json::Value;
use tokio::time::Instant;

impl FakeBrowser {
    /// The one way to the site. As in a real driver, the permit is cleared only once the browser is ready.
    pub async fn send<G: Clone + Into<Gesture>>(&self, permit: &Permit<'_, G>, what: String) -> Result<()> {
        self.respond().await?;
        permit.clear().await?;
        permit.progress().acting();
        self.site.receive(what);
        Ok(())
    }
}

#[async_trait]
impl Acting for FakeBrowser {
    async fn click(&self, click: Permit<'_, Click>) -> Result<()> {
        let control = self.control_at(click.element.reference)?;
        self.send(&click, format!("click {}", control.name)).await?;
        match control.on_click {
            OnClick::Nothing => {}
            // The click has been made, whether or not its page may load.
            OnClick::Load { url } => drop(self.load(&url)),
            OnClick::Download { name, takes } => self.state.lock().downloads.push((name, Instant::now() + takes)),
        }
        Ok(())
    }

    async fn hover(&self, hover: Permit<'_, Hover>) -> Result<()> {
        self.send(&hover, format!("hover {}", hover.element.name)).await
    }

    async fn fill(&self, fill: Permit<'_, Fill>) -> Result<Option<String>> {
        self.send(&fill, format!("fill {} {}", fill.element.name, fill.text)).await?;
        self.state.lock().values.insert(fill.element.name.clone(), fill.text.clone());
        Ok((!fill.secret).then(|| fill.text.clone()))
    }

    async fn press(&self, press: Permit<'_, Press>) -> Result<()> {
        self.send(&press, format!("press {} {}", press.element.name, press.key)).await
    }

    async fn type_text(&self, _: Permit<'_, Type>) -> Result<Option<String>> {
        lacks("single keys")
    }

    async fn select(&self, _: Permit<'_, Choose>) -> Result<Vec<Chosen>> {
        lacks("drop-downs")
    }

    async fn check(&self, _: Permit<'_, Check>) -> Result<()> {
        lacks("check boxes")
    }

    async fn scroll(&self, _: Permit<'_, Scroll>) -> Result<Scrolled> {
        lacks("scrolling")
    }

    async fn drag(&self, _: Permit<'_, Drag>) -> Result<()> {
        lacks("dragging")
    }

    async fn upload(&self, _: Permit<'_, Upload>) -> Result<()> {
        lacks("file fields")
    }

    async fn answer_dialog(&self, _: Permit<'_, AnswerDialog>) -> Result<()> {
        lacks("dialogs")
    }

    async fn evaluate(&self, _: Permit<'_, Evaluate>) -> Result<Value> {
        lacks("scripts")
    }
}
