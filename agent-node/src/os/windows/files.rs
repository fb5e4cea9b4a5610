//! Files and folders: who may read them, and how they are named.

use regex::Regex;
use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::LazyLock;
use std::time::Duration;
use std::{fs, io, thread};
use tempfile::{NamedTempFile, TempPath};
use windows_permissions::constants::{SeObjectType, SecurityInformation};
use windows_permissions::{LocalBox, SecurityDescriptor, utilities, wrappers};

/// The file in a data folder that a running node keeps locked. It is not the address itself, since nobody else can read
/// a file that is locked.
pub const PRESENCE_LOCK: &str = "address.lock";

/// A virus scanner or the search index holds a new file for a moment. This many pauses outlast that.
const RENAME_TRIES: u32 = 40;
const RENAME_PAUSE: Duration = Duration::from_millis(50);
/// `ERROR_ACCESS_DENIED` and `ERROR_SHARING_VIOLATION`.
const HELD_BY_ANOTHER: [i32; 2] = [5, 32];

/// A folder that is there already keeps its permissions.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return Ok(());
    }
    fs::create_dir_all(path)?;
    keep_others_out(path)
}

/// An empty file that only its owner may read.
pub fn create_private_file(path: &Path) -> io::Result<fs::File> {
    let file = fs::File::create(path)?;
    keep_others_out(path)?;
    Ok(file)
}

/// Grants all to this account and to the system, here and below, and takes nothing over from the folder above.
fn keep_others_out(path: &Path) -> io::Result<()> {
    let account = utilities::current_process_sid()?;
    let rules: LocalBox<SecurityDescriptor> = format!("D:P(A;OICI;FA;;;{account})(A;OICI;FA;;;SY)").parse()?;
    let parts = SecurityInformation::Dacl | SecurityInformation::ProtectedDacl;
    let path = for_long_names(path)?;
    wrappers::SetNamedSecurityInfo(&path, SeObjectType::SE_FILE_OBJECT, parts, None, None, rules.dacl(), None)
}

/// A temporary file with the permissions of any other new file of the user's.
pub fn new_file_in(folder: &Path) -> io::Result<NamedTempFile> {
    NamedTempFile::new_in(folder)
}

/// Moves a file or a folder. A file at `to` is replaced. While another program has either open, this waits a little.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retry_while_held(|| fs::rename(from, to))
}

/// Moves a draft to `to`, unless a file is there. While another program has the draft open, this waits a little.
pub fn name_draft(draft: TempPath, to: &Path) -> io::Result<()> {
    let mut draft = Some(draft);
    retry_while_held(|| {
        let Some(Err(failed)) = draft.take().map(|draft| draft.persist_noclobber(to)) else { return Ok(()) };
        draft = Some(failed.path);
        Err(failed.error)
    })
}

fn retry_while_held(mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    for _ in 1..RENAME_TRIES {
        match attempt() {
            Err(cause) if is_held_by_another(&cause) => thread::sleep(RENAME_PAUSE),
            outcome => return outcome,
        }
    }
    attempt()
}

fn is_held_by_another(cause: &io::Error) -> bool {
    cause.raw_os_error().is_some_and(|code| HELD_BY_ANOTHER.contains(&code))
}

/// A spelling of `folder` under which any library can make a file with a long name: it begins with `\\?\`.
/// The standard library needs none, but `tempfile` does. `canonicalize` would fail on some kinds of drive.
pub fn for_long_names(folder: &Path) -> io::Result<PathBuf> {
    let absolute = std::path::absolute(folder)?;
    let mut parts = absolute.components();
    let Some(Component::Prefix(drive)) = parts.next() else { return Ok(absolute) };
    let mut long = match drive.kind() {
        Prefix::Disk(letter) => PathBuf::from(format!(r"\\?\{}:\", char::from(letter))),
        Prefix::UNC(server, share) => PathBuf::from(format!(r"\\?\UNC\{}\{}\", server.display(), share.display())),
        _ => return Ok(absolute),
    };
    long.extend(parts.filter(|part| matches!(part, Component::Normal(_))));
    Ok(long)
}

/// The number of a line such as `folder = "D:\new"`, in which TOML would take `\n` for a line break.
pub fn line_of_misread_path(toml: &str) -> Option<usize> {
    static PATH_IN_DOUBLE_QUOTES: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"^[^#']*"(?:[A-Za-z]:\\[^\\]|\\\\[\w.$-]+\\[^\\])"#).expect("it is fixed"));
    toml.lines().position(|line| PATH_IN_DOUBLE_QUOTES.is_match(line)).map(|index| index + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::windows::fs::OpenOptionsExt;

    #[test]
    fn a_path_in_double_quotes_is_found_unless_its_backslashes_are_doubled() {
        for line in [r#"folder = "D:\new""#, r#"folder = "\\nas\tax""#, r#"ca_files = ["c:\a.pem"]"#] {
            assert_eq!(line_of_misread_path(&format!("[a]\r\n{line}")), Some(2), "{line}");
        }
        for line in
            [r"a = 'D:\new'", r#"a = "D:\\new""#, r#"a = "\\\\nas\\tax""#, r#"a = "D:/new""#, r#"# a = "D:\new""#]
        {
            assert_eq!(line_of_misread_path(line), None, "{line}");
        }
    }

    #[test]
    fn a_folder_on_a_disk_or_a_share_gets_the_prefix_for_long_names() {
        for (folder, long) in [
            (r"D:/tax/old/../2026", r"\\?\D:\tax\2026"),
            (r"\\nas\books\发票", r"\\?\UNC\nas\books\发票"),
            (r"\\?\D:\tax", r"\\?\D:\tax"),
        ] {
            assert_eq!(for_long_names(Path::new(folder)).unwrap().to_str(), Some(long));
        }
    }

    #[test]
    fn a_private_file_is_closed_to_other_accounts() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("key");
        create_private_file(&path).unwrap();
        let held =
            wrappers::GetNamedSecurityInfo(&path, SeObjectType::SE_FILE_OBJECT, SecurityInformation::Dacl).unwrap();
        let rules = held.dacl().unwrap();
        let own = utilities::current_process_sid().unwrap().to_string();
        assert!(rules.len() > 0);
        for index in 0..rules.len() {
            let account = rules.get_ace(index).unwrap().sid().unwrap().to_string();
            assert!(account == own || account == "S-1-5-18", "{account} may use it");
        }
    }

    #[test]
    fn a_rename_over_a_file_that_stays_open_fails_and_loses_neither() {
        let dir = tempfile::tempdir().unwrap();
        let (new, old) = (dir.path().join("new"), dir.path().join("old"));
        fs::write(&new, "new").and_then(|()| fs::write(&old, "old")).unwrap();
        let held = fs::OpenOptions::new().read(true).share_mode(1).open(&old).unwrap();
        assert!(rename(&new, &old).is_err());
        assert_eq!(fs::read_to_string(&old).unwrap(), "old");
        let renaming = thread::spawn({
            let old = old.clone();
            move || rename(&new, &old)
        });
        drop(held);
        renaming.join().unwrap().unwrap();
        assert_eq!(fs::read_to_string(&old).unwrap(), "new");
    }
}
