//! `find`. The disk is searched only when something depends on which files it finds.

mod expression;
mod search;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use automode_core::{Data, EffectKind, Reading, Removal, Span, Target, Writing};

use self::expression::{Action, Query};
use super::{streams, xargs};
use crate::command::{Command, Stream, Value, Word};
use crate::context::{Context, Tense};

/// The searches behind each directory's [`Stream::PathsIn`]. `None` once anything else has listed the directory too.
#[derive(Debug, Default)]
pub(super) struct Listings(BTreeMap<PathBuf, Option<Vec<Rc<Query>>>>);

impl Listings {
    /// Notes that paths in this directory may be other than those that a search finds.
    pub(super) fn forget(&mut self, directory: &Path) {
        self.0.insert(directory.to_owned(), None);
    }
}

pub(super) fn run(cx: &mut Context<'_>, command: Command<'_>) -> Stream {
    let Some(query) = expression::parse(cx, command) else { return Stream::Opaque };
    let query = Rc::new(query);
    query.roots.iter().for_each(|root| cx.read(root, Reading::Names));
    let mut output = streams::SILENCE;
    for (index, action) in query.actions.iter().enumerate() {
        let printed = match action {
            Action::Print => listing(cx, &query),
            Action::Describe => Stream::Opaque,
            Action::Write(file) => {
                cx.write(file, Writing::Replace, Data::Opaque);
                streams::SILENCE
            }
            Action::Delete(span) => {
                delete(cx, &query, index, *span);
                streams::SILENCE
            }
            Action::Run { words, is_batched, is_in_directory } => {
                execute(cx, &query, index, words, *is_batched, *is_in_directory)
            }
        };
        output = streams::append(&output, printed);
    }
    output
}

fn listing(cx: &mut Context<'_>, query: &Rc<Query>) -> Stream {
    let directories: Option<Vec<_>> = cover(cx, query)
        .into_iter()
        .map(|value| if let Value::PathsIn(path) = value { Some(path) } else { None })
        .collect();
    let is_common = |all: &[PathBuf], ancestor: &Path| all.iter().all(|directory| directory.starts_with(ancestor));
    let common = directories
        .and_then(|all| all.first()?.ancestors().find(|ancestor| is_common(&all, ancestor)).map(PathBuf::from));
    let Some(directory) = common else { return Stream::Opaque };
    if let Some(queries) = cx.shell.listings.0.entry(directory.clone()).or_insert(Some(Vec::new())) {
        queries.push(Rc::clone(query));
    }
    Stream::PathsIn(directory)
}

/// Values that cover whatever a search finds.
fn cover(cx: &Context<'_>, query: &Query) -> Vec<Value> {
    let within = |root: &Word| {
        cx.target(root, true).place().filter(|_| !query.follows_links).map(|place| Value::PathsIn(place.real.clone()))
    };
    query.roots.iter().map(|root| within(root).unwrap_or(Value::ANY)).collect()
}

fn delete(cx: &mut Context<'_>, query: &Query, action: usize, span: Span) {
    if cx.tense != Tense::Ahead {
        return;
    }
    let Some(found) = search::run(cx, query, |reached| reached == action, true, span) else {
        for value in cover(cx, query) {
            cx.delete(&Word { value, span }, Removal::Whole);
        }
        return;
    };
    for search::Found { path, is_directory } in found.files {
        let removal = if is_directory { Removal::Empty } else { Removal::Whole };
        let target = cx.place(&path, false).map_or(Target::Unresolved(format!("the path `{path}`")), Target::Path);
        cx.perhaps(|cx| cx.emit(EffectKind::Delete(removal), target, span));
    }
    found.caches.into_iter().for_each(|cache| cx.delete(&Word { value: Value::PathsIn(cache), span }, Removal::Whole));
}

