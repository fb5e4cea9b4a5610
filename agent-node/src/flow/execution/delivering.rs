//! Copies a completed run's files into a folder: all of them or none, and never over a different file.

use super::item_book::has_done;
use crate::flow::record::RunRecord;
use crate::flow::recorder::RunServices;
use crate::os;
use crate::store::{FileRecord, Filter, Need, place};
use agent_spi::results::{Artifact, Delivered};
use agent_spi::{ErrorCode, Result};
use std::path::{Path, PathBuf};
use std::{fs, io};
use tempfile::TempPath;

const DRAFT_PREFIX: &str = ".agent-node-";

/// Returns what was delivered to the `[deliver]` folder of this name.
pub fn deliver(services: &RunServices, run: &RunRecord, name: &str) -> Result<Delivered> {
    let rules = services.performer.policy().rules();
    let undelivered = |why: String| {
        ErrorCode::Undeliverable.because(format!("every step was done, but no file was delivered: {why}"))
    };
    let folder =
        rules.deliver.get(name).ok_or_else(|| undelivered(format!("the settings no longer have [deliver.{name}]")))?;
    let mut files = files_of(services, &run.run_id, false)?;
    let earlier = undelivered_before(services, run)?;
    for earlier in &earlier {
        files.extend(files_of(services, &earlier.run_id, true)?);
    }
    copy_all(&files, folder, &run.run_id).map_err(|cause| undelivered(format!("{}: {cause}", folder.display())))?;
    let delivered = Delivered::default().folder(folder.to_string_lossy()).files(files.len());
    for mut earlier in earlier {
        earlier.course.delivered = Some(delivered.clone());
        services.store.put(&earlier, Need::Outcome)?;
    }
    Ok(delivered)
}

/// A run that did not complete has delivered nothing, and no later run does its items again.
fn undelivered_before(services: &RunServices, run: &RunRecord) -> Result<Vec<RunRecord>> {
    let earlier = run.course.builds_on.iter().filter_map(|run_id| services.store.get::<RunRecord>(run_id).transpose());
    let mut earlier = earlier.collect::<Result<Vec<_>>>()?;
    earlier.retain(RunRecord::owes_files);
    Ok(earlier)
}

/// What an item that is not done has left is no result.
fn files_of(services: &RunServices, run_id: &str, only_of_items: bool) -> Result<Vec<Artifact>> {
    let mut files = Vec::new();
    for stored in services.store.list::<FileRecord>(Filter::parts_of(run_id)) {
        let FileRecord { file, item, .. } = stored?;
        let is_wanted = item.map_or(Ok(!only_of_items), |item| has_done(&services.store, run_id, &item))?;
        // The flow itself may have deleted it, so that it is not delivered.
        let kept = services.artifacts.get(&file.artifact.artifact_id)?.filter(|_| is_wanted);
        files.extend(kept.map(|kept| services.artifacts.view(&kept)));
    }
    files.reverse();
    Ok(files)
}

/// Each is first copied under a hidden name, so that nobody who watches the folder sees a part.
fn copy_all(files: &[Artifact], folder: &Path, run_id: &str) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let folder = &os::for_long_names(folder)?;
    let drafts =
        (0..).zip(files).map(|(number, file)| draft_of(file, folder.join(format!("{DRAFT_PREFIX}{run_id}-{number}"))));
    let drafts = drafts.collect::<io::Result<Vec<_>>>()?;
    let mut placed = Vec::new();
    for (file, draft) in files.iter().zip(drafts) {
        match place(draft, folder, &file.name, &file.sha256) {
            Ok(one) => placed.extend(one.is_new.then_some(one.path)),
            Err(cause) => {
                placed.iter().for_each(|path| drop(fs::remove_file(path)));
                return Err(cause);
            }
        }
    }
    Ok(())
}

/// Its name is the same after a restart, so that a draft which a kill has left is written over.
fn draft_of(file: &Artifact, path: PathBuf) -> io::Result<TempPath> {
    let draft = TempPath::try_from_path(path)?;
    let mut copy = fs::File::create(&draft)?;
    io::copy(&mut fs::File::open(&file.path)?, &mut copy)?;
    copy.sync_all()?;
    Ok(draft)
}
