//! Python, JavaScript and SQL, and a table of APIs for other languages.
//!
//! Python and JavaScript are lowered to one form ([`syntax`]), which the [`machine`] follows with the help of the
//! [`library`] tables. Code that is about to run is held to "unknown is not safe". Code that the agent has only
//! written gets a [`review`], which reports what is known to reach far and nothing else.

mod launch;
mod library;
mod machine;
mod parsing;
mod process;
mod review;
mod sql;
mod syntax;

use std::path::Path;

use automode_core::{EffectKind, Purpose, Span, Target};
pub(crate) use launch::interpreter;
use machine::{Program, Stance};
pub use review::configures_tools;
pub(crate) use review::{cleaned, inspect, inspect_code, report_plain_risks, run_test_file};
pub(crate) use sql::run_sql;

use crate::command::Word;
use crate::context::Context;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Language {
    Python,
    JavaScript,
}

/// Analyses a script file that is run with `args`.
pub(crate) fn run_file(cx: &mut Context<'_>, language: Language, file: &Word, args: &[Word]) {
    run_script(cx, language, file, None, args);
}

/// Analyses inline code that `span` leads to.
pub(crate) fn run_inline(cx: &mut Context<'_>, language: Language, text: &str, span: Span) {
    run_code(cx, language, text, &[], span);
}

/// `root` is where Python looks for imports first, if not beside the file.
fn run_script(cx: &mut Context<'_>, language: Language, file: &Word, root: Option<&Path>, args: &[Word]) {
    let Target::Path(place) = cx.target(file, true) else {
        return cx.unknown(format!("the script `{}`", file.shown()), file.span);
    };
    if let Some(source) = cx.overlay.downloaded(&place.real).map(str::to_owned) {
        return cx.emit(EffectKind::Run(Purpose::Downloaded), Target::Url(source), file.span);
    }
    let name = cx.workspace.show(&place.given);
    match cx.read_file(&place.real) {
        Ok(text) => {
            cx.in_script(&place.given, None, &text, file.span, |cx| match syntax::parse(language, &name, &text) {
                Ok(tree) => {
                    let program = Program { language, text: &text, tree: &tree, path: Some(&place.real), root, args };
                    machine::run(cx, &program, Stance::Running);
                }
                Err(problem) => problem.report(cx, &name),
            })
        }
        Err(problem) => cx.unknown(format!("the script {name}, which {problem}"), file.span),
    }
}

fn run_code(cx: &mut Context<'_>, language: Language, text: &str, args: &[Word], span: Span) {
    let name = if language == Language::Python { "the Python code" } else { "the JavaScript code" };
    cx.in_text(name, text, span, |cx| {
        let parsed = match syntax::parse(language, "", text) {
            Err(problem) if language == Language::JavaScript => syntax::parse(language, ".ts", text).or(Err(problem)),
            parsed => parsed,
        };
        match parsed {
            Ok(tree) => machine::run(
                cx,
                &Program { language, text, tree: &tree, path: None, root: None, args },
                Stance::Running,
            ),
            Err(problem) => problem.report(cx, name),
        }
    });
}
