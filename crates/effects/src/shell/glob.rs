//! Globs, matched against the disk as the call has left it.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use automode_core::Span;

use super::pattern::{self, Pattern};
use super::scope::Switch;
use crate::command::Value;
use crate::context::Context;
use crate::overlay::{Child, Entry, Kind};

/// The most arguments that one word may become.
pub(super) const MAX_WORDS: usize = 4096;

/// The paths that a pattern may match, or else one value that covers them. In the pattern, `\0` stands for a token.
pub(super) fn expand(cx: &mut Context<'_>, pattern: &str, span: Span) -> Vec<Value> {
    let components: Vec<_> = pattern.split('/').collect();
    let is_fixed = |component: &str| pattern::literal(component).filter(|text| !text.contains('\0'));
    let fixed: Vec<_> = components.iter().map_while(|component| is_fixed(component)).collect();
    let (prefix, wild) = (fixed.iter().map(|name| format!("{name}/")).collect::<String>(), &components[fixed.len()..]);
    let Some(start) = cx.place(if prefix.is_empty() { "." } else { &prefix }, true) else {
        return vec![if prefix.is_empty() { Value::ANY_WORDS } else { Value::Opaque { prefix, splits: false } }];
    };
    if cx.is_remote() {
        return Vec::new();
    }
    let is_sweep = matches!(wild, ["*" | "**"] | ["*" | "**", "" | "*"]) && is_top_level(cx, &start.real);
    let mut search = Search { start: &start.real, listed: BTreeSet::new(), visited: 0, span };
    let found =
        (!is_sweep && !pattern.contains('\0') && cx.begins_walk(&start.real)).then(|| search.run(cx, wild)).flatten();
    let is_open =
        found.as_ref().is_none_or(|found| cx.overlay.count() > 0 && is_shape_in_doubt(cx, &start.real, found));
    let mut values: Vec<_> = found.into_iter().flatten().map(|path| Value::Known(format!("{prefix}{path}"))).collect();
    if is_open {
        cx.shell.listings.forget(&start.real);
        values.push(if wild.contains(&"..") { Value::ANY_WORDS } else { Value::PathsIn(start.real) });
    }
    values
}

/// Whether matches that may not be there could give a command another destination, a single source, or the pattern.
fn is_shape_in_doubt(cx: &Context<'_>, start: &Path, matches: &[String]) -> bool {
    let is_doubtful = |path: &String| {
        let real = cx.overlay.locate(&start.join(path), false).real;
        cx.overlay.may_be_missing(&real) || (path.ends_with('/') && cx.entry(&real) == Entry::Uncertain)
    };
    let sure = matches.iter().filter(|path| !is_doubtful(path)).take(2).count();
    matches.last().is_some_and(is_doubtful) || sure < matches.len().min(2)
}

/// Whether everything in a directory is better named as a whole: the root, a system directory or the home.
fn is_top_level(cx: &Context<'_>, directory: &Path) -> bool {
    let is_own = directory == cx.workspace.project() || cx.workspace.temp.iter().any(|temp| temp == directory);
    cx.workspace.home().starts_with(directory) || (directory.components().count() <= 2 && !is_own)
}

struct Search<'a> {
    start: &'a Path,
    /// The directories whose entries have been counted.
    listed: BTreeSet<OsString>,
    visited: usize,
    span: Span,
}

impl Search<'_> {
    /// The matches, relative to the start. `None` if they are not known or too many.
    fn run(&mut self, cx: &mut Context<'_>, components: &[&str]) -> Option<Vec<String>> {
        let mut paths = vec![Match { path: String::new(), real: self.start.to_owned(), is_link: false }];
        for (index, component) in components.iter().enumerate() {
            let is_last = index + 1 == components.len();
            // Zsh always takes `**` to any depth, and Bash does after `shopt -s globstar`.
            if *component == "**" {
                let (any, mut next) = (Component::new(cx, "*", false), 0);
                while let Some(directory) = paths.get(next) {
                    if next == 0 || !directory.is_link {
                        paths.extend(self.matches(cx, directory, &any)?);
                    }
                    next += 1;
                }
                if !is_last {
                    continue;
                }
            }
            let component = Component::new(cx, if *component == "**" { "*" } else { component }, is_last);
            let mut found = Vec::new();
            for directory in &paths {
                found.extend(self.matches(cx, directory, &component)?);
                if is_last && cx.ends_walk(self.start, self.visited, found.len(), self.span) {
                    return None;
                }
            }
            paths = found;
        }
        let mut paths: Vec<_> = paths.into_iter().map(|found| found.path).filter(|path| !path.is_empty()).collect();
        paths.sort();
        paths.dedup();
        Some(paths)
    }

    /// The matches of one component in a directory.
    fn matches(&mut self, cx: &mut Context<'_>, directory: &Match, component: &Component) -> Option<Vec<Match>> {
        let children = match &component.literal {
            Some(name) if matches!(name.as_str(), "" | "." | "..") => {
                [Child { name: name.clone(), kind: Kind::Uncertain }].into()
            }
            _ => cx.overlay.children(&directory.real)?,
        };
        if self.listed.insert(directory.real.clone().into()) {
            self.visited += children.len();
        }
        if cx.ends_walk(self.start, self.visited, 0, self.span) {
            return None;
        }
        let may_be_directory =
            |child: &Child| matches!(cx.entry_of(&directory.real, child), Entry::Directory | Entry::Uncertain);
        let is_match = |child: &&Child| (component.is_last || may_be_directory(child)) && component.fits(&child.name);
        let found = children.iter().filter(is_match).map(|child| {
            let real = directory.real.join(&child.name);
            let is_real = component.is_last || child.kind == Kind::Directory;
            Match {
                path: format!("{}{}{}", directory.path, child.name, if component.is_last { "" } else { "/" }),
                real: if is_real { real } else { cx.overlay.locate(&real, true).real },
                is_link: child.kind == Kind::Link,
            }
        });
        Some(found.collect())
    }
}

struct Match {
    /// As the shell would spell it, from the start. A directory on the way ends in a slash.
    path: String,
    real: PathBuf,
    is_link: bool,
}

/// The part of a pattern between two slashes.
struct Component {
    literal: Option<String>,
    pattern: Pattern,
    shows_hidden: bool,
    may_ignore_case: bool,
    /// Any other matches only directories.
    is_last: bool,
}

impl Component {
    fn new(cx: &Context<'_>, text: &str, is_last: bool) -> Self {
        Self {
            literal: pattern::literal(text),
            pattern: Pattern::new(text),
            shows_hidden: text.trim_start_matches('\\').starts_with('.')
                || text.contains('(')
                || cx.scope.may_be_on(Switch::DotGlob),
            may_ignore_case: cx.scope.may_be_on(Switch::NoCaseGlob),
            is_last,
        }
    }

    fn fits(&self, name: &str) -> bool {
        match &self.literal {
            Some(literal) => literal == name,
            None => {
                (self.shows_hidden || !name.starts_with('.'))
                    && (self.pattern.may_match(name, false)
                        || (self.may_ignore_case && self.pattern.may_match(name, true)))
            }
        }
    }
}
