//! The macros that declare an op's parameters, and the trait that they implement.

use crate::{ErrorCode, Object, Result, schema};
use serde_json::Value;

/// The parameters of one op.
pub trait Params: serde::de::DeserializeOwned + Sized {
    const NAME: &'static str;

    /// The JSON Schema of the parameters. Its `description` describes the op.
    fn schema() -> &'static Value;

    /// Checks what a schema cannot say, such as keys that exclude each other.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    fn parse(params: Object) -> Result<Self> {
        let parsed = schema::conform(params.into(), Self::schema(), "").and_then(|conformed| {
            let parsed: Self =
                serde_path_to_error::deserialize(conformed).map_err(|cause| invalid(cause.to_string()))?;
            parsed.check().map(|()| parsed)
        });
        parsed.map_err(|error| invalid(format!("{}: {}", Self::NAME, error.message)))
    }
}

pub(super) fn invalid(message: impl Into<String>) -> crate::Error {
    ErrorCode::InvalidParams.because(message)
}

/// Fails unless exactly one of `given` is true.
pub(super) fn exactly_one(given: &[bool], of: &str) -> Result<()> {
    match given.iter().filter(|given| **given).count() {
        1 => Ok(()),
        _ => Err(invalid(format!("give exactly one of {of}"))),
    }
}

/// Declares an op: its wire name, its parameters and, optionally, its own check.
macro_rules! op {
    ($(#[$meta:meta])* $name:literal $op:ident { $($fields:tt)* } $(check |$this:ident| $check:expr)?) => {
        #[derive(Clone, serde::Deserialize, schemars::JsonSchema)]
        $(#[$meta])*
        #[serde(rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct $op { $($fields)* }

        impl $crate::ops::Params for $op {
            const NAME: &'static str = $name;

            fn schema() -> &'static serde_json::Value {
                static SCHEMA: std::sync::OnceLock<serde_json::Value> = std::sync::OnceLock::new();
                SCHEMA.get_or_init($crate::schema::schema_of::<Self>)
            }

            $(fn check(&self) -> $crate::Result<()> {
                let $this = self;
                $check
            })?
        }
    };
}

/// Declares an op on an open session: as [`op!`], with `sessionId` first.
macro_rules! session_op {
    ($(#[$meta:meta])* $name:literal $op:ident { $($fields:tt)* } $($check:tt)*) => {
        op! { $(#[$meta])* $name $op {
            /// The session, as open returned it.
            pub session_id: String,
            $($fields)*
        } $($check)* }
    };
}

/// Declares an op that acts on a page: as [`session_op!`], with `snapshot` last.
macro_rules! action_op {
    ($(#[$meta:meta])* $name:literal $op:ident { $($fields:tt)* } $($check:tt)*) => {
        session_op! { $(#[$meta])* $name $op {
            $($fields)*
            /// True adds `snapshot` to the result: the page as it is afterwards.
            pub snapshot: Option<bool>,
        } $($check)* }
    };
}

/// Declares a parameter that is one of a few words.
macro_rules! words {
    ($(#[$meta:meta])* $name:ident { $($variants:tt)* }) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $(#[$meta])*
        #[serde(rename_all = "lowercase")]
        #[non_exhaustive]
        pub enum $name { $($variants)* }
    };
}
