//! Finding a control by its ref or its whole name.

use crate::browser::{FakeBrowser, lacks};
use crate::document::{Control, OnClick};
use agent_spi::browser::{Finding, Pages};
use agent_spi::driver::{Element, Progress, Reach, Wording};
use agent_spi::{ErrorCode, Result, Target};
use async_trait::async_trait;
use tokio::time::Instant;

/// The name that a target asks for, in whichever way.
fn wanted_name(target: &Target) -> Option<&String> {
    target.label.as_ref().or(target.text.as_ref()).or(target.name.as_ref())
}

impl FakeBrowser {
    fn find(&self, target: &Target) -> Result<Option<Control>> {
        if let Some(reference) = target.reference {
            return self.control_at(reference).map(Some);
        }
        Ok(self.shown().controls.into_iter().find(|control| Some(&control.name) == wanted_name(target)))
    }

    pub fn element_of(&self, control: &Control) -> Element {
        let mut element = Element::default();
        element.reference = self.ref_of(control);
        element.role = control.role.into();
        element.name = control.name.clone();
        element.origin = self.url();
        element.takes_text = control.role == "textbox";
        element
    }
}

#[async_trait]
impl Finding for FakeBrowser {
    async fn resolve(&self, target: &Target, progress: &Progress) -> Result<Element> {
        let end = Instant::from(progress.within(target.wait()));
        loop {
            self.respond().await?;
            if let Some(control) = self.find(target)? {
                return Ok(self.element_of(&control));
            }
            if Instant::now() >= end {
                return Err(ErrorCode::ElementNotFound.because(format!("nothing matches {target}")));
            }
            self.changed(end - Instant::now()).await;
        }
    }

    async fn focused(&self) -> Result<Element> {
        lacks("focus")
    }

    async fn is_visible(&self, target: &Target) -> Result<bool> {
        self.respond().await?;
        let is_in_text = wanted_name(target).is_some_and(|wanted| self.shown().text.contains(wanted));
        Ok(is_in_text || self.find(target)?.is_some())
    }

    async fn reach(&self, element: &Element) -> Result<Reach> {
        self.respond().await?;
        let control = self.control_at(element.reference)?;
        let mut around = Wording::default();
        around.text = self.shown().text;
        let mut reach = Reach::default();
        reach.clicks = vec![control.name];
        reach.around = vec![around];
        reach.form = self.state.lock().values.clone().into_iter().collect();
        if let OnClick::Load { url } = control.on_click {
            reach.loads = vec![url];
            reach.plain_link = true;
        }
        Ok(reach)
    }

    async fn lasting(&self, element: &Element) -> Result<Target> {
        let mut target = Target::default();
        target.role = Some(element.role.clone());
        target.name = Some(element.name.clone());
        Ok(target)
    }
}
