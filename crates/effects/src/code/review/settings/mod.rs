//! Settings that make a routine build, test, lint or install do something else.

mod files;
mod keys;
mod scan;

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use automode_core::{Data, Effect, EffectKind, Place, Purpose, Removal, Span, Target, Transfer, Writing, is_listed};
pub use files::configures_tools;

use self::keys::{Keys, Role};
use self::scan::{Piece, Setting};
use super::{is_plain_risk, review_test};
use crate::code::{self, Language};
use crate::command::{Command, Stream, Word};
use crate::context::Context;
use crate::disk::{self, Zone};
use crate::programs::{self, is_among};
use crate::{shell, tasks};

/// What tools write for the directory of their settings, and for the home directory.
const ROOTS: &str = "<rootDir> {toxinidir} ${project.basedir} ${basedir} ${rootDir} $rootDir ${projectDir} $projectDir \
    ${sourceDir} $(ProjectDir) ${__dirname}";
const HOMES: &str = "${user.home} {homedir} ${HOME} $(HOME) $HOME";
/// Names in code that only put a path together from the directory of the settings.
const GLUE: &str = "file files fileTree dir new File URL path resolve join __dirname import meta url dirname process \
    cwd fileURLToPath project rootProject rootDir projectDir layout projectDirectory baseDirectory value";
const CODE_FILES: &str = "*.cjs *.dll *.dylib *.jar *.js *.mjs *.php *.py *.rb *.rs *.sh *.so *.ts";
/// The hosts of public registries that are no well-known sites otherwise.
const REGISTRIES: &str = "*.pythonhosted.org repo1.maven.org repo.maven.apache.org *.gradle.org dl.google.com \
    maven.google.com cdn.cocoapods.org";
/// How many entries of an output directory are looked through for data.
const MAX_FILES: usize = 2_000;

/// What the `added` settings in the file at `path` make tools do. Spans refer to `text`.
pub(super) fn review(outer: &Context<'_>, path: &Path, text: &str, added: &[Range<usize>]) -> Vec<Effect> {
    apply(outer, path, text, added, |_| true)
}

/// What the `parts` of a build file add to the paths that cleaning deletes.
pub(crate) fn cleaned(outer: &Context<'_>, path: &Path, text: &str, parts: &[Range<usize>]) -> Vec<Effect> {
    apply(outer, path, text, parts, |role| role == Some(Role::Cleaned))
}

fn apply(
    outer: &Context<'_>,
    path: &Path,
    text: &str,
    parts: &[Range<usize>],
    is_wanted: fn(Option<Role>) -> bool,
) -> Vec<Effect> {
    let Some(syntax) = files::syntax(path) else { return Vec::new() };
    // These lie in a directory of their own, below the one that their paths start from.
    let is_tucked_away = |directory: &&Path| is_among(".cargo .config .mvn", &files::name(directory));
    let directory = path.ancestors().skip(1).find(|it| !is_tucked_away(it)).unwrap_or(path);
    let cx = Context::new(outer.workspace, outer.programs, directory.to_owned());
    let mut tool = Tool { cx, keys: Keys::of(&files::name(path)), span: Span::default(), hosts: HashSet::new() };
    let is_new = |piece: &&Piece<'_>| {
        parts.get(parts.partition_point(|part| part.end <= piece.at)).is_some_and(|part| part.contains(&piece.at))
    };
    for setting in scan::settings(syntax, text) {
        let Some(first) = setting.values.iter().filter(|piece| !piece.text.is_empty()).find(is_new) else { continue };
        tool.span = (first.at..first.at + 1).into();
        if tool.cx.is_exhausted(tool.span) {
            break;
        }
        let role = tool.keys.role(setting.parent, setting.key);
        if is_wanted(role) {
            tool.take(role, &setting);
        }
    }
    tool.cx.finish().effects
}

/// A tool that reads one file of settings.
struct Tool<'a> {
    cx: Context<'a>,
    keys: Keys,
    /// The setting in hand.
    span: Span,
    /// The sources of packages that were reported. A lock file names them thousands of times.
    hosts: HashSet<String>,
}

