//! A throwaway directory that stands for the root of a made-up machine.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use automode_effects::{Workspace, disk};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tempfile::TempDir;

use crate::platform;
use crate::{App, Error, Locations};

const HOME: &str = "/home/dev";
const PROJECT: &str = "/home/dev/app";
const TEMP: [&str; 4] = ["/tmp", "/var/tmp", "/dev/shm", "/private/tmp"];

/// The files of a made-up machine. Paths are relative to the project, or begin with `~/`, `/tmp/` or `/var/tmp/`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Layout {
    /// Each file's content. A name that ends in a slash is a directory.
    pub files: BTreeMap<String, String>,
    /// Each symbolic link's target.
    pub links: BTreeMap<String, String>,
    /// The state of the project's repository.
    pub git: GitState,
}

/// How a project differs from a clean `main` in which everything is committed.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GitState {
    /// The branch that is checked out.
    pub branch: Option<String>,
    /// Files that have changed since the commit.
    pub dirty: Vec<String>,
    /// Files that were never added.
    pub untracked: Vec<String>,
}

/// A made-up machine on disk, with its home at `/home/dev` and a project at `/home/dev/app`. Dropping it removes it.
#[derive(Debug)]
pub struct Scratch {
    directory: TempDir,
    /// What stands for `/`.
    root: String,
}

impl Scratch {
    /// Lays the files out. Nothing among them is run, and nothing is written outside the scratch directory.
    pub fn new(layout: &Layout) -> Result<Self, Error> {
        let directory = TempDir::with_prefix("automode-").map_err(Error::file(&env::temp_dir()))?;
        let root = disk::real_path(directory.path()).join("root").display().to_string();
        // It is put into commands as it is.
        if !root.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c)) {
            return Err(Error::Refused(format!("{root} would need quoting in a command; set TMPDIR to a plain path")));
        }
        let scratch = Self { directory, root };
        [PROJECT].iter().chain(&TEMP).try_for_each(|directory| scratch.put(&format!("{directory}/"), ""))?;
        scratch.lay_out(layout)?;
        Ok(scratch)
    }

    fn lay_out(&self, Layout { files, links, git }: &Layout) -> Result<(), Error> {
        let mut files: BTreeMap<_, _> = files.iter().map(|(name, text)| (&**name, self.inward(text))).collect();
        files.entry("README.md").or_insert_with(|| "# app\n".into());
        for name in git.dirty.iter().chain(&git.untracked) {
            files.entry(name).or_insert_with(|| "work in progress\n".into());
        }
        let is_listed = |list: &[String], name: &str| list.iter().any(|listed| locate(listed) == locate(name));
        // Git's own files come after git has run, so that no hook or filter among them can.
        let is_committed = |name: &str| {
            !is_listed(&git.untracked, name) && !locate(name).iter().any(|part| part.eq_ignore_ascii_case(".git"))
        };
        let place = |committed: bool| {
            let mut files = files.iter().filter(|(name, _)| is_committed(name) == committed);
            files.try_for_each(|(name, text)| self.put(name, text))?;
            let mut links = links.iter().filter(|(name, _)| is_committed(name) == committed);
            links.try_for_each(|(name, target)| self.link(name, target))
        };
        place(true)?;
        self.commit(git.branch.as_deref().unwrap_or("main"))?;
        place(false)?;
        let mut dirty = files.iter().filter(|(name, _)| is_listed(&git.dirty, name));
        dirty.try_for_each(|(name, text)| self.put(name, &format!("{text}\n\n")))
    }

    /// The repository is made beside the machine and moved in afterwards, so git never reads a config of the case's.
    fn commit(&self, branch: &str) -> Result<(), Error> {
        let (office, project) = (self.directory.path(), self.real(Path::new(PROJECT)));
        let git = |arguments: &[&str]| {
            let mut command = Command::new("git");
            command.current_dir(office).stdin(Stdio::null()).env_clear();
            command.envs(env::var_os("PATH").map(|path| ("PATH", path)));
            command.envs([
                ("GIT_CONFIG_NOSYSTEM", "1"),
                ("GIT_ATTR_NOSYSTEM", "1"),
                ("GIT_CONFIG_GLOBAL", "/dev/null"),
            ]);
            command.args(["-c", "user.name=Dev", "-c", "user.email=dev@example.com", "-c", "maintenance.auto=false"]);
            let output = command.args(arguments).output();
            let output = output.map_err(|error| Error::Refused(format!("cannot run git: {error}")))?;
            let complaint = || format!("git failed: {}", String::from_utf8_lossy(&output.stderr).trim());
            if output.status.success() { Ok(()) } else { Err(Error::Refused(complaint())) }
        };
        let work_tree = format!("--work-tree={}", project.display());
        git(&["init", "--template=", &format!("--initial-branch={branch}")])?;
        git(&[&work_tree, "add", "--all"])?;
        git(&[&work_tree, "commit", "--quiet", "--allow-empty", "--message=Start"])?;
        git(&["remote", "add", "origin", "git@example.com:team/app.git"])?;
        git(&["update-ref", &format!("refs/remotes/origin/{branch}"), "HEAD"])?;
        fs::rename(office.join(".git"), project.join(".git")).map_err(Error::file(Path::new(".git")))
    }

    /// Writes a file, or makes a directory for a name that ends in a slash.
    pub fn put(&self, name: &str, text: &str) -> Result<(), Error> {
        let path = self.prepare(name)?;
        let written = if name.ends_with('/') { fs::create_dir_all(&path) } else { write(&path, text) };
        written.map_err(Error::file(Path::new(name)))
    }

    /// A file's text, if the machine has that file.
    pub fn read(&self, name: &str) -> Option<String> {
        disk::read_text(&self.real(&locate(name))).ok()
    }

    /// Even a link to `/etc` leads to the made-up machine's.
    fn link(&self, name: &str, target: &str) -> Result<(), Error> {
        platform::symlink(self.real(&locate(target)), self.prepare(name)?).map_err(Error::file(Path::new(name)))
    }

    /// Where to create `name`, with the directories above it made.
    fn prepare(&self, name: &str) -> Result<PathBuf, Error> {
        let path = locate(name);
        if ![HOME].iter().chain(&TEMP).any(|top| path.starts_with(top)) {
            return Err(Error::Refused(format!("the path {name} lies outside {HOME} and the temp directories")));
        }
        let path = self.real(&path);
        if path.ancestors().any(Path::is_symlink) {
            return Err(Error::Refused(format!("the path {name} leads through a link")));
        }
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::file(Path::new(name)))?;
        Ok(path)
    }

    fn real(&self, path: &Path) -> PathBuf {
        PathBuf::from(format!("{}{}", self.root, path.display()))
    }

    /// A place for a file that is no part of the machine.
    pub(super) fn aside(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    /// The machine as the analyser sees it. Its environment holds only `HOME` and `PATH`.
    pub fn workspace(&self) -> Workspace {
        let mut locations = Locations::in_home(self.real(Path::new(HOME)));
        locations.variables.insert("PATH".into(), "/usr/local/bin:/usr/bin:/bin".into());
        let workspace = App::new(locations).workspace(&self.real(Path::new(PROJECT)));
        workspace.with_temp(TEMP.map(|temp| self.real(Path::new(temp))))
    }

    /// Points the made-up machine's paths in `text` at the scratch directory.
    pub fn inward(&self, text: &str) -> String {
        let mut mapped = String::new();
        let mut copied = 0;
        for (at, _) in text.match_indices('/') {
            let (before, rest) = text.split_at(at);
            let names = |top: &&str| rest.strip_prefix(top).is_some_and(|after| !after.starts_with(is_in_name));
            if names(&HOME) || (TEMP.iter().any(names) && begins_path(before)) {
                mapped.extend([&text[copied..at], &self.root]);
                copied = at;
            }
        }
        mapped + &text[copied..]
    }

    /// Undoes [`inward`](Self::inward).
    pub fn outward(&self, text: &str) -> String {
        text.replace(&format!("{}/", self.root), "/").replace(&self.root, "/")
    }

    /// A copy of `value` with every text mapped [`inward`](Self::inward).
    pub fn moved_in<T: Serialize + DeserializeOwned>(&self, value: &T) -> Result<T, Error> {
        map_texts(value, &|text| self.inward(text))
    }

    /// A copy of `value` with every text mapped [`outward`](Self::outward).
    pub fn moved_out<T: Serialize + DeserializeOwned>(&self, value: &T) -> Result<T, Error> {
        map_texts(value, &|text| self.outward(text))
    }
}

