use crate::envelope::into_object;
use crate::json::kind_of;
use crate::ops::{Decision, HumanResume, Params};
use crate::{ErrorCode, Object, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A body after flattening: one op and its parameters.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Call {
    pub op: String,
    pub params: Object,
}

impl Call {
    /// Flattens a flat or wrapped body. There is no default op.
    pub fn flatten(mut body: Object) -> Result<Self> {
        body.retain(|_, value| !value.is_null());
        let label = match body.shift_remove("parameters") {
            Some(wrapped) => {
                let label = body.shift_remove("action");
                body.extend(into_object(wrapped, "parameters")?.into_iter().filter(|(_, value)| !value.is_null()));
                label
            }
            None if body.contains_key("op") => None,
            None => body.shift_remove("action"),
        };
        let op = match body.shift_remove("op").or_else(|| label.clone()) {
            Some(Value::String(op)) if !op.is_empty() => op,
            Some(Value::String(_)) | None => {
                return Err(ErrorCode::InvalidRequest.because(
                    r#"the request names no op: "op" and the top-level "action" are missing, null or empty; send {"op":"capabilities"} for the list"#,
                ));
            }
            Some(other) => {
                return Err(
                    ErrorCode::InvalidRequest.because(format!("the op must be a name, not {}", kind_of(&other)))
                );
            }
        };
        let decision = |word: Option<&Value>| word?.as_str()?.parse::<Decision>().ok();
        if op == HumanResume::NAME
            && let (Some(outer), Some(inner)) = (decision(label.as_ref()), decision(body.get("action")))
            && outer != inner
        {
            return Err(ErrorCode::InvalidParams.because(format!(
                "the top-level action says {outer} and parameters.action says {inner}; nothing was decided, send one decision"
            )));
        }
        Ok(Self { op, params: body })
    }
}
