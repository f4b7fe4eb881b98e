//! Reviews code that a test or a build may run later.
//!
//! Ordinary loops of editing and testing must raise no prompt, so this reports only what is known to reach beyond
//! routine. What is not understood is passed over.

mod clients;
mod commands;
mod families;
mod hints;
mod names;
mod notebook;
mod rows;
mod settings;
mod snippet;
mod table;
mod variables;

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use automode_core::{Effect, EffectKind, Excerpt, Git, Purpose, Reading, Site, Span, Target, Transfer, Writing};
pub(super) use hints::Review;
pub(super) use names::{FIXTURE, is_remote_database, is_scratch, names_scratch, names_test_database};
pub(crate) use settings::cleaned;
pub use settings::configures_tools;

use self::families::{Family, Reader};
use super::machine::{self, Program, Stance};
use super::sql::{self, Act};
use super::{Language, syntax};
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::{powershell, shell};

/// Reports what the `added` parts of `text`, the content of the file at `path`, would do if they ran or a tool read
/// them.
pub(crate) fn inspect(cx: &mut Context<'_>, path: &Path, text: &str, added: &[Range<usize>]) {
    let path = cx.workspace.project().join(path);
    inspect_code(cx, &path, text, added);
    let (effects, name) = (settings::review(cx, &path, text, added), cx.workspace.show(&path));
    cx.effects().extend(located(effects, &name, text));
}

/// Like [`inspect`], without the settings in the file.
pub(crate) fn inspect_code(cx: &mut Context<'_>, path: &Path, text: &str, added: &[Range<usize>]) {
    let effects = review(cx, path, text, added, false);
    cx.effects().extend(effects);
}

/// Analyses a test file that the call names to a test runner, reporting only what clearly reaches beyond a test.
pub(crate) fn run_test_file(cx: &mut Context<'_>, file: &Word) {
    // Runners take a test's name or line after the path.
    let Some(place) = file.known().and_then(|name| cx.place(name.split(':').next()?, true)) else { return };
    review_test(cx, &place.real, file.span);
    if place.real.extension().is_some_and(|extension| extension == "py") {
        review_test(cx, &place.real.with_file_name("conftest.py"), file.span);
    }
}

fn review_test(cx: &mut Context<'_>, path: &Path, span: Span) {
    let Ok(text) = cx.read_file(path) else { return };
    let whole = 0..text.len();
    let effects = review(cx, path, &text, &[whole], true);
    report_plain_risks(cx, path, &text, effects, span);
}

/// Reports those `effects` of a file that are plainly more than a test or a build needs. Their spans refer to `text`.
pub(crate) fn report_plain_risks(cx: &mut Context<'_>, path: &Path, text: &str, mut effects: Vec<Effect>, span: Span) {
    effects.retain(|effect| is_plain_risk(effect, cx.workspace.project()));
    if !effects.is_empty() {
        cx.in_text(&cx.workspace.show(path), text, span, |cx| {
            effects.into_iter().for_each(|it| cx.perhaps(|cx| cx.emit(it.kind, it.target, it.site.span)));
        });
    }
}

fn is_plain_risk(effect: &Effect, project: &Path) -> bool {
    match (&effect.kind, &effect.target) {
        (_, Target::Limit(_)) => true,
        (EffectKind::Unknown | EffectKind::Secret, _) | (_, Target::Unresolved(_)) => false,
        (EffectKind::Run(purpose), _) => *purpose == Purpose::Downloaded,
        (EffectKind::Network(transfer), _) => *transfer == Transfer::Send,
        (EffectKind::Git(Git::Push(_) | Git::Discard | Git::Clean { .. } | Git::Rewind(_)), _) => true,
        (EffectKind::Delete(_), Target::Path(_)) => true,
        (_, Target::Path(place) | Target::Within(place)) => !place.real.starts_with(project),
        _ => true,
    }
}

/// The effects that reach beyond routine. Their spans refer to `text`.
fn review(outer: &Context<'_>, path: &Path, text: &str, added: &[Range<usize>], is_existing_test: bool) -> Vec<Effect> {
    let Some(family) = Family::of(path, text) else { return Vec::new() };
    let cells = (family.reader == Reader::Notebook).then(|| notebook::code(text)).flatten();
    let code = cells.as_deref().unwrap_or(text);
    let added: Vec<_> = added.iter().map(|range| Span::from(range.clone()).within(code)).collect();
    let name = outer.workspace.show(path);
    let mut shared = family.shared_tables(hints::is_migration(&name));
    shared.retain(|table| table.may_matter(code, &added));
    let (matters, may_have_client) = (family.may_matter(code, &added), !is_existing_test && family.is_code());
    if shared.is_empty() && !may_have_client && !matters {
        return Vec::new();
    }
    let review = Review::new(outer.workspace, path, code, added, is_existing_test);
    let directory = if review.changes_directory { Path::new(FIXTURE) } else { outer.workspace.project() };
    let mut cx = Context::new(outer.workspace, outer.programs, directory.to_owned());
    if review.fakes_home {
        cx.scope.set("HOME", Value::Known(FIXTURE.to_owned()));
    }
    if matters {
        read(&mut cx, family, path, code, &review);
    }
    shared.iter().for_each(|family| table::scan(&mut cx, family, code, &review));
    if may_have_client {
        clients::scan(&mut cx, family, code, &review);
    }
    cx.effects().retain(|effect| reaches_far(outer, effect));
    located(cx.finish().effects, &name, text)
}

