use std::path::{Path, PathBuf};

use crate::{Error, Host};

/// The command that a host is to run. Its paths are fixed, because a repository can set a hook's environment.
///
/// Each path is absolute or, in an installation for every user, begins with `~/`.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Registration {
    /// The `automode` executable.
    pub binary: PathBuf,
    /// The user's config file.
    pub config: PathBuf,
    /// The state directory.
    pub state: PathBuf,
}

impl Registration {
    /// The program and its arguments.
    pub(crate) fn words(&self, host: Host) -> Vec<String> {
        let [binary, config, state] = self.paths().map(|path| path.to_string_lossy());
        [&binary, "hook", host.name(), "--config", &config, "--state", &state].map(String::from).into()
    }

    /// The command line, for a POSIX shell.
    pub(super) fn command(&self, host: Host) -> String {
        command_line(&self.words(host))
    }

    /// Stands in where only the shape of the command matters.
    pub(super) fn placeholder() -> Self {
        Self { binary: "automode".into(), config: PathBuf::new(), state: PathBuf::new() }
    }

    pub(super) fn check(&self, host: Host) -> Result<(), Error> {
        self.paths().into_iter().try_for_each(|path| {
            let problem = match path.to_str() {
                None => "the path is not Unicode",
                Some(text) if !path.is_absolute() && !text.starts_with("~/") => "the path is not absolute",
                Some(text) if text.contains(char::is_control) => "the path has a control character",
                Some(text) if host == Host::Gemini && text.contains('$') => {
                    "Gemini CLI would expand the `$` in the path"
                }
                Some(_) => return Ok(()),
            };
            Err(Error::content(path, problem))
        })
    }

    fn paths(&self) -> [&Path; 3] {
        [&self.binary, &self.config, &self.state]
    }
}

/// Joins words for a POSIX shell, which is left to expand a leading `~/`.
pub(crate) fn command_line(words: &[String]) -> String {
    let quote = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
    let spell =
        |word: &String| word.strip_prefix("~/").map_or_else(|| quote(word), |rest| format!("~/{}", quote(rest)));
    words.iter().map(spell).collect::<Vec<_>>().join(" ")
}

/// Whether a command line runs automode's hook.
pub(super) fn is_own(command: &str) -> bool {
    let words = shlex::split(command).unwrap_or_default();
    let [program, verb, host, options @ ..] = &words[..] else { return false };
    let is_named = Path::new(program).file_stem().is_some_and(|name| name == "automode");
    let has_paths = ["--config", "--state"].iter().all(|flag| options.iter().any(|option| option == flag));
    verb == "hook" && host.parse::<Host>().is_ok() && (is_named || has_paths)
}