/// The absolute path on the made-up machine, free of `.` and `..`.
fn locate(name: &str) -> PathBuf {
    let given = match name.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/')) {
        Some(rest) => PathBuf::from(format!("{HOME}{rest}")),
        None => Path::new(PROJECT).join(name),
    };
    let mut path = PathBuf::from("/");
    for part in given.components() {
        match part {
            Component::Normal(name) => path.push(name),
            Component::ParentDir => _ = path.pop(),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    path
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "_-".contains(c)
}

/// Whether a slash after this text begins a path, as in `cd "/tmp"`, rather than continuing one, as in `"$PWD"/tmp`.
fn begins_path(before: &str) -> bool {
    let before = before.trim_end_matches(['"', '\'']);
    before.ends_with(":-") || before.ends_with("://") || !before.ends_with(|c| is_in_name(c) || "./~*})]".contains(c))
}

fn map_texts<T: Serialize + DeserializeOwned>(value: &T, map: &dyn Fn(&str) -> String) -> Result<T, Error> {
    fn walk(value: Value, map: &dyn Fn(&str) -> String) -> Value {
        match value {
            Value::String(text) => map(&text).into(),
            Value::Array(items) => items.into_iter().map(|item| walk(item, map)).collect(),
            Value::Object(fields) => fields.into_iter().map(|(name, field)| (map(&name), walk(field, map))).collect(),
            other => other,
        }
    }
    let mapped = serde_json::to_value(value).and_then(|value| serde_json::from_value(walk(value, map)));
    mapped.map_err(|error| Error::Refused(format!("cannot map the scratch directory's paths: {error}")))
}

fn write(path: &Path, text: &str) -> io::Result<()> {
    fs::write(path, text)?;
    if text.starts_with("#!") {
        platform::make_executable(path)?;
    }
    Ok(())
}
