//! What differs between operating systems: this system's habits, and the ways in which any of them spells a path.

use std::borrow::Cow;
pub(crate) use std::env::consts::{ARCH, EXE_SUFFIX, FAMILY, OS};
use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use gix::index::entry::Stat;

pub(crate) const IS_WINDOWS: bool = cfg!(windows);
/// Linux refuses a longer path, and other systems' usual limits are lower.
pub(crate) const MAX_PATH_BYTES: usize = 4096;
/// Whether `cp` is BSD's, which copies the contents of `directory/`.
pub(crate) const HAS_BSD_CP: bool = cfg!(target_os = "macos");
/// Whether files have a bit that marks them as programs.
pub(crate) const HAS_FILE_MODES: bool = cfg!(unix);
/// Whether resolving a path gives each name the letter case that it has on the disk.
pub(crate) const RESOLVING_CORRECTS_CASE: bool = !cfg!(target_os = "linux");

/// Beginnings that change nothing about which file is meant: Windows' verbatim and device marks, and macOS's data
/// volume.
const ALIASES: &[&str] = &["//?/", "//./", "/system/volumes/data/"];

pub(crate) fn temp_directories(home: &Path) -> Vec<PathBuf> {
    if IS_WINDOWS {
        return vec![home.join(r"AppData\Local\Temp")];
    }
    ["/tmp", "/var/tmp", "/dev/shm", "/private/tmp", "/private/var/tmp", "/private/var/folders"]
        .map(PathBuf::from)
        .into()
}

/// What git's index would record of a file, asked of its open directory, which is quicker than going by its path.
#[cfg(unix)]
pub(crate) fn listed_stat(file: &DirEntry) -> Option<Stat> {
    use std::os::unix::fs::MetadataExt;

    // Git keeps the low 32 bits of each.
    let time = |secs: i64, nsecs: i64| gix::index::entry::stat::Time { secs: secs as u32, nsecs: nsecs as u32 };
    file.metadata().ok().map(|found| Stat {
        mtime: time(found.mtime(), found.mtime_nsec()),
        ctime: time(found.ctime(), found.ctime_nsec()),
        dev: found.dev() as u32,
        ino: found.ino() as u32,
        uid: found.uid(),
        gid: found.gid(),
        size: found.size() as u32,
    })
}

/// On Windows, what a directory says of a file can lag behind the file.
#[cfg(not(unix))]
pub(crate) fn listed_stat(_: &DirEntry) -> Option<Stat> {
    None
}

/// A path from a shell's command as this system takes it.
pub(crate) fn native(path: &str) -> Cow<'_, str> {
    if IS_WINDOWS { from_git_bash(path) } else { path.into() }
}

/// Git Bash writes `C:\x` as `/c/x`.
fn from_git_bash(path: &str) -> Cow<'_, str> {
    let rest = path.strip_prefix('/').unwrap_or_default();
    match rest.split_once('/').unwrap_or((rest, "")) {
        (drive, rest) if matches!(drive.as_bytes(), [letter] if letter.is_ascii_alphabetic()) => {
            format!("{}:/{rest}", drive.to_ascii_uppercase()).into()
        }
        _ => path.into(),
    }
}

/// One spelling for all those that may name the same file on some system: in lower case, with a slash after each name.
pub(super) fn common_spelling(path: &str) -> String {
    // Going through upper case also folds letters such as `ſ`, as macOS does.
    let lower = if path.is_ascii() { path.to_ascii_lowercase() } else { path.to_uppercase().to_lowercase() };
    let mut path = if lower.contains('\\') { lower.replace('\\', "/") } else { lower };
    path.push('/');
    let path = ALIASES.iter().find_map(|alias| path.strip_prefix(alias)).unwrap_or(&path);
    // Nearly every path is spelt so already.
    if path.starts_with('/')
        && !path.as_bytes().windows(2).any(|pair| matches!(pair, [b'/' | b'.' | b' ', b'/'] | [b':', _]))
    {
        return path.to_owned();
    }
    let mut spelling = String::with_capacity(path.len() + 1);
    spelling.push('/');
    for name in path.split('/').filter(|name| !name.is_empty()) {
        // Windows drops the dots and spaces that end a name, and the name of its main stream.
        let plain = name.strip_suffix("::$data").unwrap_or(name).trim_end_matches(['.', ' ']);
        spelling.extend([if plain.is_empty() { name } else { plain }, "/"]);
    }
    spelling
}

/// Drops a Windows drive from a path with no first slash, whether it is written `c:` or mounted as `mnt/c`.
pub(super) fn without_drive(path: &str) -> &str {
    let is_letter = |name: &str| matches!(name.as_bytes(), [letter] if letter.is_ascii_alphabetic());
    let mounted = ["mnt/", "cygdrive/"].iter().find_map(|mount| path.strip_prefix(mount));
    let drive_and_rest = match mounted {
        Some(rest) => rest.split_once('/').or(Some((rest, ""))),
        None => path.split_once(':'),
    };
    drive_and_rest.filter(|(drive, _)| is_letter(drive)).map_or(path, |(_, rest)| rest.trim_start_matches('/'))
}

#[cfg(test)]
mod tests {
    #[test]
    fn git_bash_names_a_drive_by_its_letter() {
        for (path, native) in [("/c/Users/dev", "C:/Users/dev"), ("/d", "D:/"), ("/cd/x", "/cd/x"), ("c/x", "c/x")] {
            assert_eq!(super::from_git_bash(path), native);
        }
    }
}
