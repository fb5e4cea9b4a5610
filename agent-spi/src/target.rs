use crate::{ErrorCode, Object, Result, schema};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;
use std::{sync::LazyLock, time::Duration};

/// One element, named by `ref`, `selector`, `label`, `text`, `role` with `name`, `row`, or `x` with `y`.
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
    /// The name that goes with role. Beside ref, the two say what that element must be.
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
    /// Another target, inside which this one lies.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "inner_target")]
    #[schemars(with = "Option<Object>")]
    pub within: Option<Box<Target>>,
    /// The exact text of a cell in the one table row or card that it lies in. Alone, it names that row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
    /// With row: the heading of the cell that it is, or lies in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<String>,
    /// Whole matches only. Without it, a match of a part adds a warning.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact: Option<bool>,
    /// How long to wait for it; default 5000.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(max = 3_600_000))]
    pub wait_ms: Option<u64>,
    /// Other ways to know it, as session.export writes them. They are used only if it is not found.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Object>")]
    pub hints: Option<Box<Hints>>,
}

/// What was true of an element when a step was recorded.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Hints {
    pub role: String,
    pub tag: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wording: Option<String>,
    /// It has no field's role, and goes by a label all the same.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub drawn: bool,
    /// By attributes that say which element it is.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub selectors: Vec<String>,
    /// A selector by its class or type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub looks: Option<String>,
    /// The names of the controls on either side of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    /// The wordings of others of its kind nearby, which it must not be taken for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<String>,
}

/// The most targets that may lie within each other.
const MAX_DEPTH: usize = 5;

/// A schema cannot hold itself without references, so the keys of an inner target are checked here.
fn inner_target<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Box<Target>>, D::Error> {
    static SCHEMA: LazyLock<Value> = LazyLock::new(schema::schema_of::<Target>);
    let Some(keys) = Option::<Value>::deserialize(deserializer)? else { return Ok(None) };
    let conformed = schema::conform(keys, &SCHEMA, "within").map_err(|error| de::Error::custom(error.message))?;
    serde_json::from_value(conformed).map_err(de::Error::custom)
}

impl Target {
    /// The keys that say which element is meant.
    pub const NAMING_KEYS: [&str; 15] = [
        "ref", "x", "y", "selector", "label", "text", "role", "name", "nth", "within", "row", "column", "exact",
        "frame", "hints",
    ];

    /// Its keys, as a step holds them.
    pub fn to_keys(&self) -> Object {
        serde_json::json!(self).as_object().cloned().unwrap_or_default()
    }

    pub fn by_ref(reference: u64) -> Self {
        Self { reference: Some(reference), ..Self::default() }
    }

    /// The target, unless it names no element.
    pub fn given(&self) -> Option<&Self> {
        Some(self).filter(|target| !target.kinds().is_empty() || target.row.is_some())
    }

    /// Whether it goes by words, which a part of an element's own could match.
    pub fn is_worded(&self) -> bool {
        self.label.is_some() || self.text.is_some() || self.name.is_some()
    }

    /// This target, and those that it lies within, from the inside out.
    pub fn nesting(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |target| target.within.as_deref())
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
            // Beside a ref, a role and a name only say what it is expected to be.
            ("role", self.role.is_some() && self.reference.is_none()),
            ("x with y", self.x.is_some() || self.y.is_some()),
        ];
        kinds.into_iter().filter_map(|(kind, given)| given.then_some(kind)).collect()
    }

    /// Checks a target that may be left out.
    pub(crate) fn check_optional(&self) -> Result<()> {
        let kinds = self.kinds();
        let texts = [&self.selector, &self.label, &self.text, &self.role, &self.frame, &self.row, &self.column];
        let is_pointed_at = self.reference.is_some() || self.x.is_some();
        let fault = if kinds.len() > 1 {
            format!("give one kind of target, not {}", kinds.join(" and "))
        } else if self.name.is_some() && self.role.is_none() && self.reference.is_none() {
            "name goes with role; to find an element by its wording alone, use text or label".into()
        } else if self.x.is_some() != self.y.is_some() {
            "x and y go together".into()
        } else if texts.into_iter().flatten().any(|text| text.trim().is_empty()) {
            "a target's selector, label, text, role, frame, row or column cannot be empty".into()
        } else if self.nth.is_some() && (self.given().is_none() || is_pointed_at) {
            "nth goes with selector, label, text, role or row".into()
        } else if self.frame.is_some() && self.x.is_some() {
            "x and y count from the viewport, so frame cannot go with them".into()
        } else if self.column.is_some() && self.row.is_none() {
            "column goes with row".into()
        } else if is_pointed_at && (self.row.is_some() || self.within.is_some()) {
            "a ref or a point is one element already, so row and within cannot go with it".into()
        } else if self.within.is_some() && self.given().is_none() {
            "within narrows a target, and is none by itself".into()
        } else if self.hints.as_ref().is_some_and(|hints| hints.role.is_empty() || hints.tag.is_empty()) {
            "hints need a role and a tag, as session.export writes them".into()
        } else if self.nesting().count() > MAX_DEPTH {
            format!("at most {MAX_DEPTH} targets may lie within each other")
        } else {
            return self.within.as_deref().map_or(Ok(()), Self::check);
        };
        Err(ErrorCode::InvalidParams.because(fault))
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.check_optional()?;
        let missing = "a target is needed: ref, selector, label, text, role with name, row, or x with y";
        self.given().map(drop).ok_or_else(|| ErrorCode::InvalidParams.because(missing))
    }
}

impl std::fmt::Display for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let shown = Self { wait_ms: None, hints: None, ..self.clone() };
        write!(f, "{:.300}", serde_json::to_string(&shown).map_err(|_| std::fmt::Error)?)
    }
}
