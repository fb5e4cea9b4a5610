//! An op as a step of a flow, with targets that last, for `session.export`.

use crate::teaching::{hidden_input, make_literal};
use crate::{request::Request, session::Recording};
use agent_spi::browser::Browser;
use agent_spi::driver::Element;
use agent_spi::{Object, Target};
use serde_json::{Value, json};

const MAX_STEPS: usize = 500;
const MAX_STEP_BYTES: usize = 16 << 10;

pub struct Step {
    op: String,
    params: Object,
    is_left_out: bool,
    hides_value: bool,
    /// An element of it could not be named for a later visit.
    has_gap: bool,
    /// A run's steps are written already, so the page is not asked for their hints.
    wants_hints: bool,
}

impl Step {
    /// The step as its caller wrote it.
    pub fn of(request: &Request) -> Self {
        let call = request.call();
        Self {
            op: call.op.clone(),
            params: call.params.clone(),
            is_left_out: false,
            hides_value: false,
            has_gap: false,
            wants_hints: request.run().is_none(),
        }
    }

    /// The op is no step of a flow: it only served its caller to look.
    pub fn leave_out(&mut self) {
        self.is_left_out = true;
    }

    /// What went into a password field is not kept: the flow asks for it as an input.
    pub fn hide_value(&mut self) {
        self.hides_value = true;
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.params.insert(key.into(), value.into());
    }

    pub fn remove(&mut self, key: &str) {
        self.params.shift_remove(key);
    }

    /// Whether the step keeps `target` as it is, and should have hints beside it.
    pub fn wants_hints_for(&self, target: &Target) -> bool {
        let is_kept = target.reference.is_none() && target.x.is_none() && !is_within_passing(target);
        self.wants_hints && is_kept && target.hints.is_none() && target.row.is_none()
    }

    /// Replaces a ref by a target that lasts: among the parameters, or `under` one of them. Coordinates are kept only
    /// where nothing else names the spot.
    pub async fn make_lasting(
        &mut self,
        browser: &dyn Browser,
        under: Option<&str>,
        target: &Target,
        element: &Element,
    ) {
        let spot_matters = matches!(element.role.as_str(), "canvas" | "slider" | "generic") || element.name.is_empty();
        let is_passing =
            target.reference.is_some() || (target.x.is_some() && !spot_matters) || is_within_passing(target);
        // Next month's page may have only a longer name that holds this one.
        let is_whole_match = target.is_worded() && !element.is_partial_match && target.within.is_none();
        match under {
            Some(key) => {
                let mut keys = target.to_keys();
                if is_passing {
                    self.has_gap |= !name_element(browser, &mut keys, element).await;
                } else if is_whole_match {
                    keys.insert("exact".into(), true.into());
                }
                self.set(key, keys);
            }
            None if is_passing => self.aim_at(browser, element).await,
            None => {
                if is_whole_match {
                    self.set("exact", true);
                }
            }
        }
    }

    /// Makes the step name `element` by a target that lasts.
    pub async fn aim_at(&mut self, browser: &dyn Browser, element: &Element) {
        self.has_gap |= !name_element(browser, &mut self.params, element).await;
    }

    /// Adds the step, which has succeeded, to a session's recording.
    pub fn record(mut self, recording: &mut Recording) {
        if self.is_left_out {
            return;
        }
        if self.has_gap {
            recording.gap = Some("a step's element had no name to find it by again");
        }
        self.remove("sessionId");
        self.params.values_mut().for_each(make_literal);
        self.params.shift_insert(0, "op".into(), self.op.clone().into());
        if recording.steps.len() >= MAX_STEPS || json!(self.params).to_string().len() > MAX_STEP_BYTES {
            recording.gap = Some("a flow has at most 500 steps, each of at most 16 KiB here");
            recording.steps.truncate(1);
        }
        if self.hides_value {
            self.set("value", hidden_input(recording.steps.len()));
        }
        recording.steps.push(self.params);
    }
}

fn is_within_passing(target: &Target) -> bool {
    target.nesting().skip(1).any(|outer| outer.reference.is_some() || outer.x.is_some())
}

/// Puts a lasting target for `element` among `keys`, in place of a ref or a point. Returns whether there is one.
async fn name_element(browser: &dyn Browser, keys: &mut Object, element: &Element) -> bool {
    let Ok(lasting) = browser.lasting(element).await else { return false };
    let is_tag = lasting
        .selector
        .as_ref()
        .is_some_and(|tag| tag.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-'));
    // A table's place is checked by its headings.
    if is_tag && lasting.nth.is_some() && lasting.within.is_none() && element.role != "table" {
        return false;
    }
    keys.retain(|key, _| key == "frame" || !Target::NAMING_KEYS.contains(&key.as_str()));
    keys.extend(lasting.to_keys());
    true
}
