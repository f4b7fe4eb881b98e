//! Hands a command that code starts to the shell's analysis.

use std::path::{Path, PathBuf};

use automode_core::{EffectKind, Purpose, Span, Target};

use super::review::{FIXTURE, Review};
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::shell;

/// Shell text whose value is not known.
pub(super) const UNKNOWN_TEXT: &str = "$(cat)";

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Line {
    Words(Vec<Value>),
    /// Text for a shell. Unless it `is_whole`, [`UNKNOWN_TEXT`] stands for some parts.
    Shell {
        text: String,
        is_whole: bool,
    },
    Unknown,
}

/// Where a command starts.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Directory {
    Inherited,
    Known(PathBuf),
    Unknown,
}

pub(super) fn start(
    cx: &mut Context<'_>,
    line: &Line,
    directory: &Directory,
    stdin: &Stream,
    review: Option<&Review>,
    span: Span,
) {
    let first = cx.effects().len();
    let is_scratch = cx.in_child(|cx| {
        match (directory, review) {
            (Directory::Known(path), _) => cx.scope.set_cwd(Some(path.clone())),
            (Directory::Unknown, None) => cx.scope.set_cwd(None),
            (Directory::Unknown, Some(review)) if review.is_test => cx.scope.set_cwd(Some(FIXTURE.into())),
            (Directory::Unknown | Directory::Inherited, _) => {}
        }
        match line {
            Line::Words(values) if values.first().is_some_and(|program| program.known().is_some()) => {
                let words: Vec<_> = values.iter().map(|value| Word { value: value.clone(), span }).collect();
                shell::run_words(cx, &words, stdin);
            }
            Line::Shell { text, is_whole } => {
                if !is_whole && review.is_none() {
                    cx.unknown("a command that the code puts together", span);
                }
                cx.in_text("the command", text, span, |cx| shell::run_script_text(cx, text, &[], stdin));
            }
            Line::Words(_) | Line::Unknown => {
                cx.emit(
                    EffectKind::Run(Purpose::Program),
                    Target::Unresolved("a program that the code picks".to_owned()),
                    span,
                );
            }
        }
        cx.scope.cwd().is_some_and(|cwd: &Path| super::review::is_scratch(cx, cwd))
    });
    // A test that runs something in a directory of its own is exercising the project, as the test itself does.
    if review.is_some() && is_scratch {
        let found = cx.effects().split_off(first);
        let is_vague = |kind: &EffectKind| {
            matches!(kind, EffectKind::Unknown | EffectKind::Run(Purpose::Program) | EffectKind::Git(_))
        };
        cx.effects().extend(found.into_iter().filter(|effect| !is_vague(&effect.kind)));
    }
}
