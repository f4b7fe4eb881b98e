//! What differs between operating systems.

pub(crate) use self::system::{keep_owner, let_others_read, read_at};
use crate::Host;

/// The canonical tool for a host that runs the platform's own shell.
pub(crate) const NATIVE_SHELL: &str = if cfg!(windows) { "PowerShell" } else { "Bash" };

/// The directory of the machine's settings for `host`, from the root.
pub(crate) fn managed_settings(host: Host) -> &'static str {
    match (host, std::env::consts::OS) {
        (Host::ClaudeCode, "macos") => "Library/Application Support/ClaudeCode",
        (Host::ClaudeCode, "windows") => "Program Files/ClaudeCode",
        (Host::ClaudeCode, _) => "etc/claude-code",
        (Host::Codex, "windows") => "ProgramData/OpenAI/Codex",
        (Host::Codex, _) => "etc/codex",
        (Host::Gemini, "macos") => "Library/Application Support/GeminiCli",
        (Host::Gemini, "windows") => "ProgramData/gemini-cli",
        (Host::Gemini, _) => "etc/gemini-cli",
        (Host::OpenCode, "macos") => "Library/Application Support/opencode",
        (Host::OpenCode, "windows") => "ProgramData/opencode",
        (Host::OpenCode, _) => "etc/opencode",
    }
}

#[cfg(unix)]
mod system {
    use std::fs::{File, Metadata, Permissions};
    use std::io;
    use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt, fchown};

    pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        file.read_at(buffer, offset)
    }

    pub(crate) fn keep_owner(file: &File, old: &Metadata) {
        // Only root can give a file away, and only root could have taken it.
        let _ = fchown(file, Some(old.uid()), Some(old.gid()));
    }

    pub(crate) fn let_others_read(file: &File) -> io::Result<()> {
        file.set_permissions(Permissions::from_mode(0o644))
    }
}

/// A new file inherits its owner and rights from its directory.
#[cfg(windows)]
mod system {
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::windows::fs::FileExt;

    pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        file.seek_read(buffer, offset)
    }

    pub(crate) fn keep_owner(_: &File, _: &Metadata) {}

    pub(crate) fn let_others_read(_: &File) -> io::Result<()> {
        Ok(())
    }
}
