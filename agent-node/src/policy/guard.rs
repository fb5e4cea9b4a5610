//! The guards: every click, key, file and navigation is checked here, whichever op or part of a driver wants it.

use super::access::{Admission, denied};
use super::confirm::{ConfirmRule, Effect, squashed};
use super::effects::Attempt;
use super::egress::{Egress, Visitor};
use super::hosts::Place;
use super::scene::Scene;
use agent_spi::browser::gesture::{Click, Gesture, Purpose};
use agent_spi::browser::{Asker, Browser, Guard};
use agent_spi::driver::Progress;
use agent_spi::ops::{self, Params};
use agent_spi::{Error, ErrorCode, Result};
use async_trait::async_trait;
use parking_lot::Mutex;
use std::sync::Arc;
use tokio::time::Instant;

/// What a person is asked to approve: exactly this gesture, on the page as it is shown.
#[derive(Clone)]
pub struct Approval {
    scene: Scene,
    shown_at: Instant,
    /// The names and URLs that the person is shown of what the driver will use on the way, such as an option.
    parts: Vec<String>,
}

impl Approval {
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// What goes with the op besides its element, for the person to read.
    pub fn detail(&self) -> Option<String> {
        let mut details: Vec<_> = self.scene.detail.iter().cloned().collect();
        for part in &self.parts {
            let is_told = self.scene.elements.iter().any(|element| element.name == *part) || details.contains(part);
            if !is_told {
                details.push(part.clone());
            }
        }
        Some(details.join(" → ")).filter(|detail| !detail.is_empty())
    }

    fn shows(&self, name: &str) -> bool {
        let plain = |name: &str| squashed(name).to_lowercase();
        let mut shown = self.parts.iter().chain(self.scene.reaches.iter().flat_map(|reach| &reach.clicks));
        shown.any(|shown| plain(shown) == plain(name))
    }
}

/// What becomes of a gesture that a confirm rule covers.
pub enum Authority {
    /// It is held, and a person is asked.
    MayAsk,
    /// It is refused, since its op cannot stop half way and wait.
    CannotAsk,
    /// A person has approved this, and nothing else.
    Approved(Box<Approval>),
}

/// How far an op has come with its gestures.
#[derive(Default)]
struct Attempted {
    /// The op's own gesture, which the driver's are parts of.
    own: Option<Gesture>,
    /// Set once a gesture has been held: the names of what it would have used.
    held: Option<Vec<String>>,
    /// Input has been sent, so the page may now differ from that scene by our own doing.
    sent: bool,
}

/// Guards the gestures of one op.
pub struct ActionGuard<'a> {
    admission: &'a Admission,
    op: &'static str,
    egress: &'a Egress,
    browser: Arc<dyn Browser>,
    authority: Authority,
    attempted: Mutex<Attempted>,
}

/// The names by which a person would know what a gesture uses.
fn headline(gesture: &Gesture) -> Vec<String> {
    match gesture {
        Gesture::Load(load) => vec![load.url.clone()],
        Gesture::Choose(choose) => choose.options.clone(),
        other => other.elements().into_iter().map(|element| element.name.clone()).collect(),
    }
}

/// Whether a gesture leaves what a site holds as it is.
fn only_looks(gesture: &Gesture) -> bool {
    matches!(gesture, Gesture::Load(_) | Gesture::Travel(_) | Gesture::Scroll(_))
}

impl<'a> ActionGuard<'a> {
    pub fn new(
        admission: &'a Admission,
        op: &'static str,
        egress: &'a Egress,
        browser: Arc<dyn Browser>,
        authority: Authority,
    ) -> Self {
        Self { admission, op, egress, browser, authority, attempted: Mutex::default() }
    }

    /// Fails on a page where the agent may only look, before a target is waited for there.
    pub async fn check_page(&self) -> Result<()> {
        self.egress.check_may_act(&self.page_url().await)
    }

    /// What a person must approve, if a gesture has been held. It is read now, after the driver has closed what it
    /// opened, so that it is what the gate's picture shows.
    pub async fn take_held(&self) -> Result<Option<Approval>> {
        let (own, parts) = {
            let mut attempted = self.attempted.lock();
            (attempted.own.clone(), attempted.held.take())
        };
        let Some((own, parts)) = own.zip(parts) else { return Ok(None) };
        let scene = self.scene_of(&own, self.page_url().await).await?;
        Ok(Some(Approval { scene, shown_at: Instant::now(), parts }))
    }

