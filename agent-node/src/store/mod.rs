//! The data folder: a database of JSON records, the roster, the node's key, and the files beside them.

mod artifacts;
mod database;
mod disk;
mod flows;
mod folder;
mod hashes;
mod holdings;
mod key;
mod ledgers;
mod listing;
mod passes;
mod places;
mod private;
mod profiles;
mod records;
mod roster;
mod run_results;

pub use artifacts::{ArtifactRecord, Artifacts, UPLOADS, named, safe_name};
pub use database::{Need, Store};
pub use disk::Disk;
pub use flows::StoredFlows;
pub use folder::{Folder, FormatOne};
pub use holdings::{Holding, Holdings};
pub use key::{Key, Sealed};
pub use ledgers::{Claim, EntryRecord, Ledgers, key_from};
pub use passes::Passes;
pub use places::place;
pub use private::secret_file;
pub use profiles::{OPERATOR, ProfileName, ProfileRecord};
pub use records::record::{Batch, Filter, Index, Record};
pub use roster::StoredRoster;
pub use run_results::{
    FILES_A_REPLY, FileRecord, OutputRecord, files_of, outputs_of, remove_results, restore_results, strip_results,
};
