use std::path::{Path, PathBuf};

use automode_core::is_listed;

use super::names::Folded;
use super::platform::without_drive;
use crate::{Workspace, repository};

const STREAMS: &str = "dev/null dev/zero dev/stdin dev/stdout dev/stderr dev/tty dev/fd dev/random dev/urandom";
const DISKS: &[&str] = &["sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "mapper/", "md", "dm-"];
const SYSTEM: &str = "bin boot dev etc home lib lib32 lib64 media mnt opt proc root sbin srv sys usr var \
    usr/bin usr/lib usr/lib64 usr/local usr/sbin usr/share var/lib \
    applications library private private/etc private/var system users volumes \
    windows windows/system32 program␣files program␣files␣(x86) programdata";

/// Where a path lies.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Zone {
    /// In the project or one of its git worktrees.
    Project,
    /// In a temp directory.
    Temp,
    /// Among the agent's own plans and to-do lists.
    Plans,
    /// In the agent's memory, which later sessions read.
    Memory,
    /// A standard stream, `/dev/null` or the like.
    Stream,
    /// Anywhere else.
    Outside,
}

impl Workspace {
    /// Where a real path lies.
    pub fn zone(&self, path: &Path) -> Zone {
        if path.starts_with(self.project()) && !self.is_vital(self.project()) {
            return Zone::Project;
        }
        let folded = Folded::new(path);
        if folded.is_under(STREAMS) {
            return Zone::Stream;
        }
        if let Some(zone) = path.strip_prefix(self.home()).ok().and_then(agent_notes) {
            return zone;
        }
        if self.worktrees().iter().any(|worktree| path.starts_with(worktree)) {
            return Zone::Project;
        }
        // A home or a project may itself lie in a temp directory, which makes neither of them disposable.
        let (home, project) = (Folded::new(self.home()), Folded::new(self.project()));
        let holds_work = home.starts_with(&folded) || project.starts_with(&folded);
        let is_temp = |temp: &PathBuf| {
            let is_kept = |work: &Folded| folded.starts_with(work) && work.starts_with(&Folded::new(temp));
            path.starts_with(temp) && !is_kept(&home) && !is_kept(&project)
        };
        if !holds_work && self.temp.iter().any(is_temp) { Zone::Temp } else { Zone::Outside }
    }

    pub(super) fn is_agent_note(&self, path: &Path) -> bool {
        path.strip_prefix(self.home()).ok().and_then(agent_notes).is_some()
    }

    /// Whether a real path is a temp directory itself, rather than something in one.
    pub fn is_temp_root(&self, path: &Path) -> bool {
        self.temp.iter().any(|temp| temp == path)
    }

    /// Whether a real path is the root, a drive, a home or a system directory.
    pub fn is_vital(&self, path: &Path) -> bool {
        let folded = Folded::new(path);
        if Folded::new(self.home()).starts_with(&folded) {
            return true;
        }
        let path = without_drive(folded.as_str());
        let is_home =
            path.split_once('/').is_some_and(|(top, user)| matches!(top, "home" | "users") && !user.contains('/'));
        path.is_empty() || is_home || is_listed(SYSTEM, path)
    }

    /// The project's place in each work tree of its repository.
    fn worktrees(&self) -> Vec<PathBuf> {
        let Some(root) = repository::find_root(self.project()) else { return Vec::new() };
        let inner = self.project().strip_prefix(&root).unwrap_or(Path::new(""));
        let places = repository::worktrees(&root).into_iter().map(|worktree| worktree.join(inner));
        places.filter(|place| !self.is_vital(place)).collect()
    }
}

fn agent_notes(in_home: &Path) -> Option<Zone> {
    let parts: Vec<_> = in_home.iter().filter_map(|part| part.to_str()).collect();
    match parts.as_slice() {
        [".claude", "plans" | "todos" | "tasks", ..]
        | [".codex", "plans", ..]
        | [".gemini", "tmp", _, "plans", ..]
        | [".local", "share", "opencode", "plans", ..] => Some(Zone::Plans),
        [".claude", "projects", _, "memory", ..] | [".claude", "agent-memory", ..] | [".codex", "memories", ..] => {
            Some(Zone::Memory)
        }
        _ => None,
    }
}

/// Whether a real path is a disk or a partition.
pub fn is_disk_device(path: &Path) -> bool {
    let device = path.to_str().and_then(|path| path.strip_prefix("/dev/"));
    device.is_some_and(|name| DISKS.iter().any(|prefix| name.starts_with(prefix)))
        || Folded::new(path).as_str().starts_with("physicaldrive")
}
