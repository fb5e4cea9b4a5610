//! Sessions: each owns one browser, its proxy and its gate. Ops take a session in turn; a freeze or a close pre-empts them.

mod browsers;
mod called_off;
mod endings;
mod gates;
mod instance;
mod live;
mod own_record;
mod profiles;
mod record;
mod recovery;
mod registry;
mod report;
mod watchdog;
mod workspace;

pub use browsers::Browsers;
pub use endings::Endings;
pub use gates::{GateRequest, Gates};
pub use live::{HeldOp, Lane, Session, Turn, queue_is_full};
pub use own_record::OwnRecord;
pub use profiles::Profiles;
pub use record::{SessionRecord, Setup, Status};
pub use recovery::Recovery;
pub use registry::Sessions;
pub use report::{collect_downloads, describe_trouble, report_on_page};
pub use watchdog::Watchdog;
pub use workspace::{Failure, Recording};
