//! Building paths, and resolving them to targets.

use std::iter;
use std::path::PathBuf;
use std::rc::Rc;

use automode_core::{Span, Target};

use super::Machine;
use super::calls::Call;
use super::operators::spliced;
use super::value::{ANY, ANYTHING, Builtin, ENTRY, HOLES, Origin, TOKEN, Value, shown};
use crate::code::Language;
use crate::code::library::PathApi;
use crate::code::review::FIXTURE;

const MAX_PARENTS: usize = 6;

/// What stands for the random name of a new temporary file or directory.
pub(super) const TEMP_NAME: &str = "tmp.XXXXXXXXXX";

/// Some name in a directory.
pub(super) fn entry() -> Value {
    Value::Text(ENTRY.to_string().into())
}

impl Machine<'_, '_> {
    pub(super) fn build_path(&mut self, api: PathApi, builtin: &Builtin, call: &Call) -> Value {
        self.touch(call);
        let (first, span) = (call.arg(0, ""), call.span);
        let mut parts = call.args.clone();
        parts.extend((call.rest != Value::Unset).then_some(ANY));
        let here = self.cx.scope.cwd().and_then(|cwd| cwd.to_str()).map_or(ANY, Value::literal);
        let is_object = builtin.name.starts_with("pathlib") || builtin.receiver.is_some() && api != PathApi::Join;
        let make = if is_object { Value::Path } else { Value::Text };
        let as_path = |value: Value| {
            value.text().map_or(ANY, |text| if is_object { Value::Path(text.into()) } else { value.clone() })
        };
        match api {
            PathApi::New | PathApi::Join => self.join_paths(&parts, true, make, span),
            PathApi::Append => self.join_paths(&parts, false, make, span),
            PathApi::Absolute => {
                parts.truncate(if self.language == Language::Python { 1 } else { parts.len() });
                if !first.spelling().starts_with(ANYTHING) || first.all().len() > 1 {
                    parts.insert(0, here);
                }
                self.join_paths(&parts, true, make, span)
            }
            PathApi::Home => as_path(self.home()),
            PathApi::Current => as_path(here),
            PathApi::TempRoot => self.temp_root(),
            PathApi::TempEntry => {
                let directory = match (self.language, call.keyword("dir").or(call.args.get(2))) {
                    (Language::JavaScript, _) if first.all().iter().all(|one| one.text().is_some()) => {
                        return self.concatenate(&first, &Value::literal(TEMP_NAME), span);
                    }
                    (_, Some(directory)) if !self.stance.is_lenient() => directory.clone(),
                    (Language::JavaScript, _) if first != Value::Unset && !self.stance.is_lenient() => ANY,
                    _ => self.temp_root(),
                };
                self.join_paths(&[directory, Value::literal(TEMP_NAME)], true, Value::Path, span)
            }
            PathApi::Url => match call.arg(1, "") {
                Value::Unset => first,
                // A path stands for the `file:` URL of the module.
                base if base.known().is_some_and(|base| base.starts_with('/'))
                    && first.known().is_some_and(|it| !it.contains(':')) =>
                {
                    let directory = self.reshape(PathApi::Parent, &base, &Value::Unset, span);
                    self.join_paths(&[directory, first], true, Value::Path, span)
                }
                base => base.part(),
            },
            PathApi::Parent | PathApi::Sibling | PathApi::Suffix | PathApi::Name | PathApi::ExpandHome => {
                self.reshape(api, &first, &call.arg(1, ""), span)
            }
        }
    }

    fn home(&self) -> Value {
        self.cx.variable("HOME").map_or(ANY, |home| Value::from_shell(&home))
    }

    fn temp_root(&self) -> Value {
        match self.cx.variable("TMPDIR") {
            Some(directory) => Value::from_shell(&directory),
            None => self.cx.workspace.temp.first().and_then(|directory| directory.to_str()).map_or(ANY, Value::literal),
        }
    }

    /// Joins `parts` with slashes. An absolute part starts afresh if `restarts`.
    pub(super) fn join_paths(
        &mut self,
        parts: &[Value],
        restarts: bool,
        make: fn(Rc<str>) -> Value,
        span: Span,
    ) -> Value {
        let mut path = make("".into());
        for part in parts {
            self.show(part, span);
            path = self.combine(&path, part, span, |path, part| {
                let is_first = path.text() == Some("");
                let part = if !is_first && *part == Value::Data(Origin::Fixture) {
                    entry().spelling()
                } else {
                    part.spelling()
                };
                if is_first || restarts && part.starts_with('/') {
                    return make(part);
                }
                let directory = format!("{}/", path.spelling().trim_end_matches('/'));
                spliced(&directory, part.trim_start_matches('/')).map_or(ANY, make)
            });
        }
        if path.text() == Some("") { make(".".into()) } else { path }
    }

