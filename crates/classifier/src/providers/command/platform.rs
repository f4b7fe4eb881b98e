//! What differs between operating systems.

use std::io;

use tokio::process::{Child, Command};

/// Starts a program in a process group of its own, where the system has those.
pub(super) fn spawn_group(command: &mut Command) -> io::Result<(Child, ProcessGroup)> {
    #[cfg(unix)]
    command.process_group(0);
    let child = command.spawn()?;
    let group = ProcessGroup { leader: child.id() };
    Ok((child, group))
}

/// Kills an abandoned program's children too: `codex` is a launcher, and the process that it starts would outlive it.
pub(super) struct ProcessGroup {
    pub(super) leader: Option<u32>,
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // The standard library can signal one process only, and the shell a whole group.
        if let Some(leader) = self.leader.filter(|_| cfg!(unix)) {
            let script = format!("kill -s KILL -- -{leader}");
            let killed = std::process::Command::new("/bin/sh").args(["-c", &script]).env_clear().output();
            tracing::debug!(?killed, "stopped the program");
        }
    }
}
