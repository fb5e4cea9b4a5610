use serde::{Deserialize, Serialize};
use serde_json::Value;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request failed, as `errorCode` carries it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum ErrorCode {
    InvalidRequest,
    UnknownOp,
    InvalidParams,
    TooLarge,
    NotFound,
    Conflict,
    Undeliverable,
    Timeout,
    OutcomeUnknown,
    Internal,
    Unauthorized,
    PolicyDenied,
    RateLimited,
    QuotaExceeded,
    Stalled,
    BrowserUnavailable,
    BrowserCrashed,
    NavigationFailed,
    DialogOpen,
    ScriptError,
    ProfileBusy,
    ElementNotFound,
    AmbiguousTarget,
    StaleRef,
    NotActionable,
    ValueRejected,
    Incomplete,
    GatePending,
    GateClosed,
    GateUnmet,
    GateTimeout,
    ApprovalRequired,
    Cancelled,
    SessionFrozen,
    ExpectationFailed,
}

impl ErrorCode {
    /// An error with this code. The message says what happened and what to do next.
    pub fn because(self, message: impl Into<String>) -> Error {
        use ErrorCode::*;
        let retryable = matches!(
            self,
            Undeliverable
                | Timeout
                | RateLimited
                | NavigationFailed
                | ProfileBusy
                | ElementNotFound
                | NotActionable
                | GatePending
                | GateUnmet
        );
        Error { code: self, message: message.into(), retryable, retry_after_ms: None, result: None }
    }
}

impl std::fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// A failed request.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize, schemars::JsonSchema)]
#[error("{code}: {message}")]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    /// Whether sending the same request again is safe and may help.
    pub retryable: bool,
    pub retry_after_ms: Option<u64>,
    /// What there is to show despite the failure: a gate, a run, the rows read so far.
    pub result: Option<Box<Value>>,
}

impl Error {
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        ErrorCode::Internal.because(format!("the node failed: {cause}"))
    }

    pub fn with_result(self, result: Value) -> Self {
        Self { result: Some(Box::new(result)), ..self }
    }

    /// As [`Self::with_result`], from a result's type.
    pub fn showing(self, result: &impl Serialize) -> Self {
        self.with_result(serde_json::to_value(result).unwrap_or_default())
    }

    pub fn retry_after(self, wait: std::time::Duration) -> Self {
        Self { retryable: true, retry_after_ms: Some((wait.as_millis() as u64).max(1)), ..self }
    }

    pub fn not_retryable(self) -> Self {
        Self { retryable: false, ..self }
    }
}

impl From<std::io::Error> for Error {
    fn from(cause: std::io::Error) -> Self {
        Self::internal(cause)
    }
}
