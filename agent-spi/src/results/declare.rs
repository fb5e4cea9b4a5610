//! The macros that declare a result, and that tie it to its op.

use crate::ops::Params;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

/// An op: its parameters, and the result that it gives.
pub trait Op: Params {
    type Output: Serialize + DeserializeOwned;

    /// A request's parameters and the result that they give, as JSON, for the reference. In a session's op they leave
    /// out `sessionId` and the page's report.
    const EXAMPLE: (&'static str, &'static str);

    /// The JSON Schema of the result.
    fn result_schema() -> &'static Value;
}

/// Declares results. The first fields are always there, be it as `null`. An `optional` one is left out when it is
/// `None`, and one of the `lists` when it is empty.
macro_rules! results {
    ($(
        $(#[$meta:meta])*
        pub struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* }
        $(optional { $($(#[$optional_meta:meta])* $optional:ident: $optional_type:ty,)* })?
        $(lists { $($(#[$list_meta:meta])* $list:ident: $item:ty,)* })?
    )*) => {$(
        $(#[$meta])*
        #[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
            $($(
                $(#[$optional_meta])*
                #[serde(default, skip_serializing_if = "Option::is_none")]
                pub $optional: Option<$optional_type>,
            )*)?
            $($(
                $(#[$list_meta])*
                #[serde(default, skip_serializing_if = "Vec::is_empty")]
                pub $list: Vec<$item>,
            )*)?
        }

        #[allow(clippy::wrong_self_convention, reason = "a setter bears its field's name")]
        impl $name {
            $(setter!($field: $type);)*
            $($(setter!($optional: Option<$optional_type>);)*)?
            $($(setter!($list: Vec<$item>);)*)?
        }
    )*};
}

macro_rules! setter {
    ($field:ident: $type:ty) => {
        #[must_use]
        pub fn $field(mut self, $field: impl Into<$type>) -> Self {
            self.$field = $field.into();
            self
        }
    };
}

/// Declares a field that is one of a few words. The first is the default.
macro_rules! states {
    ($(#[$meta:meta])* $name:ident in $case:literal { $($variants:tt)* }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = $case)]
        #[non_exhaustive]
        pub enum $name { #[default] $($variants)* }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                serde::Serialize::serialize(self, f)
            }
        }
    };
}

/// Ties an op to its result, with an example of its parameters and one of its result.
macro_rules! gives {
    ($op:ty => $output:ty, $parameters:literal, $result:literal) => {
        impl $crate::results::declare::Op for $op {
            type Output = $output;

            const EXAMPLE: (&'static str, &'static str) = ($parameters, $result);

            fn result_schema() -> &'static serde_json::Value {
                static SCHEMA: std::sync::OnceLock<serde_json::Value> = std::sync::OnceLock::new();
                SCHEMA.get_or_init($crate::schema::result_schema_of::<$output>)
            }
        }
    };
}
