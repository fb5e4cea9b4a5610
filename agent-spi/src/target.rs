use crate::{ErrorCode, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// One element, named by `ref`, `selector`, `label`, `text`, `role` with `name`, or `x` with `y`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Target {
    /// A number from a snapshot.
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    pub reference: Option<u64>,
    /// A CSS selector.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<String>,
    /// A field's label or placeholder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Visible text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// A role as the snapshot shows it, such as button.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    /// The name that goes with role.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Pixels from the left of the viewport.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<f64>,
    /// Pixels from the top of the viewport.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y: Option<f64>,
    /// Which of several matches, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nth: Option<usize>,
    /// A frame's name, or a part of its URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<String>,
    /// How long to wait for it; default 5000.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(max = 3_600_000))]
    pub wait_ms: Option<u64>,
}

impl Target {
    pub fn by_ref(reference: u64) -> Self {
        Self { reference: Some(reference), ..Self::default() }
    }

    /// The target, unless it names no element.
    pub fn given(&self) -> Option<&Self> {
        Some(self).filter(|target| !target.kinds().is_empty())
    }

    pub fn wait(&self) -> Duration {
        Duration::from_millis(self.wait_ms.unwrap_or(5000))
    }

    fn kinds(&self) -> Vec<&'static str> {
        let kinds = [
            ("ref", self.reference.is_some()),
            ("selector", self.selector.is_some()),
            ("label", self.label.is_some()),
            ("text", self.text.is_some()),
            ("role", self.role.is_some()),
            ("x with y", self.x.is_some() || self.y.is_some()),
        ];
        kinds.into_iter().filter_map(|(kind, given)| given.then_some(kind)).collect()
    }

    /// Checks a target that may be left out.
    pub(crate) fn check_optional(&self) -> Result<()> {
        let kinds = self.kinds();
        let texts = [&self.selector, &self.label, &self.text, &self.role, &self.frame];
        let fault = if kinds.len() > 1 {
            format!("give one kind of target, not {}", kinds.join(" and "))
        } else if self.name.is_some() && self.role.is_none() {
            "name goes with role; to find an element by its wording alone, use text or label".into()
        } else if self.x.is_some() != self.y.is_some() {
            "x and y go together".into()
        } else if texts.into_iter().flatten().any(|text| text.trim().is_empty()) {
            "a target's selector, label, text, role or frame cannot be empty".into()
        } else if self.nth.is_some() && (kinds.is_empty() || self.reference.is_some() || self.x.is_some()) {
            "nth goes with selector, label, text or role".into()
        } else if self.frame.is_some() && self.x.is_some() {
            "x and y count from the viewport, so frame cannot go with them".into()
        } else {
            return Ok(());
        };
        Err(ErrorCode::InvalidParams.because(fault))
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.check_optional()?;
        let missing = "a target is needed: ref, selector, label, text, role with name, or x with y";
        self.given().map(drop).ok_or_else(|| ErrorCode::InvalidParams.because(missing))
    }
}

impl std::fmt::Display for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let shown = Self { wait_ms: None, ..self.clone() };
        write!(f, "{:.300}", serde_json::to_string(&shown).map_err(|_| std::fmt::Error)?)
    }
}
