//! Makes files and directories that only their user can read. On Windows they inherit that from the profile.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// Opens a file, making it and its directories if need be.
pub(crate) fn open(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    options.create(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    in_directory(path, |_| options.open(path))
}

/// Replaces a file in one step, so that no reader and no crash sees half of it.
pub(crate) fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = in_directory(path, |directory| NamedTempFile::new_in(directory))?;
    file.write_all(content)?;
    file.persist(path)?;
    Ok(())
}

/// The directory nearly always exists, so it is made only after a first attempt has failed.
fn in_directory<T>(path: &Path, attempt: impl Fn(&Path) -> io::Result<T>) -> io::Result<T> {
    let directory = path.parent().unwrap_or(path);
    match attempt(directory) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let mut builder = DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            builder.recursive(true).create(directory)?;
            attempt(directory)
        }
        other => other,
    }
}
