//! The guards: every click, key, file and navigation is checked here, whichever op or part of a driver wants it.

use super::access::{Admission, denied};
use super::approval::{Approval, Stage};
use super::confirm::{ConfirmRule, Effect};
use super::effects::GestureOnPage;
use super::egress::{Egress, Visitor};
use super::hosts::Place;
use super::scene::Scene;
use agent_spi::browser::gesture::{Click, Gesture, Purpose};
use agent_spi::browser::{Asker, Browser, Guard};
use agent_spi::driver::{Element, Progress};
use agent_spi::ops::{self, Params};
use agent_spi::{ErrorCode, Result};
use async_trait::async_trait;
use parking_lot::Mutex;
use std::sync::Arc;
use tokio::time::Instant;

/// What becomes of a gesture that a confirm rule covers.
pub enum Authority {
    /// It is held, and a person is asked.
    MayAsk,
    /// It is refused, since its op cannot stop half way and wait.
    CannotAsk,
    /// A person has approved this, and nothing else. If nothing has been sent by `begin_by`, nothing ever is.
    Approved { approval: Box<Approval>, begin_by: Instant },
}

/// What the guard remembers of its op.
#[derive(Default)]
struct Memory {
    /// The op's own gesture, which the driver's are parts of.
    own: Option<Gesture>,
    /// Set once a gesture has been held: the names of what it would have used.
    held: Option<Vec<String>>,
    /// Its element was found by hints.
    is_guess: bool,
    /// Its clearances, without those that have come to nothing.
    clearances: usize,
    /// How far an approved op has come, and how far it was before its last clearance.
    stage: Stage,
    stage_before: Stage,
}

/// Guards the gestures of one op.
pub struct ActionGuard<'a> {
    admission: &'a Admission,
    op: &'static str,
    egress: &'a Egress,
    browser: Arc<dyn Browser>,
    authority: Authority,
    memory: Mutex<Memory>,
}

/// The names by which a person would know what a gesture uses.
fn headline(gesture: &Gesture) -> Vec<String> {
    match gesture {
        Gesture::Load(load) => vec![load.url.clone()],
        Gesture::Choose(choose) => choose.options.clone(),
        other => other.elements().into_iter().map(|element| element.name.clone()).collect(),
    }
}

