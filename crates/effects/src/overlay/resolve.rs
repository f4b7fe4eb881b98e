//! Where a path leads, through the links on the disk and those that the call has made or moved.

use std::path::{Component, Path, PathBuf};

use automode_core::Place;

use super::Overlay;
use super::versions::{Base, NOW, Version};
use crate::disk::{self, platform};

/// As many links as Linux follows in one path.
const MAX_LINKS: usize = 40;

impl Overlay {
    /// Resolves an absolute path. `follow` says whether a link at its end is followed.
    pub(crate) fn locate(&self, path: &Path, follow: bool) -> Place {
        self.resolve(path, follow).0
    }

    /// Whether it is not known where a path leads, since the call may or may not have made a link on the way.
    pub(crate) fn is_doubtful(&self, path: &Path, follow: bool) -> bool {
        self.moves_links && self.resolve(path, follow).1
    }

    /// The place, and whether it [is doubtful](Self::is_doubtful).
    pub(super) fn resolve(&self, path: &Path, follow: bool) -> (Place, bool) {
        if let Some(place) = self.locate_plainly(path) {
            return (place, false);
        }
        let place = disk::locate(path, follow);
        if !self.moves_links || place.given.starts_with("/dev") {
            return (place, false);
        }
        let names =
            |path: &Path| path.components().rev().map(|name| PathBuf::from(name.as_os_str())).collect::<Vec<_>>();
        let (mut real, mut pending, mut links, mut is_doubtful) = (PathBuf::new(), names(path), 0, false);
        while let Some(name) = pending.pop() {
            match name.components().next() {
                Some(Component::ParentDir) => drop(real.pop()),
                Some(Component::CurDir) => {}
                _ => real.push(name),
            }
            if !follow && pending.is_empty() || links >= MAX_LINKS {
                continue;
            }
            let versions = self.versions(&real, NOW);
            let target = versions.iter().find_map(Version::link);
            is_doubtful |= versions.iter().any(|version| version.base == Base::Untraced || version.link() != target);
            if let Some(target) = target {
                links += 1;
                real.pop();
                pending.extend(names(&target));
            }
        }
        (Place { real, ..place }, is_doubtful)
    }

    /// The usual case, with few system calls: a path below the root that passes no link.
    fn locate_plainly(&self, path: &Path) -> Option<Place> {
        let below = path
            .strip_prefix(&self.root)
            .ok()
            .filter(|below| !below.iter().any(|name| name == "..") && !self.moves_links_on(path))?;
        // Elsewhere, resolving a name may also change its letter case.
        if platform::RESOLVING_CORRECTS_CASE && below.iter().next().is_some() {
            return None;
        }
        let (mut real, mut may_exist) = (self.root.clone(), true);
        for name in below.components().filter(|name| *name != Component::CurDir) {
            real.push(name);
            match may_exist.then(|| real.symlink_metadata().ok()).flatten() {
                Some(found) if found.is_symlink() => return None,
                found => may_exist = found.is_some(),
            }
        }
        Some(Place { given: real.clone(), real })
    }

    /// Whether the call may have changed which links lie on a path that has no `..` in it.
    fn moves_links_on(&self, path: &Path) -> bool {
        self.moves_links
            && self.by_path.along(path).flat_map(|(_, ids)| ids).any(|id| self.changes[*id].may_move_link())
    }
}
