//! The data folder: a database of JSON records, the node's key, and the files beside them.

mod artifacts;
mod database;
mod key;
mod private;
mod profiles;

pub use artifacts::{ArtifactRecord, Artifacts, UPLOADS, safe_name};
pub use database::{Batch, Record, Store};
pub use key::{Key, Sealed};
pub use private::secret_file;
pub use profiles::{OPERATOR, ProfileName, ProfileRecord};
