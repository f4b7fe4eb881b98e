//! Git's config files.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use gix::bstr::ByteSlice;
use gix::config::file::{Metadata, includes, init};
use gix::config::path::interpolate;
use gix::config::{File, Source};

use super::{Layout, RepositoryError};

/// The system's, the user's and the repository's settings, with their includes.
pub(crate) struct Config {
    file: File,
    home: Option<PathBuf>,
}

impl Config {
    pub(crate) fn load(root: Option<&Path>, home: Option<&Path>) -> Result<Self, RepositoryError> {
        let layout = root.and_then(Layout::of);
        let layout = layout.as_ref();
        let branch = layout.and_then(|layout| gix::refs::FullName::try_from(layout.head_ref()?).ok());
        let conditions = includes::conditional::Context {
            git_dir: layout.map(|layout| layout.git_dir.as_path()),
            branch_name: branch.as_ref().map(AsRef::as_ref),
        };
        let mut includes = includes::Options::follow(interpolation(home), conditions);
        includes.err_on_missing_config_path = false;
        let files = [
            (Source::System, Some("/etc/gitconfig".into())),
            (Source::Git, home.map(|home| user_directory(home).join("config"))),
            (Source::User, home.map(|home| home.join(".gitconfig"))),
            (Source::Local, layout.map(|layout| layout.common_dir.join("config"))),
            (Source::Worktree, layout.map(|layout| layout.git_dir.join("config.worktree"))),
        ];
        let found = files
            .into_iter()
            .filter_map(|(source, path)| Some(Metadata::from(source).at(path.filter(|path| path.is_file())?)));
        let file = File::from_paths_metadata(found, init::Options { includes, lossy: true, ..<_>::default() })?;
        Ok(Self { file: file.unwrap_or_default(), home: home.map(Path::to_owned) })
    }

    pub(crate) fn text(&self, key: &str) -> Option<String> {
        self.file.string(key).map(|value| value.to_string())
    }

    pub(super) fn flag(&self, key: &str) -> Option<bool> {
        self.file.boolean(key).ok()?
    }

    pub(super) fn path(&self, key: &str) -> Option<PathBuf> {
        self.file.path(key)?.interpolate(interpolation(self.home.as_deref())).ok()
    }

    pub(super) fn excludes_file(&self) -> Option<PathBuf> {
        self.path("core.excludesFile").or_else(|| Some(user_directory(self.home.as_ref()?).join("ignore")))
    }

    pub(crate) fn remotes(&self) -> BTreeMap<String, String> {
        let names = self.file.sections_by_name("remote").into_iter().flatten();
        let names = names.filter_map(|section| Some(section.header().subsection_name()?.to_string()));
        names.filter_map(|name| self.urls(&name).map(|urls| (name, urls))).collect()
    }

    pub(super) fn push_destination(&self, branch: &str) -> Option<(String, String)> {
        let remote = (self.text(&format!("branch.{branch}.pushRemote")))
            .or_else(|| self.text("remote.pushDefault"))
            .or_else(|| self.text(&format!("branch.{branch}.remote")))
            .unwrap_or_else(|| "origin".to_owned());
        let pushes_one = !matches!(self.text("push.default").as_deref(), Some("matching" | "nothing"));
        let destination = self.upstream_for_push(branch).unwrap_or_else(|| branch.to_owned());
        (pushes_one && !self.remaps_pushes(&remote)).then_some((remote, destination))
    }

    /// Whether the remote has refspecs of its own for pushing.
    pub(crate) fn remaps_pushes(&self, remote: &str) -> bool {
        self.flag(&format!("remote.{remote}.mirror")) == Some(true)
            || self.text(&format!("remote.{remote}.push")).is_some()
    }

    /// The branch that pushing `branch` updates, if the config says to push to its upstream.
    pub(crate) fn upstream_for_push(&self, branch: &str) -> Option<String> {
        self.text("push.default").filter(|mode| matches!(mode.as_str(), "upstream" | "tracking"))?;
        let upstream = self.text(&format!("branch.{branch}.merge"))?;
        Some(upstream.strip_prefix("refs/heads/").unwrap_or(&upstream).to_owned())
    }

    fn urls(&self, remote: &str) -> Option<String> {
        let values = |key| self.file.strings(format!("remote.{remote}.{key}").as_str()).unwrap_or_default();
        let (fetch, push) = (values("url"), values("pushurl"));
        let plain =
            fetch.iter().chain(&push).map(|url| self.rewrite(url, "insteadOf").unwrap_or_else(|| url.to_string()));
        let for_push = fetch.iter().filter(|_| push.is_empty()).filter_map(|url| self.rewrite(url, "pushInsteadOf"));
        let mut urls: Vec<_> = plain.chain(for_push).collect();
        urls.dedup();
        (!urls.is_empty()).then(|| urls.join(" "))
    }

    /// Applies the `url.BASE.KEY` setting that matches the longest start of `url`.
    fn rewrite(&self, url: &[u8], key: &str) -> Option<String> {
        let rules = self.file.sections_by_name("url")?.flat_map(|section| {
            let base = section.header().subsection_name();
            section.values(key).into_iter().filter_map(move |start| Some((base?, url.strip_prefix(start.as_slice())?)))
        });
        rules.min_by_key(|(_, rest)| rest.len()).map(|(base, rest)| format!("{base}{}", rest.as_bstr()))
    }
}

fn interpolation(home: Option<&Path>) -> interpolate::Context<'_> {
    interpolate::Context { home_dir: home, ..<_>::default() }
}

fn user_directory(home: &Path) -> PathBuf {
    // This process's variables say nothing about another home.
    let moved =
        env::var_os("XDG_CONFIG_HOME").filter(|path| !path.is_empty() && env::home_dir().as_deref() == Some(home));
    moved.map_or_else(|| home.join(".config"), PathBuf::from).join("git")
}
