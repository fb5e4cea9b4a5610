use super::*;
use rustix::process::{Pid, Resource, Rlimit, prlimit};
use std::{fs, io::Write, process::Command};

/// `scripts/faults` sets this, in a mount namespace of its own. A small tmpfs then stands for the disk. Otherwise a limit
/// on the size of the node's files does, which takes no privilege.
pub fn has_real_disk() -> bool {
    std::env::var_os("FAULT_TMPFS").is_some()
}

impl Home {
    /// A home whose disk can be filled.
    pub fn on_small_disk(settings: &str) -> Self {
        let home = Self::new(settings);
        if has_real_disk() {
            fs::create_dir(home.path("data")).unwrap();
            let mount =
                Command::new("mount").args(["-t", "tmpfs", "-o", "size=96m", "disk"]).arg(home.path("data")).status();
            assert!(mount.unwrap().success());
        }
        home
    }

    /// For a node that has stopped.
    pub fn free_disk(&self) {
        let _ = fs::remove_file(self.path("data/ballast"));
    }
}

impl Node {
    /// No file of the node's can be written beyond this many bytes.
    pub fn limit_files(&self, bytes: Option<u64>) {
        let limit = Rlimit { current: bytes, maximum: None };
        prlimit(Some(Pid::from_child(&self.process.child)), Resource::Fsize, limit).unwrap();
    }

    pub fn fill_disk(&self) {
        if !has_real_disk() {
            return self.limit_files(Some(0));
        }
        let mut ballast = fs::File::create(self.home.path("data/ballast")).unwrap();
        while ballast.write_all(&[1; 4096]).is_ok() {}
    }

    pub fn free_disk(&self) {
        self.home.free_disk();
        self.limit_files(None);
        self.until_health_is(true);
    }

    #[track_caller]
    pub fn until_health_is(&self, ok: bool) {
        until("health changes", || self.ok(json!({"op": "health"}))["ok"] == ok);
    }
}
