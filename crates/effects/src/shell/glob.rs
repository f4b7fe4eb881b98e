//! Globs, matched against the disk as the call has left it.

use std::path::Path;

use automode_core::Span;

use super::pattern::{self, Pattern};
use super::scope::Switch;
use crate::command::Value;
use crate::context::{Context, MAX_MATCHES, MAX_VISITED};
use crate::overlay::Entry;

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
    let mut search = Search { start: &start.real, visited: 0, span };
    let found = (!is_sweep && !pattern.contains('\0')).then(|| search.run(cx, wild)).flatten();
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
    visited: usize,
    span: Span,
}

impl Search<'_> {
    /// The matches, relative to the start. `None` if they are not known or too many.
    fn run(&mut self, cx: &mut Context<'_>, components: &[&str]) -> Option<Vec<String>> {
        let mut paths = vec![String::new()];
        for (index, component) in components.iter().enumerate() {
            let is_last = index + 1 == components.len();
            // Zsh always takes `**` to any depth, and Bash does after `shopt -s globstar`.
            if *component == "**" {
                let mut next = 0;
                while let Some(directory) = paths.get(next).cloned() {
                    if next == 0 || !cx.overlay.may_be_link(&self.start.join(directory.trim_end_matches('/'))) {
                        paths.extend(self.matches(cx, &directory, "*", false)?);
                    }
                    next += 1;
                }
                if !is_last {
                    continue;
                }
            }
            let component = if *component == "**" { "*" } else { component };
            let mut found = Vec::new();
            for directory in &paths {
                found.extend(self.matches(cx, directory, component, is_last)?);
            }
            paths = found;
        }
        paths.retain(|path| !path.is_empty());
        paths.sort();
        paths.dedup();
        (paths.len() <= MAX_MATCHES).then_some(paths)
    }

    /// The matches of one component in a directory. Unless it `is_last`, they are directories and end in a slash.
    fn matches(
        &mut self,
        cx: &mut Context<'_>,
        directory: &str,
        component: &str,
        is_last: bool,
    ) -> Option<Vec<String>> {
        let path = self.start.join(directory);
        let literal = pattern::literal(component);
        let names = match &literal {
            Some(name) if matches!(name.as_str(), "" | "." | "..") => vec![name.clone()],
            _ => cx.list(&path)?,
        };
        self.visited += names.len();
        if self.visited > MAX_VISITED || cx.is_exhausted(self.span) {
            return None;
        }
        let pattern = Pattern::new(component);
        let shows_hidden = component.trim_start_matches('\\').starts_with('.')
            || component.contains('(')
            || cx.scope.may_be_on(Switch::DotGlob);
        let ignores_case = cx.scope.may_be_on(Switch::NoCaseGlob);
        let is_match = |name: &String| match &literal {
            Some(literal) => literal == name,
            None => {
                (shows_hidden || !name.starts_with('.'))
                    && (pattern.may_match(name, false) || pattern.may_match(name, ignores_case))
            }
        };
        let may_be_directory =
            |name: &String| matches!(cx.entry(&path.join(name)), Entry::Directory | Entry::Uncertain);
        let found = names.iter().filter(|name| is_match(name) && (is_last || may_be_directory(name)));
        Some(found.map(|name| format!("{directory}{name}{}", if is_last { "" } else { "/" })).collect())
    }
}
