use crate::{Error, ErrorCode, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Where a reply goes. Plain data, so that it can be stored with a gate or a run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Route {
    pub topic: String,
    /// MQTT 5 Correlation Data, to be echoed.
    pub correlation: Option<Vec<u8>>,
}

impl Route {
    pub fn new(topic: String, correlation: Option<Vec<u8>>) -> Self {
        Self { topic, correlation }
    }
}

/// The payload of a `TASK_RESPONSE` or `TASK_STATUS`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Reply {
    pub success: bool,
    pub result: Value,
    pub error_code: Option<ErrorCode>,
    pub error_message: Option<String>,
    pub elapsed_ms: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retryable: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u64>,
}

impl Reply {
    pub fn new(outcome: Result<Value>, elapsed: std::time::Duration) -> Self {
        let (result, error) = match outcome {
            Ok(result) => (result, None),
            Err(mut error) => (error.result.take().map_or(Value::Null, |result| *result), Some(error)),
        };
        Self {
            success: error.is_none(),
            result,
            error_code: error.as_ref().map(|e| e.code),
            retryable: error.as_ref().map(|e| e.retryable),
            retry_after_ms: error.as_ref().and_then(|e| e.retry_after_ms),
            error_message: error.map(|e| e.message),
            elapsed_ms: elapsed.as_millis() as u64,
        }
    }

    /// The result as its op's type, or the failure.
    pub fn read<T: serde::de::DeserializeOwned>(self) -> Result<T> {
        let unreadable = |cause| Error::internal(format!("a result is not of its op's type: {cause}"));
        serde_json::from_value(self.into_outcome()?).map_err(unreadable)
    }

    pub fn into_outcome(self) -> Result<Value> {
        let Some(code) = self.error_code else { return Ok(self.result) };
        Err(Error {
            code,
            message: self.error_message.unwrap_or_default(),
            retryable: self.retryable.unwrap_or(false),
            retry_after_ms: self.retry_after_ms,
            result: Some(Box::new(self.result)).filter(|result| !result.is_null()),
        })
    }
}