    pub(super) fn reshape(&mut self, api: PathApi, path: &Value, argument: &Value, span: Span) -> Value {
        let (home, is_python) = (self.home().spelling(), self.language == Language::Python);
        self.combine(path, argument, span, |path, argument| {
            // Python's functions on texts cut at the last slash, and tidy nothing.
            let (whole, is_literal) = (path.spelling(), is_python && matches!(path, Value::Text(_)));
            let text = if whole.len() > 1 && !is_literal { whole.trim_end_matches('/') } else { &whole };
            let (directory, name) = text
                .rsplit_once('/')
                .map_or((".", text), |(head, name)| (if head.is_empty() { "/" } else { head }, name));
            // A hole may span several components, and `..` is not undone by dropping it.
            let is_vague = name.contains([ENTRY, ANYTHING]) || name == "..";
            let reshaped = match api {
                PathApi::Name if is_vague || *argument != Value::Unset => return entry(),
                PathApi::Name => return Value::Text(name.into()),
                PathApi::ExpandHome => match text.strip_prefix('~') {
                    Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("{home}{rest}"),
                    Some(_) => ANYTHING.to_string(),
                    None => text.to_owned(),
                },
                PathApi::Parent if is_vague => format!("{text}/.."),
                PathApi::Parent if is_literal && !text.contains('/') => String::new(),
                PathApi::Parent => directory.to_owned(),
                PathApi::Sibling if is_vague => text.to_owned(),
                PathApi::Sibling => format!("{directory}/{}", argument.spelling()),
                _ => {
                    let stem = name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty());
                    format!("{directory}/{}{}", stem.unwrap_or(name), argument.spelling())
                }
            };
            if matches!(path, Value::Text(_)) { Value::Text(reshaped.into()) } else { Value::Path(reshaped.into()) }
        })
    }

    /// The nearest of a path's parents, in order.
    pub(super) fn ancestors(&mut self, path: &Value, span: Span) -> Value {
        let parent = |path: &Value| Some(self.reshape(PathApi::Parent, path, &Value::Unset, span));
        let parents = iter::successors(Some(path.clone()), parent).skip(1).take(MAX_PARENTS).collect();
        self.list(parents, ANY, span)
    }

    /// `follow` says whether a link at the end of the path is followed.
    pub(super) fn target(&self, path: &Value, follow: bool) -> Target {
        let spelling = if let Value::Number(_) | Value::Bool(_) = path { ANY.spelling() } else { path.spelling() };
        let text = match spelling.strip_prefix(FIXTURE) {
            Some(_) => FIXTURE.to_owned(),
            None => spelling.replace(FIXTURE, &ENTRY.to_string()),
        };
        let target = match text.find(HOLES) {
            None => self.cx.place(&text, follow).map(Target::Path),
            Some(hole) => {
                let (fixed, vague) = text.split_at(hole);
                let directory = fixed.rfind('/').map(|slash| &fixed[..=slash]);
                // A review takes what follows a known directory to stay inside it.
                let stays =
                    !vague.contains(ANYTHING) || self.stance.is_lenient() && directory.is_some_and(|it| it != "/");
                let place = self.cx.place(directory.unwrap_or("."), true);
                place.filter(|_| stays && !vague.contains("..")).map(Target::Within)
            }
        };
        target.unwrap_or_else(|| match text.trim_matches(HOLES) {
            "" => Target::Unresolved("a path that the code works out".to_owned()),
            _ => Target::Unresolved(format!("the path `{}`", shown(&text))),
        })
    }

    /// The real path of a file that is known exactly.
    pub(super) fn real_path(&self, path: &Value) -> Option<PathBuf> {
        Some(self.cx.place(path.known()?, true)?.real)
    }

    /// Whether a test has just found nothing at `path`.
    pub(super) fn is_absent(&self, path: &Value) -> bool {
        let is_exact = |text: &&str| !text.contains([ENTRY, ANYTHING]) && text.matches(TOKEN).count() < 2;
        path.text().filter(is_exact).is_some_and(|text| self.absent.iter().any(|absent| **absent == *text))
    }
}