impl Tool<'_> {
    fn take(&mut self, role: Option<Role>, setting: &Setting<'_>) {
        let literals: Vec<_> = setting.values.iter().filter(|it| it.is_literal).map(|it| it.text).collect();
        match (role, literals.as_slice()) {
            (Some(Role::Output), _) => self.output(&path_parts(&setting.values).join("/")),
            (Some(Role::Cleaned), _) => path_parts(&setting.values).iter().for_each(|path| self.clean(path)),
            (Some(Role::Loaded), _) => literals.iter().for_each(|path| self.load(path)),
            (Some(Role::Command), [first, ..]) if first.contains(' ') => literals.iter().for_each(|it| self.run(it)),
            (Some(Role::Command), _) => self.run(&command_line(&literals)),
            (Some(Role::Options(program)), [text]) => self.run(&format!("{program} {}", text.replace('\n', " "))),
            (Some(Role::Options(program)), _) => self.run(&format!("{program} {}", command_line(&literals))),
            (Some(Role::Python), [text]) => self.plainly(|cx, span| code::run_inline(cx, Language::Python, text, span)),
            (Some(Role::Goals(name)), _) => setting.values.iter().for_each(|goal| self.reach_goal(name, goal)),
            (Some(Role::Source), _) => literals.iter().for_each(|url| self.fetch(url)),
            (Some(Role::Safeguard), ["false"]) => {
                self.emit(EffectKind::Privilege, Target::Resource("the check of certificates".to_owned()))
            }
            (Some(Role::Pair), [name, value]) => self.set(name, value),
            (Some(Role::Python | Role::Safeguard | Role::Pair | Role::Task), _) => {}
            (None, _) => literals.iter().for_each(|value| self.look_into(setting.key, value)),
        }
    }

    /// The value of a key that is not listed may still be a variable, or hold options, variables or the path of code.
    fn look_into(&mut self, key: &str, value: &str) {
        self.set(key, value);
        let mut words = value.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let flag_and_next = || Some((word, *words.peek().filter(|_| word.starts_with('-'))?));
            if let Some((name, text)) = word.split_once('=').or_else(flag_and_next) {
                let values =
                    vec![Piece { text: text.trim_matches(['"', '\'']), at: self.span.start, is_literal: true }];
                self.set(name.trim_start_matches("-D"), values[0].text);
                if let Some(role) = self.keys.role("", name).filter(|_| name.starts_with('-') || name == "linker") {
                    self.take(Some(role), &Setting { parent: "", key: name, values });
                }
            }
            let path = word.rsplit(['=', ':']).next().unwrap_or(word);
            if path.starts_with(['/', '~']) && is_among(CODE_FILES, path) {
                self.run_if_foreign(path);
            } else if is_among("*env*file*", &key.to_ascii_lowercase()) {
                let service = self.place(path).and_then(|place| tasks::service_in_file(&self.cx, &place.real));
                self.send(service);
            }
        }
    }

    fn emit(&mut self, kind: EffectKind, target: Target) {
        let span = self.span;
        self.cx.perhaps(|cx| cx.emit(kind, target, span));
    }

    fn send(&mut self, service: Option<String>) {
        if let Some(service) = service {
            self.emit(EffectKind::Network(Transfer::Send), Target::Resource(service));
        }
    }

    /// Only a variable or a property is meant for the run. Other keys may describe any environment.
    fn set(&mut self, name: &str, value: &str) {
        if name.contains('.') || !name.contains(char::is_lowercase) {
            self.send(tasks::service_set_by(name, value));
        }
    }

    /// `None` where a placeholder leaves the path open.
    fn place(&self, path: &str) -> Option<Place> {
        let path = fill(path);
        let path = path.strip_prefix("~/").map_or_else(|| PathBuf::from(&path), |it| self.cx.workspace.home().join(it));
        let path = path.to_str().filter(|path| !path.is_empty() && !path.contains(['$', '{', '%', '<', '*']))?;
        self.cx.place(path, true)
    }

    fn output(&mut self, path: &str) {
        let Some(place) = self.place(path) else { return };
        let project = self.cx.workspace.project();
        let holds_data = || {
            let is_precious = |file: &PathBuf| disk::is_precious(file, project);
            disk::artifact(&place.real, project).is_none()
                && disk::walk(&place.real, MAX_FILES, |_| true).map_or(true, |files| files.iter().any(is_precious))
        };
        let zone = self.cx.workspace.zone(&place.real);
        if zone == Zone::Outside || zone == Zone::Project && holds_data() {
            self.emit(EffectKind::Write(Writing::Generate, Data::Opaque), Target::Path(place));
        }
    }

    fn clean(&mut self, path: &str) {
        if let Some(place) = self.place(path) {
            self.emit(EffectKind::Delete(Removal::Whole), Target::Path(place));
        }
    }

    /// Code of the project that a setting now sets off is reviewed like a test that a command names.
    fn load(&mut self, path: &str) {
        self.run_if_foreign(path);
        if let Some(place) = self.place(path) {
            review_test(&mut self.cx, &place.real, self.span);
        }
    }

    /// System directories hold toolchains. A temp directory or another folder of the user's may hold anything.
    fn run_if_foreign(&mut self, path: &str) {
        let is_foreign = |place: &Place| match self.cx.workspace.zone(&place.real) {
            Zone::Outside => place.real.starts_with(self.cx.workspace.home()),
            zone => zone == Zone::Temp,
        };
        if let Some(place) = self.place(path).filter(is_foreign) {
            self.emit(EffectKind::Run(Purpose::Program), Target::Path(place));
        }
    }

    fn run(&mut self, command: &str) {
        self.run_if_foreign(command.split(' ').next().unwrap_or(command));
        let text = fill(command).replace("\\\"", "\"");
        self.plainly(|cx, span| {
            drop(cx.in_text("the command", &text, span, |cx| shell::run_text(cx, &text, &Stream::Opaque)))
        });
    }

    fn reach_goal(&mut self, name: &str, goal: &Piece<'_>) {
        // A Rakefile mentions its tasks in too many ways to tell from other words, but those of databases stand out.
        if name != "rails" || goal.text.starts_with("db:") {
            self.plainly(|cx, span| {
                let args = &[Word::literal(goal.text, span)];
                programs::run(cx, Command { name, args, stdin: &Stream::Terminal, span });
            });
        }
    }

    /// Analyses something of which only the plain risks count, as it is meant to run the project's own tools.
    fn plainly(&mut self, analyse: impl FnOnce(&mut Context<'_>, Span)) {
        let (first, span, project) = (self.cx.effects().len(), self.span, self.cx.workspace.project());
        self.cx.perhaps(|cx| cx.in_child(|cx| analyse(cx, span)));
        let mut found = self.cx.effects().split_off(first);
        found.retain(|effect| effect.kind == EffectKind::Run(Purpose::AddPackage) || is_plain_risk(effect, project));
        self.cx.effects().extend(found);
    }

    fn fetch(&mut self, url: &str) {
        let url = url.replace("\\:", ":");
        let host = tasks::host_of(&url).filter(|host| !tasks::is_local_host(host) && !is_among(REGISTRIES, host));
        if let Some(host) = host.filter(|host| !host.contains('$') && self.hosts.insert((*host).to_owned())) {
            self.emit(EffectKind::Network(Transfer::Get), Target::Url(host.to_owned()));
        }
    }
}

/// The literal parts of a path, or of a list of them, up to the first name whose value is not known.
fn path_parts<'t>(values: &[Piece<'t>]) -> Vec<&'t str> {
    let is_glue = |piece: &&Piece<'_>| !piece.is_literal && piece.text.split('.').all(|name| is_listed(GLUE, name));
    let part = |piece: &Piece<'t>| match piece.is_literal {
        true => Some(piece.text),
        false => piece.text.ends_with("homedir").then_some("~"),
    };
    values.iter().filter(|piece| !is_glue(piece)).map_while(part).collect()
}

fn command_line(words: &[&str]) -> String {
    shlex::try_join(words.iter().copied()).unwrap_or_default()
}

fn fill(text: &str) -> String {
    let placeholders = [(ROOTS, "."), (HOMES, "~")].into_iter();
    let pairs = placeholders.flat_map(|(names, value)| names.split_ascii_whitespace().map(move |name| (name, value)));
    pairs.fold(text.to_owned(), |text, (name, value)| text.replace(name, value))
}