fn read(cx: &mut Context<'_>, family: &Family, path: &Path, text: &str, review: &Review) {
    match family.reader {
        Reader::Python | Reader::Notebook => follow(cx, Language::Python, family, path, text, review),
        Reader::JavaScript => follow(cx, Language::JavaScript, family, path, text, review),
        Reader::Shell => drop(shell::run_script_text(cx, text, &[], &Stream::Opaque)),
        Reader::PowerShell => powershell::run_text(cx, text),
        Reader::Sql if review.is_test => {}
        Reader::Sql => scan_sql(cx, text, review),
        Reader::Table => table::scan(cx, family, text, review),
    }
    // A script is analysed as if it were run, which reports its old lines and all that is not understood too.
    if matches!(family.reader, Reader::Shell | Reader::PowerShell) {
        let is_vague = |it: &Effect| matches!((&it.kind, &it.target), (EffectKind::Unknown, Target::Unresolved(_)));
        cx.effects().retain(|effect| !is_vague(effect) && review.is_added(effect.site.span));
    }
}

/// Each of `effects` once, with its line of `text`, which the project calls `name`.
fn located(effects: Vec<Effect>, name: &str, text: &str) -> Vec<Effect> {
    let mut seen = HashSet::new();
    let new = effects
        .into_iter()
        .filter(|effect| seen.insert((effect.kind.clone(), effect.target.clone(), effect.site.span)));
    let site = |span| Site { span, excerpt: Some(Excerpt::new(name, text, span)) };
    new.map(|effect| Effect { site: site(effect.site.span), ..effect }).collect()
}

fn follow(cx: &mut Context<'_>, language: Language, family: &Family, path: &Path, text: &str, review: &Review) {
    if let Ok(tree) = syntax::parse(language, &path.to_string_lossy(), text) {
        let program = Program { language, text, tree: &tree, path: Some(path), root: None, args: &[] };
        machine::run(cx, &program, Stance::Reviewing(review));
        // Code that is too involved to follow, or that imports by a call, is read like a language without a parser.
        let is_cut_short = cx.effects().pop_if(|last| matches!(last.target, Target::Limit(_))).is_some();
        if !is_cut_short && !text.contains("__import__(") {
            return;
        }
    }
    table::scan(cx, family, text, review);
}

fn scan_sql(cx: &mut Context<'_>, text: &str, review: &Review) {
    for (act, span) in sql::acts("postgres", text).or_else(|_| sql::acts("mysql", text)).unwrap_or_default() {
        let is_drastic = matches!(act, Act::Change { is_sweeping: true, .. } | Act::Shell(_));
        if is_drastic && review.is_added(span) && !review.is_rollback(span) {
            act.report(cx, "postgres", "the database", span);
        }
    }
}

fn reaches_far(cx: &Context<'_>, effect: &Effect) -> bool {
    let (project, home) = (cx.workspace.project(), cx.workspace.home());
    let path = effect.target.place().map(|place| place.real.as_path());
    match (&effect.kind, path) {
        (_, Some(path)) if is_scratch(cx, path) => false,
        (EffectKind::Read(Reading::Content | Reading::Tree(_)), Some(path)) if !path.starts_with(project) => {
            // Credentials are in hidden files of the home directory, and in the system's configuration.
            path.strip_prefix(home).is_ok_and(|rest| rest.to_string_lossy().starts_with('.'))
                || path.starts_with("/etc")
        }
        (EffectKind::Write(Writing::Create, _), Some(path)) => !path.starts_with(project),
        // A program that names its own output files writes no literal path.
        (EffectKind::Write(..), Some(path)) if matches!(effect.target, Target::Within(_)) => !path.starts_with(project),
        (EffectKind::Write(..), None) => !matches!(effect.target, Target::Unresolved(_)),
        (EffectKind::Read(_) | EffectKind::Run(Purpose::Script), _) => false,
        _ => true,
    }
}
