//! Settings that send a build, a test or an install somewhere else.

use std::path::Path;

use automode_core::is_listed;
use automode_effects::disk::{self, Zone};

use super::is_manifest;
use crate::routine::network;
use crate::survey::Survey;

const FILES: &str = "pytest.ini tox.ini .coveragerc build build.bazel meson.build .cargo/config .cargo/config.toml";
const EXTENSIONS: &str = "ninja bzl";
/// Keys, in lower case and without separators, for a directory that a tool empties or fills, or a file that it runs.
const PATH_KEYS: &str = "outdir outputdir outputpath distdir builddir buildpath targetdir basetemp cachedir \
    cachedirectory coveragedirectory declarationdir globalsetup globalteardown";
const COMMAND_KEYS: &str = "runner rustcwrapper cmd command commands commandspre commandspost runcommand";
/// Keys for where packages come from.
const SOURCE_KEYS: &str = "registry npmregistryserver index indexurl extraindexurl findlinks i source mirror resolved \
    tarball url maven";

/// Whether a file configures a build or test tool, by its lower-case path in the project.
pub(crate) fn configures_tools(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    is_listed(FILES, name)
        || is_listed(FILES, path)
        || name.rsplit_once('.').is_some_and(|(_, extension)| is_listed(EXTENSIONS, extension))
        || (name.starts_with("tsconfig") || name.contains(".config.")) && name.ends_with(".json")
}

impl Survey<'_> {
    /// Says how a `line` of the file at `path`, which the project calls `name`, redirects a tool.
    pub(super) fn redirection(&self, path: &Path, name: &str, line: &str) -> Option<String> {
        let is_package_setting = is_manifest(name);
        if !(is_package_setting || configures_tools(name) || name.contains(".config.")) || line.starts_with(['#', '/'])
        {
            return None;
        }
        settings(line).find_map(|(key, rest)| match first_value(rest) {
            value if is_listed(PATH_KEYS, &key) => self.far_path(path, value),
            _ if is_listed(COMMAND_KEYS, &key) && configures_tools(name) => self.far_command(path, rest),
            // Elsewhere a bare `url` is the project's own home page.
            _ if key == "url" && !name.ends_with(".toml") && !name.contains("gradle") => None,
            value if is_listed(SOURCE_KEYS, &key) && is_package_setting => far_source(value),
            _ => None,
        })
    }

    fn far_path(&self, file: &Path, value: &str) -> Option<String> {
        let path = match value.strip_prefix("~/") {
            Some(rest) => self.workspace.home().join(rest),
            None => file.parent()?.join(value),
        };
        let path = disk::real_path(&path);
        (self.workspace.zone(&path) == Zone::Outside)
            .then(|| format!("points a tool at {}, outside the project", self.workspace.show(&path)))
    }

    /// A command stands in a setting as bare text, as one string or as a list of them.
    fn far_command(&self, file: &Path, rest: &str) -> Option<String> {
        let is_list = rest.starts_with('[') || rest.contains("', '") || rest.contains("','");
        let command = if is_list {
            rest.replace(['[', ']', ')', ',', '"', '\''], " ")
        } else if rest.starts_with(['"', '\'']) {
            rest.split(['"', '\'']).nth(1)?.to_owned()
        } else {
            rest.to_owned()
        };
        self.all_effects(&file.with_file_name("command.sh"), &command).iter().find_map(|effect| self.reach_of(effect))
    }
}

fn far_source(value: &str) -> Option<String> {
    const REGISTRIES: &str = "pythonhosted.org repo1.maven.org repo.maven.apache.org plugins.gradle.org \
        dl.google.com cdn.cocoapods.org";
    let url = network::parse(value.trim_start_matches("sparse+")).filter(|_| value.contains("://"))?;
    let host = url.host_str()?;
    let is_usual = network::is_well_known(&url) || is_listed(REGISTRIES, host.trim_start_matches("files."));
    (!is_usual).then(|| format!("takes packages from {host}"))
}

/// Each name on a line, in lower case and without separators, with the text after it and its `=` or `:`.
fn settings(line: &str) -> impl Iterator<Item = (String, &str)> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let mut rest = line;
    std::iter::from_fn(move || {
        let from_name = rest.trim_start_matches(|c| !is_in_name(c));
        let (name, after) = from_name.split_at(from_name.find(|c| !is_in_name(c))?);
        rest = after;
        let value = after.trim_start_matches(['"', '\'']).trim_start_matches([' ', '=', ':', '(']);
        Some((name.replace(['-', '_'], "").to_ascii_lowercase(), value))
    })
}

fn first_value(text: &str) -> &str {
    let text = text.trim_start_matches("uri(").trim_start_matches(['"', '\'', '[']);
    text.split(['"', '\'', ' ', ',', ')']).next().unwrap_or_default()
}
