//! Real repositories in a temp directory, made with the installed git.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use automode_effects::repository::Repository;

pub(crate) struct Scratch {
    _guard: tempfile::TempDir,
    pub(crate) home: PathBuf,
    pub(crate) root: PathBuf,
}

#[cfg(test)]
impl Scratch {
    /// A repository on `main` with these files committed.
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let guard = tempfile::tempdir().unwrap();
        let home = guard.path().canonicalize().unwrap();
        let scratch = Self { root: home.join("app"), home, _guard: guard };
        fs::create_dir(&scratch.root).unwrap();
        scratch.git("init -b main");
        scratch.commit(files);
        scratch
    }

    pub(crate) fn write(&self, path: &str, content: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub(crate) fn commit(&self, files: &[(&str, &str)]) {
        files.iter().for_each(|(path, content)| self.write(path, content));
        self.git("add -A");
        self.git("commit --allow-empty -m change");
    }

    pub(crate) fn git(&self, args: &str) -> String {
        let output = Command::new("git")
            .args(["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"])
            .args(shlex::split(args).unwrap())
            .current_dir(&self.root)
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", &self.home)
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .output()
            .unwrap();
        assert!(output.status.success(), "git {args}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub(crate) fn open(&self) -> Repository {
        Repository::open_with_home(&self.root, Some(&self.home)).unwrap()
    }

    pub(crate) fn relative(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap().display().to_string()
    }
}
