//! What differs between operating systems.

/// Where systems keep all their certificate authorities in one file. macOS and Windows verify certificates themselves.
#[cfg(feature = "http")]
pub(super) const CERTIFICATE_BUNDLES: &[&str] = if cfg!(any(target_vendor = "apple", windows)) {
    &[]
} else {
    &[
        "/etc/ssl/certs/ca-certificates.crt",
        "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
        "/etc/ssl/ca-bundle.pem",
        "/etc/ssl/cert.pem",
    ]
};

#[cfg(feature = "command")]
pub(super) mod process {
    use std::io;
    use std::path::PathBuf;

    use tokio::process::{Child, Command};

    /// The directory for temporary files, whatever `TMPDIR` says.
    pub(crate) fn temporary_directory() -> PathBuf {
        if cfg!(unix) { "/tmp".into() } else { std::env::temp_dir() }
    }

    /// Kills an abandoned program's children too: `codex` is a launcher, and the process that it starts would outlive it.
    pub(crate) struct Group {
        leader: Option<u32>,
    }

    impl Group {
        /// Starts a program in a process group of its own, where the system has those.
        pub(crate) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            #[cfg(unix)]
            command.process_group(0);
            let child = command.spawn()?;
            let group = Self { leader: child.id() };
            Ok((child, group))
        }

        /// The program has ended, and its id may go to another.
        pub(crate) fn release(mut self) {
            self.leader = None;
        }
    }

    impl Drop for Group {
        fn drop(&mut self) {
            // The standard library can signal one process only, and the shell a whole group.
            if let Some(leader) = self.leader.filter(|_| cfg!(unix)) {
                let script = format!("kill -s KILL -- -{leader}");
                let killed = std::process::Command::new("/bin/sh").args(["-c", &script]).env_clear().output();
                tracing::debug!(?killed, "stopped the program");
            }
        }
    }
}
