//! What a page op is, and what it has to work with.

use super::redraws::Sought;
use super::step::Step;
use crate::policy::ActionGuard;
use crate::session::{Gates, Session, Turn};
use crate::{notice::Outbox, ops::accounts::Accounts, request::Request, store::Artifacts};
use agent_spi::browser::{Browser, Permit, gesture::Gesture};
use agent_spi::driver::{Element, Progress, Scope};
use agent_spi::results::{Artifact, OnPage, Op};
use agent_spi::{Error, ErrorCode, Result, Target};
use async_trait::async_trait;
use serde::Serialize;
use serde_json::Value;
use std::sync::Arc;

/// An op on a page. It gives its own result, and the report on the page is added for it.
pub trait PageOp: Op<Output = OnPage<Self::Own>> + Send + Sync + 'static {
    type Own: Serialize;

    fn run(&self, page: &mut PageContext<'_>) -> impl Future<Output = Result<Self::Own>> + Send;
}

/// Any [`PageOp`], with its result as JSON.
#[async_trait]
pub trait AnyPageOp: Send + Sync {
    fn name(&self) -> &'static str;
    async fn run_to_json(&self, page: &mut PageContext<'_>) -> Result<Value>;
}

#[async_trait]
impl<O: PageOp> AnyPageOp for O {
    fn name(&self) -> &'static str {
        O::NAME
    }

    async fn run_to_json(&self, page: &mut PageContext<'_>) -> Result<Value> {
        serde_json::to_value(self.run(page).await?).map_err(Error::internal)
    }
}

/// The parts of the node that page ops use.
#[derive(Clone)]
pub struct PageServices {
    pub artifacts: Artifacts,
    pub gates: Arc<Gates>,
    pub outbox: Arc<Outbox>,
    pub accounts: Arc<Accounts>,
}

/// One op's turn on a page.
pub struct PageContext<'a> {
    pub request: &'a Request,
    pub session: &'a Session,
    pub turn: &'a mut Turn,
    /// Anyone may read through it. To act, get a [`Self::permit`].
    pub browser: &'a dyn Browser,
    pub services: &'a PageServices,
    /// What `session.export` will hold of this op, if it succeeds.
    pub step: Step,
    pub(super) guard: &'a ActionGuard<'a>,
    pub(super) sought: Sought,
}

/// The part of the page that a target names, once its element, if it names one, has been found.
pub fn scope<'a>(target: &'a Target, element: Option<&'a Element>) -> Scope<'a> {
    match (element, &target.frame) {
        (Some(element), _) => Scope::Element(element),
        (None, Some(frame)) => Scope::Frame(frame),
        (None, None) => Scope::Page,
    }
}

impl<'a> PageContext<'a> {
    pub fn progress(&self) -> &'a Progress {
        self.request.progress()
    }

    /// Asks the policy for a gesture. This is the only way to click, type, give a file or load a page.
    pub async fn permit<G: Clone + Into<Gesture>>(&self, gesture: G) -> Result<Permit<'a, G>> {
        Permit::ask(self.guard, gesture, self.progress()).await
    }

    /// Waits for the element that a target names; `None` if it names none.
    pub async fn find(&self, target: &Target) -> Result<Option<Element>> {
        let Some(target) = target.given() else { return Ok(None) };
        self.resolve(target).await.map(Some)
    }

    async fn resolve(&self, target: &Target) -> Result<Element> {
        let element = self.browser.resolve(target, self.progress()).await?;
        self.sought.note(target, &element, self.progress());
        Ok(element)
    }

    /// Waits for the element that the op will act on, and notes in the step how to find it on a later visit. That is
    /// asked before the action, which may remove the element.
    pub async fn aim(&mut self, target: &Target) -> Result<Element> {
        self.guard.check_page().await?;
        let found = if self.step.wants_hints_for(target) {
            self.browser.resolve_with_hints(target, self.progress()).await
        } else {
            self.browser.resolve(target, self.progress()).await.map(|element| (element, None))
        };
        match found {
            Err(missing) if missing.code == ErrorCode::ElementNotFound && target.hints.is_some() => {
                let element = self.find_by_hints(target, missing).await?;
                self.step.aim_at(self.browser, &element).await;
                Ok(element)
            }
            found => {
                let (element, hints) = found?;
                self.sought.note(target, &element, self.progress());
                self.step.make_lasting(self.browser, None, target, &element).await;
                if let Some(hints) = hints {
                    self.step.set("hints", serde_json::json!(hints));
                }
                Ok(element)
            }
        }
    }

    /// As [`Self::aim`], for a target that stands under `key` in the parameters.
    pub async fn aim_under(&mut self, key: &str, target: &Target) -> Result<Element> {
        self.guard.check_page().await?;
        let element = self.resolve(target).await?;
        self.step.make_lasting(self.browser, Some(key), target, &element).await;
        Ok(element)
    }

    /// The element that the hints agree on, with a warning. Otherwise `missing`, the target's own error.
    async fn find_by_hints(&mut self, target: &Target, mut missing: Error) -> Result<Element> {
        let Some(hints) = &target.hints else { return Err(missing) };
        let Ok(Some(element)) = self.browser.find_by_hints(target).await else { return Err(missing) };
        // A rule that names a button would not know it by a new name.
        let old_names = [&hints.wording, &target.name, &target.text, &target.label].into_iter().flatten().cloned();
        if !self.guard.allows_guess(&element, old_names.collect()).await {
            missing.message +=
                &format!(". Its hints point to {element}, but what a [policy] confirm rule covers is never guessed");
            return Err(missing);
        }
        self.warn(format!("nothing matches {target} any more, so {element} was used, on which its hints agree"));
        Ok(element)
    }

    /// Adds a warning to the reply.
    pub fn warn(&mut self, warning: impl Into<String>) {
        self.turn.workspace().warnings.push(warning.into());
    }

    /// Makes an artifact of this session's.
    pub fn keep_file(&self, name: &str, bytes: &[u8]) -> Result<Artifact> {
        let artifacts = &self.services.artifacts;
        let kept = artifacts.add(&self.session.owner().id, self.session.id(), name, bytes)?;
        Ok(artifacts.view(&kept))
    }
}