    /// Whether an approved op has got as far as sending something. If not, nothing of it was done.
    pub fn has_begun(&self) -> bool {
        self.attempted.lock().sent
    }

    /// The address of the active tab. Asking the page costs a round trip, so it is done only where a rule needs it.
    async fn page_url(&self) -> String {
        let is_needed = self.egress.rules().depend_on_page() || matches!(self.authority, Authority::Approved(_));
        if is_needed { self.browser.page().await.url } else { String::new() }
    }

    async fn scene_of(&self, gesture: &Gesture, url: String) -> Result<Scene> {
        let elements: Vec<_> = gesture.elements().into_iter().cloned().collect();
        let mut reaches = Vec::new();
        for element in &elements {
            reaches.push(self.browser.reach(element).await?);
        }
        let detail = match gesture {
            Gesture::Load(load) => Some(load.url.clone()),
            Gesture::Press(press) => Some(press.key.clone()),
            Gesture::Choose(choose) => Some(choose.options.join(", ")),
            Gesture::Evaluate(evaluate) => Some(evaluate.script.clone()),
            Gesture::AnswerDialog(_) => self.browser.dialog().map(|dialog| dialog.message),
            _ => None,
        };
        Ok(Scene { url, elements, reaches, detail })
    }

    /// The effects of `gesture` that some rule among `rules` covers.
    async fn covered_effects(&self, gesture: &Gesture, url: &str, rules: &[&ConfirmRule]) -> Result<Vec<Effect>> {
        let mut places = vec![url.to_owned()];
        places.extend(gesture.elements().into_iter().map(|element| element.origin.clone()));
        if !rules.iter().any(|rule| rule.may_cover(&places)) {
            return Ok(Vec::new());
        }
        let scene = self.scene_of(gesture, url.to_owned()).await?;
        let attempt = Attempt { op: self.op, gesture, url, reaches: &scene.reaches, detail: scene.detail.as_deref() };
        let mut effects = attempt.effects();
        effects.retain(|effect| rules.iter().any(|rule| rule.covers(effect, &places)));
        Ok(effects)
    }

    async fn check_confirm_rules(&self, gesture: &Gesture, asker: Asker, url: &str) -> Result<()> {
        let rules = self.egress.rules();
        if let Authority::Approved(approval) = &self.authority {
            return match asker {
                Asker::Op => self.check_scene(approval, gesture, url.to_owned()).await,
                _ => self.check_approved_part(approval, gesture, url, &rules.confirm).await,
            };
        }
        let all: Vec<_> = rules.confirm.iter().collect();
        if self.covered_effects(gesture, url, &all).await?.is_empty() {
            return Ok(());
        }
        if matches!(self.authority, Authority::MayAsk) {
            self.attempted.lock().held = Some(headline(gesture));
            return Err(ErrorCode::ApprovalRequired.because("a [policy] confirm rule covers this"));
        }
        Err(denied(match gesture.elements().first() {
            Some(control) => format!("a [policy] confirm rule covers {control}, so it cannot serve to turn pages"),
            None => "a [policy] confirm rule covers that URL; load it with navigate, which asks a person".into(),
        }))
    }

    async fn check_scene(&self, approval: &Approval, gesture: &Gesture, url: String) -> Result<()> {
        let now = self.scene_of(gesture, url).await.map_err(|_| Self::changed())?;
        if !approval.scene.is_still(&now, approval.shown_at.elapsed()) {
            return Err(Self::changed());
        }
        Ok(())
    }

    /// The error of an approved op whose page is no longer the one that was shown.
    pub fn changed() -> Error {
        ErrorCode::StaleRef.because(
            "the approved action was not done: the page, the element or the form is no longer the one that was shown; ask again",
        )
    }

    /// An approval covers what the driver uses on the way, but nothing that a rule names and the person never read.
    async fn check_approved_part(
        &self,
        approval: &Approval,
        gesture: &Gesture,
        url: &str,
        rules: &[ConfirmRule],
    ) -> Result<()> {
        let Some(unseen) = headline(gesture).into_iter().find(|name| !approval.shows(name)) else { return Ok(()) };
        let named: Vec<_> = rules.iter().filter(|rule| rule.has_name()).collect();
        let places = [url.to_owned()].into_iter().chain(gesture.elements().into_iter().map(|one| one.origin.clone()));
        let places: Vec<_> = places.collect();
        for mut effect in self.covered_effects(gesture, url, &named).await? {
            if let Effect::Named { names, .. } = &mut effect {
                *names = vec![unseen.clone()];
            }
            if named.iter().any(|rule| rule.covers(&effect, &places)) {
                return Err(denied(format!(
                    "the approved action would also use {unseen:.200?}, which a [policy] confirm rule covers and the approver was not shown; ask again, and name it as it reads"
                )));
            }
        }
        Ok(())
    }