/// The addresses of the page, and of the frames that a gesture goes to.
fn places_of(gesture: &Gesture, url: &str) -> Vec<String> {
    let mut places = vec![url.to_owned()];
    places.extend(gesture.elements().into_iter().map(|element| element.origin.clone()));
    places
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
        Self { admission, op, egress, browser, authority, memory: Mutex::default() }
    }

    /// Fails on a page where the agent may only look, before a target is waited for there.
    pub async fn check_page(&self) -> Result<()> {
        self.egress.check_may_act(&self.page_url().await)
    }

    /// Whether an element that only hints have found may be used, where the step knew it by `old_names`. From now on
    /// the op is refused where it would be held.
    pub async fn allows_guess(&self, element: &Element, old_names: Vec<String>) -> bool {
        self.memory.lock().is_guess = true;
        let places = [self.page_url().await, element.origin.clone()];
        let names = [old_names, vec![element.name.clone()]].concat();
        let effects = [self.op, ops::Click::NAME].map(|op| Effect::Named { op, names: names.clone() });
        !self.egress.rules().confirm.iter().any(|rule| effects.iter().any(|effect| rule.covers(effect, &places)))
    }

    /// What a person must approve, if a gesture has been held. It is read now, after the driver has closed what it
    /// opened, so that it is what the gate's picture shows.
    pub async fn take_held(&self) -> Result<Option<Approval>> {
        let (own, parts) = {
            let mut memory = self.memory.lock();
            (memory.own.clone(), memory.held.take())
        };
        let Some((own, parts)) = own.zip(parts) else { return Ok(None) };
        let scene = self.scene_of(&own, self.page_url().await).await?;
        Ok(Some(Approval { gesture: own, scene, shown_at: Instant::now(), parts }))
    }

    /// Whether an approved op has got as far as sending something. If not, nothing of it was done.
    pub fn has_begun(&self) -> bool {
        self.memory.lock().stage != Stage::Untouched
    }

    /// Whether nothing of the op has reached the page. An approval is for the one element that was shown.
    pub fn may_start_again(&self) -> bool {
        let memory = self.memory.lock();
        memory.clearances == 0 && memory.held.is_none() && !matches!(self.authority, Authority::Approved { .. })
    }

    /// The address of the active tab. Asking the page costs a round trip, so it is done only where a rule needs it.
    async fn page_url(&self) -> String {
        let is_needed = self.egress.rules().depend_on_page() || matches!(self.authority, Authority::Approved { .. });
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
        let places = places_of(gesture, url);
        if !rules.iter().any(|rule| rule.may_cover(&places)) {
            return Ok(Vec::new());
        }
        let scene = self.scene_of(gesture, url.to_owned()).await?;
        let on_page =
            GestureOnPage { op: self.op, gesture, url, reaches: &scene.reaches, detail: scene.detail.as_deref() };
        let mut effects = on_page.effects();
        effects.retain(|effect| rules.iter().any(|rule| rule.covers(effect, &places)));
        Ok(effects)
    }

    async fn check_confirm_rules(&self, gesture: &Gesture, asker: Asker, url: &str) -> Result<()> {
        let rules = self.egress.rules();
        if let Authority::Approved { approval, .. } = &self.authority {
            return match asker {
                Asker::Op => self.check_scene(approval, gesture, url.to_owned()).await,
                _ => self.check_approved_part(approval, gesture, url, &rules.confirm).await,
            };
        }
        let all: Vec<_> = rules.confirm.iter().collect();
        if self.covered_effects(gesture, url, &all).await?.is_empty() {
            return Ok(());
        }
        if self.memory.lock().is_guess {
            let message = "its target finds nothing, and what a [policy] confirm rule covers is never guessed";
            return Err(ErrorCode::ElementNotFound.because(message));
        }
        if matches!(self.authority, Authority::MayAsk) {
            // What the driver asks for afterwards only closes what it has opened.
            self.memory.lock().held.get_or_insert_with(|| headline(gesture));
            return Err(ErrorCode::ApprovalRequired.because("a [policy] confirm rule covers this"));
        }
        Err(denied(match gesture.elements().first() {
            Some(control) => format!("a [policy] confirm rule covers {control}, so it cannot serve to turn pages"),
            None => "a [policy] confirm rule covers that URL; load it with navigate, which asks a person".into(),
        }))
    }

    async fn check_scene(&self, approval: &Approval, gesture: &Gesture, url: String) -> Result<()> {
        let now = self.scene_of(gesture, url).await.map_err(|_| Approval::void())?;
        if !approval.scene.is_still(&now, approval.shown_at.elapsed()) {
            return Err(Approval::void());
        }
        Ok(())
    }

    async fn check_numbers(&self, approval: &Approval, gesture: &Gesture, url: String) -> Result<()> {
        let now = self.scene_of(gesture, url).await.map_err(|_| Approval::void())?;
        if !approval.scene.keeps_its_numbers(&now, approval.shown_at.elapsed()) {
            return Err(Approval::void());
        }
        Ok(())
    }

    /// An approval covers what the driver uses on the way, but nothing that a rule names and the person never read.
    async fn check_approved_part(
        &self,
        approval: &Approval,
        gesture: &Gesture,
        url: &str,
        rules: &[ConfirmRule],
    ) -> Result<()> {
        let mut unseen_names = headline(gesture);
        unseen_names.retain(|name| !approval.shows(name));
        if unseen_names.is_empty() {
            return Ok(());
        }
        let places = places_of(gesture, url);
        let mut named: Vec<_> = rules.iter().filter(|rule| rule.has_name()).collect();
        if let Gesture::Choose(asked) = &approval.gesture {
            // The rule that held an option by its value, "delete_selected", also names how it reads.
            named.retain(|rule| !rule.names_all(&asked.options));
        }
        for effect in self.covered_effects(gesture, url, &named).await? {
            let is_ruled = |name: &&String| named.iter().any(|rule| rule.covers(&effect.only_on(name), &places));
            if let Some(unseen) = unseen_names.iter().find(is_ruled) {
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
            self.memory.lock().own = Some(gesture.clone());
            match gesture {
                Gesture::Load(load) => self.egress.check_url(&load.url)?,
                Gesture::Click(click) if [ops::ExtractTable::NAME, ops::ExtractList::NAME].contains(&self.op) => {
                    self.check_pager(click).await?
                }
                _ => {}
            }
        }
        // It is read now, since the page may have changed while the target was waited for.
        // A new tab has no page yet, so only where it goes counts.
        let url = if self.op == ops::Tabs::NAME { String::new() } else { self.page_url().await };
        if !only_looks(gesture) {
            self.egress.check_may_act(&url)?;
            for element in gesture.elements() {
                self.egress.check_may_act(&element.origin)?;
            }
        }
        if let (Gesture::Load(load), Asker::Driver, ops::Download::NAME) = (gesture, asker, self.op) {
            self.egress.check_url(&load.url)?;
        }
        self.check_confirm_rules(gesture, asker, &url).await?;
        let is_approved = matches!(self.authority, Authority::Approved { .. });
        match gesture {
            Gesture::Load(load) if asker == Asker::Op => self.pace(&load.url, progress).await,
            _ if asker == Asker::Op && !only_looks(gesture) && !is_approved => self.pace(&url, progress).await,
            _ => {}
        }
        Ok(())
    }

    async fn recheck(&self, gesture: &Gesture, _: Asker) -> Result<()> {
        self.egress.check_not_cut()?;
        self.memory.lock().clearances += 1;
        let Authority::Approved { approval, begin_by } = &self.authority else {
            if matches!(self.authority, Authority::MayAsk) {
                self.egress.sends().action_begins(false);
            }
            return Ok(());
        };
        let (own, stage) = {
            let memory = self.memory.lock();
            (memory.own.clone().ok_or_else(Approval::void)?, memory.stage)
        };
        match stage {
            Stage::Untouched if Instant::now() > *begin_by => return Err(Approval::too_late()),
            Stage::Untouched => self.check_scene(approval, &own, self.page_url().await).await?,
            Stage::Prepared => self.check_numbers(approval, &own, self.page_url().await).await?,
            Stage::Acted => {}
        }
        let mut memory = self.memory.lock();
        memory.stage_before = stage;
        memory.stage = stage.after(&own, gesture);
        self.egress.set_visitor(Visitor::ApprovedAction);
        self.egress.sends().action_begins(true);
        Ok(())
    }

    fn came_to_nothing(&self) {
        let mut memory = self.memory.lock();
        memory.stage = memory.stage_before;
        memory.clearances = memory.clearances.saturating_sub(1);
    }
}

impl Drop for ActionGuard<'_> {
    fn drop(&mut self) {
        self.egress.sends().action_ends();
        if matches!(self.authority, Authority::Approved { .. }) {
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
            Gesture::Relay(_) | Gesture::Travel(_) => {}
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
