use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use automode_core::Place;

/// The largest file that is read for analysis.
pub const MAX_FILE_BYTES: u64 = 1 << 20;

/// Why a file's text is not to be had. Reads as the end of a sentence about the file.
#[derive(Clone, Copy, Debug, Eq, PartialEq, thiserror::Error)]
pub enum Unreadable {
    /// There is no such file.
    #[error("does not exist")]
    Missing,
    /// It is a directory, a pipe or a device.
    #[error("is not a regular file")]
    Special,
    /// It is larger than [`MAX_FILE_BYTES`].
    #[error("is over the limit of 1 MiB")]
    TooLarge,
    /// It is not text.
    #[error("is not text")]
    Binary,
    /// An earlier part of the call writes it, and with what is not known.
    #[error("is changed earlier in the same call")]
    Changed,
    /// The system refused.
    #[error("cannot be read: {0}")]
    Io(io::ErrorKind),
}

impl From<io::Error> for Unreadable {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            kind => Self::Io(kind),
        }
    }
}

/// Reads a text file of bounded size. Never blocks on a pipe.
pub fn read_text(path: &Path) -> Result<String, Unreadable> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(Unreadable::Special);
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(Unreadable::TooLarge);
    }
    let bytes = fs::read(path)?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed || text.contains('\0') { Err(Unreadable::Binary) } else { Ok(text.into_owned()) }
}

/// Follows the links in a path, which need not exist.
///
/// A path that cannot be resolved, such as a loop of links, cannot be opened either, and stays as it is.
pub fn real_path(path: &Path) -> PathBuf {
    soft_canonicalize::soft_canonicalize(path).unwrap_or_else(|_| fold_dots(path))
}

/// Resolves an absolute path against the disk as it is now. `follow` says whether a link at its end is followed.
pub fn locate(path: &Path, follow: bool) -> Place {
    let given = fold_dots(path);
    // These lead to the descriptors of whichever process looks, which is not the one being judged.
    let is_own_stream = ["/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|at| given.starts_with(at));
    let real = match (path.parent(), path.file_name()) {
        _ if is_own_stream => given.clone(),
        (Some(parent), Some(name)) if !follow => real_path(parent).join(name),
        _ => real_path(path),
    };
    Place { given, real }
}

fn fold_dots(path: &Path) -> PathBuf {
    let mut folded = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            folded.pop();
        } else {
            folded.push(component);
        }
    }
    folded
}

/// A tree has more entries than a caller was willing to look at.
#[derive(Clone, Copy, Debug, Eq, PartialEq, thiserror::Error)]
#[error("it holds more than {0} files")]
pub struct TooManyFiles(pub usize);

/// The files and links below `root`, without following links, and without entering directories that `enter` rejects.
///
/// A directory that cannot be listed is returned as if it were a file, so that it is not taken for empty.
pub fn walk(root: &Path, limit: usize, enter: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>, TooManyFiles> {
    let (mut files, mut directories, mut seen) = (Vec::new(), vec![root.to_owned()], 0);
    while let Some(directory) = directories.pop() {
        let Ok(entries) = fs::read_dir(&directory) else {
            files.push(directory);
            continue;
        };
        for entry in entries.flatten() {
            seen += 1;
            if seen > limit {
                return Err(TooManyFiles(limit));
            }
            let path = entry.path();
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                files.push(path);
            } else if enter(&path) {
                directories.push(path);
            }
        }
    }
    files.sort_unstable();
    Ok(files)
}
