//! What differs between operating systems.

pub(crate) use std::env::consts::EXE_SUFFIX;
use std::io;
#[cfg(unix)]
pub(crate) use std::os::unix::fs::symlink;
#[cfg(windows)]
pub(crate) use std::os::windows::fs::symlink_file as symlink;
use std::path::Path;

/// The machine's config file.
pub(crate) const MANAGED_CONFIG: &str =
    if cfg!(windows) { r"C:\ProgramData\automode\config.toml" } else { "/etc/automode/config.toml" };

/// A variable's usual name. Windows ignores letter case, and spells `PATH` as `Path`.
pub(crate) fn variable_name(name: String) -> String {
    if cfg!(windows) { name.to_ascii_uppercase() } else { name }
}

#[cfg(unix)]
pub(crate) fn make_executable(path: &Path) -> io::Result<()> {
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

#[cfg(windows)]
pub(crate) fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}
