//! Who may do what. A request is worked on only under an [`Admission`], and a gesture reaches a page only past an
//! [`ActionGuard`] or a [`PersonGuard`]. Only this folder makes any of them.

mod access;
mod added_hosts;
mod approval;
mod caller;
mod confirm;
mod dial;
mod effects;
mod egress;
mod guard;
mod hosts;
mod one_time;
mod own;
mod proxy;
mod rates;
mod redact;
mod refused;
mod rules;
mod scene;
mod sent_once;
mod spellings;

pub use access::{Admission, Intent, Policy, same_token};
pub use added_hosts::AddedHosts;
pub use approval::Approval;
pub use caller::{Caller, Role};
pub use egress::{Egress, Visitor};
pub use guard::{ActionGuard, Authority, PersonGuard};
pub use hosts::{HostList, Place};
pub use proxy::Proxy;
pub use rates::Windows;
pub use redact::{Redaction, Redactor};
pub use rules::{OpNames, Rules};
pub use sent_once::{Mishap, Trouble};