fn execute(
    cx: &mut Context<'_>,
    query: &Query,
    action: usize,
    words: &[Word],
    is_batched: bool,
    is_in_directory: bool,
) -> Stream {
    let span = words.first().map(|word| word.span).unwrap_or_default();
    let is_removal = is_removal(words) && !is_in_directory;
    let found =
        (!needs_only_names(words)).then(|| search::run(cx, query, |reached| reached == action, is_removal, span));
    let values = match found.flatten() {
        Some(found) if !is_in_directory => {
            let (paths, others) = found.into_parts();
            paths.into_iter().map(Value::Known).chain(settled(cx, others)).collect()
        }
        Some(found) => {
            for search::Found { path, .. } in found.files {
                let (parent, name) = path.rsplit_once('/').unwrap_or((".", &path));
                let words = xargs::fill(words, Some("{}"), &[Value::Known(format!("./{name}"))]);
                cx.in_child(|cx| {
                    cx.scope.set_cwd(cx.place(&format!("{parent}/"), true).map(|place| place.real));
                    xargs::run_each(cx, [words].into_iter())
                });
            }
            return Stream::Opaque;
        }
        None => settled(cx, cover(cx, query)),
    };
    cx.in_child(|cx| {
        if is_in_directory {
            cx.scope.set_cwd(None);
        }
        let batches = values.chunks(if is_batched { usize::MAX } else { 1 });
        xargs::run_each(cx, batches.map(|batch| xargs::fill(words, Some("{}"), batch)))
    })
}

/// Keeps these values from being taken for what another search prints.
fn settled(cx: &mut Context<'_>, values: Vec<Value>) -> Vec<Value> {
    for value in &values {
        if let Value::PathsIn(directory) = value {
            cx.shell.listings.forget(directory);
        }
    }
    values
}

/// Whether a command only removes the paths that it is given, as they are.
pub(super) fn is_removal(words: &[Word]) -> bool {
    let is_plain = |word: &Word| word.known().is_some_and(|text| text == "{}" || text.starts_with('-'));
    words.split_first().is_some_and(|(program, rest)| program.known() == Some("rm") && rest.iter().all(is_plain))
}

/// Whether a command looks at no file's content and changes none, so that which files it gets does not matter.
pub(super) fn needs_only_names(words: &[Word]) -> bool {
    matches!(words.first().and_then(Word::known), Some("ls" | "wc" | "echo" | "basename" | "dirname" | "stat" | "du"))
}

/// The paths that a value may stand for, if it is what searches of this call print and they can be carried out.
pub(super) fn refine(cx: &mut Context<'_>, value: &Value, span: Span) -> Option<Vec<String>> {
    refine_for(cx, value, false, span).map(|(paths, _)| paths)
}

/// Like [`refine`]. For a command that `is_removal`, there may also be values that cover many paths.
pub(super) fn refine_for(
    cx: &mut Context<'_>,
    value: &Value,
    is_removal: bool,
    span: Span,
) -> Option<(Vec<String>, Vec<Value>)> {
    let Value::PathsIn(directory) = value else { return None };
    let (mut paths, mut others) = (Vec::new(), Vec::new());
    for query in cx.shell.listings.0.get(directory)?.clone()? {
        let prints = |action: usize| matches!(query.actions.get(action), Some(Action::Print));
        if query.cwd.as_deref() != cx.scope.cwd() {
            return None;
        }
        let (named, covered) = search::run(cx, &query, prints, is_removal, span)?.into_parts();
        paths.extend(named);
        others.extend(covered);
    }
    paths.sort();
    paths.dedup();
    Some((paths, settled(cx, others)))
}

/// Like [`refine_for`], for an argument, which the shell may have split at white space.
pub(super) fn refine_word(cx: &mut Context<'_>, word: &Word, is_removal: bool) -> Vec<Word> {
    let Some((paths, others)) = refine_for(cx, &word.value, is_removal, word.span) else { return vec![word.clone()] };
    let pieces =
        paths.iter().filter(|path| path.contains(char::is_whitespace)).flat_map(|path| path.split_whitespace());
    let named = paths.iter().map(String::as_str).chain(pieces).map(|path| Value::Known(path.to_owned()));
    named.chain(others).map(|value| Word { value, span: word.span }).collect()
}
