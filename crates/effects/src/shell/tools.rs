//! Where installed tools are kept. A program in such a place is known by its name.

use std::path::Path;

use crate::context::Context;

/// Where the system and its package managers install programs. Any `bin` below one of these counts.
const SYSTEM_ROOTS: &str = "/bin /sbin /usr /opt/homebrew /opt/local /home/linuxbrew/.linuxbrew /nix /snap \
    /run/current-system /Library/Developer /Library/Frameworks /Library/Java /Applications/Xcode.app";
/// The same, in the home.
const HOME_ROOTS: &str = ".asdf .bun .cabal .cargo .config/composer .composer .deno .dotnet .fnm .foundry .gem .ghcup \
    .local .mise .nix-profile .nodenv .npm-global .nvm .poetry .pub-cache .pyenv .rbenv .rustup .rvm .rye .sdkman \
    .virtualenvs .volta .yarn anaconda3 go miniconda3 miniforge3 sdk";
/// Where a project's own tools are installed.
const PROJECT_DIRECTORIES: &str = "node_modules/.bin vendor/bin .venv/bin venv/bin env/bin .venv/Scripts venv/Scripts";
/// Scripts that a tool puts in a project only to start itself.
const LAUNCHERS: &str =
    "gradlew mvnw manage.py artisan bin/bundle bin/console bin/phpunit bin/rails bin/rake bin/rspec bin/rubocop";

/// Whether a path names an installed tool, which is known by its name rather than read.
pub(super) fn is_installed(cx: &Context<'_>, path: &str) -> bool {
    let Some(place) = cx.place(path, false) else { return false };
    let is_tool =
        is_launcher(cx, &place.real) || place.real.parent().is_some_and(|parent| is_tool_directory(cx, parent));
    is_tool && !cx.overlay.is_written(&place.real)
}

pub(super) fn is_launcher(cx: &Context<'_>, path: &Path) -> bool {
    path.starts_with(cx.workspace.project())
        && LAUNCHERS.split_ascii_whitespace().any(|launcher| path.ends_with(launcher))
}

/// Whether a real path is a directory in which the system, a toolchain or the project's package manager keeps programs.
pub(super) fn is_tool_directory(cx: &Context<'_>, directory: &Path) -> bool {
    let (project, home) = (cx.workspace.project(), cx.workspace.home());
    if directory.starts_with(project) && !home.starts_with(project) {
        return PROJECT_DIRECTORIES.split_ascii_whitespace().any(|tools| directory.ends_with(tools));
    }
    let has_programs = directory == Path::new("/usr/libexec")
        || ["bin", "sbin", "shims", "gnubin", ".dotnet", ".dotnet/tools"].iter().any(|name| directory.ends_with(name));
    let in_home = directory
        .strip_prefix(home)
        .is_ok_and(|rest| HOME_ROOTS.split_ascii_whitespace().any(|root| rest.starts_with(root)));
    has_programs && (in_home || SYSTEM_ROOTS.split_ascii_whitespace().any(|root| directory.starts_with(root)))
}
