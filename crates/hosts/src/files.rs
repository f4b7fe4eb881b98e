//! Reading the hosts' files, any of which may be missing.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{Error, json};

/// Opens a file that need not exist.
pub(crate) fn open(path: &Path) -> Result<Option<File>, Error> {
    match File::open(path) {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
        opened => opened.map(Some).map_err(Error::io(path)),
    }
}

/// Reads a settings file that need not exist. A repository can link one to an endless device, hence the limit.
pub(crate) fn read(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    const LIMIT: u64 = 16 << 20;
    let Some(file) = open(path)? else { return Ok(None) };
    let mut bytes = Vec::with_capacity(8192);
    let mut file = file.take(LIMIT);
    file.read_to_end(&mut bytes).map_err(Error::io(path))?;
    if file.limit() == 0 { Err(Error::content(path, "larger than the limit of 16 MiB")) } else { Ok(Some(bytes)) }
}

/// The text of a settings file. A missing one is empty.
pub(crate) fn read_text(path: &Path) -> Result<String, Error> {
    Ok(encoding_rs::UTF_8.decode(&read(path)?.unwrap_or_default()).0.into_owned())
}

/// The content of a JSON settings file. A missing or empty one is null.
pub(crate) fn read_json(path: &Path) -> Result<Value, Error> {
    jsonc_parser::parse_to_serde_value(&read_text(path)?, &json::JSONC).map_err(|error| Error::content(path, error))
}

/// The content of a TOML settings file. A missing one is empty.
pub(crate) fn read_toml(path: &Path) -> Result<Value, Error> {
    toml::from_str(&read_text(path)?).map_err(|error| Error::content(path, error))
}

/// The files with this extension that lie exactly `depth` levels below `directory`, in order of name.
pub(crate) fn list(directory: &Path, depth: usize, extension: &str) -> Vec<PathBuf> {
    let mut paths: Vec<_> = directory.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    if depth > 1 {
        return paths.iter().flat_map(|path| list(path, depth - 1, extension)).collect();
    }
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    paths
}