    /// Reading may click only what is the table's own pager, or cannot do more than load a page.
    async fn check_pager(&self, click: &Click) -> Result<()> {
        let may_click = self.egress.policy().allows(self.admission.caller(), ops::Click::NAME);
        match click.purpose {
            Purpose::TurnPage => Ok(()),
            Purpose::TryPager => {
                let reach = self.browser.reach(&click.element).await?;
                if reach.plain_link || (!reach.in_form && may_click.is_ok()) {
                    return Ok(());
                }
                Err(denied(format!(
                    "nothing shows that {} is this table's pager, and it may send a form, so it was not clicked; if it is the pager, name it in next",
                    click.element
                )))
            }
            _ => may_click,
        }
    }

    async fn pace(&self, url: &str, progress: &Progress) {
        if let Some(place) = Place::of(url) {
            progress.waiting_for(format!("the turn of {place} under [network] pace_ms"));
            self.egress.policy().pace(&place).await;
        }
    }
}

#[async_trait]
impl Guard for ActionGuard<'_> {
    async fn check(&self, gesture: &Gesture, asker: Asker, progress: &Progress) -> Result<()> {
        self.egress.check_not_cut()?;
        if asker == Asker::Op {
            self.attempted.lock().own = Some(gesture.clone());
            match gesture {
                Gesture::Load(load) => self.egress.check_url(&load.url)?,
                Gesture::Click(click) if self.op == ops::ExtractTable::NAME => self.check_pager(click).await?,
                _ => {}
            }
        }
        // It is read now, since the page may have changed while the target was waited for.
        let url = self.page_url().await;
        if !only_looks(gesture) {
            self.egress.check_may_act(&url)?;
            for element in gesture.elements() {
                self.egress.check_may_act(&element.origin)?;
            }
        }
        self.check_confirm_rules(gesture, asker, &url).await?;
        let is_approved = matches!(self.authority, Authority::Approved(_));
        match gesture {
            Gesture::Load(load) if asker == Asker::Op => self.pace(&load.url, progress).await,
            _ if asker == Asker::Op && !only_looks(gesture) && !is_approved => self.pace(&url, progress).await,
            _ => {}
        }
        Ok(())
    }

    async fn recheck(&self, _: &Gesture, asker: Asker) -> Result<()> {
        self.egress.check_not_cut()?;
        let Authority::Approved(approval) = &self.authority else { return Ok(()) };
        let (own, has_sent) = {
            let attempted = self.attempted.lock();
            (attempted.own.clone(), attempted.sent)
        };
        let Some(own) = own else { return Err(Self::changed()) };
        // A click that missed is sent again, and must find the same page as the first did.
        let clicks_again = asker == Asker::Op && matches!(own, Gesture::Click(_));
        if !has_sent || clicks_again {
            self.check_scene(approval, &own, self.page_url().await).await?;
        }
        self.attempted.lock().sent = true;
        self.egress.set_visitor(Visitor::ApprovedAction);
        Ok(())
    }
}

impl Drop for ActionGuard<'_> {
    fn drop(&mut self) {
        if matches!(self.authority, Authority::Approved(_)) {
            self.egress.set_visitor(Visitor::Agent);
        }
    }
}

/// Guards what is done for a person at a gate: their input, and loading their page again after a restart.
pub struct PersonGuard<'a>(pub &'a Egress);

#[async_trait]
impl Guard for PersonGuard<'_> {
    async fn check(&self, gesture: &Gesture, asker: Asker, _: &Progress) -> Result<()> {
        match gesture {
            Gesture::Relay(_) => {}
            // What was approved once must not be loaded a second time by a restart.
            Gesture::Load(load) => self.0.check_unruled(&load.url, "")?,
            _ => return Err(denied("only a person's own input passes here")),
        }
        self.recheck(gesture, asker).await
    }

    async fn recheck(&self, gesture: &Gesture, _: Asker) -> Result<()> {
        self.0.check_not_cut()?;
        match (gesture, self.0.visitor()) {
            (_, Visitor::Person) | (Gesture::Load(_), Visitor::Approver) => Ok(()),
            _ => Err(denied("no person has this session")),
        }
    }
}
