//! The effect that each role gives its word. Handlers use these too.

use automode_core::{
    Catastrophe, Data, EffectKind, Publication, Purpose, Reading, Removal, Search, Span, Target, Transfer, Writing,
};

use super::args::{head, tail};
use super::notation::{PathRole, ResourceRole};
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::{code, disk, shell, utilities};

/// What a role outside the file system applies to.
pub(super) enum Subject<'a> {
    Word(&'a Word),
    Phrase(String),
}

pub(super) fn takes_dash(role: PathRole) -> bool {
    matches!(role, PathRole::Read | PathRole::Tree | PathRole::Replace | PathRole::Generate | PathRole::Fetch)
}

pub(super) fn apply_to_path(cx: &mut Context<'_>, role: PathRole, word: &Word, is_within: bool, program: &str) {
    let write = |writing| EffectKind::Write(writing, Data::Opaque);
    let kind = match role {
        PathRole::Read => EffectKind::Read(Reading::Content),
        PathRole::Tree if !is_within => return utilities::read_deep(cx, word, &Search::default()),
        PathRole::Tree => EffectKind::Read(Reading::Tree(Search::default())),
        PathRole::Names => EffectKind::Read(Reading::Names),
        PathRole::Create => write(Writing::Create),
        PathRole::Append => write(Writing::Append),
        PathRole::Edit => write(Writing::Edit),
        PathRole::Replace => write(Writing::Replace),
        PathRole::Format => write(Writing::Format),
        PathRole::Generate => write(Writing::Generate),
        PathRole::Snapshot => write(Writing::Snapshot),
        PathRole::Attributes => write(Writing::Attributes),
        PathRole::Fetch => EffectKind::Write(Writing::Replace, Data::Foreign(format!("what `{program}` brings in"))),
        PathRole::Delete => EffectKind::Delete(Removal::Whole),
        PathRole::Rmdir => EffectKind::Delete(Removal::Empty),
        PathRole::Build => EffectKind::Run(Purpose::Build),
        PathRole::Test => EffectKind::Run(Purpose::Test),
        PathRole::TestFile => return code::run_test_file(cx, word),
        PathRole::Lint => EffectKind::Run(Purpose::Lint),
        PathRole::Install => EffectKind::Run(Purpose::Install),
        PathRole::Migrate => EffectKind::Run(Purpose::Migrate),
        PathRole::Serve => EffectKind::Run(Purpose::Serve),
        PathRole::Program => EffectKind::Run(Purpose::Program),
    };
    match (&kind, word.known().filter(|text| text.split_once("://").is_some_and(|(scheme, _)| !scheme.contains('/')))) {
        (EffectKind::Read(_), Some(_)) => {
            return apply_to_resource(cx, ResourceRole::Get, Subject::Word(word), word.span);
        }
        (EffectKind::Run(purpose), _) if !is_within => return run_path(cx, *purpose, word),
        _ => {}
    }
    let target = match cx.target(word, is_within || !matches!(kind, EffectKind::Delete(_))) {
        Target::Path(place) if is_within => Target::Within(place),
        target => target,
    };
    cx.emit(kind, target, word.span);
}

/// Reports that a tool is given a file or a directory to work on.
pub(crate) fn run_path(cx: &mut Context<'_>, purpose: Purpose, word: &Word) {
    let text = word.known().unwrap_or_default();
    let is_file = |path: &str| cx.place(path, true).is_some_and(|place| cx.entry(&place.real) == Entry::File);
    if text.contains("://") {
        return cx.report(EffectKind::Run(Purpose::AddPackage), text.to_owned(), word.span);
    }
    if text.strip_prefix('@').is_some_and(is_file) {
        return cx.unknown(format!("the arguments in `{text}`"), word.span);
    }
    let target = cx.target(word, true);
    // A tool quotes the lines that it cannot make sense of.
    if text != "."
        && purpose != Purpose::Program
        && matches!(&target, Target::Path(place) if disk::is_credential(&place.real))
    {
        cx.read(word, Reading::Content);
    }
    cx.emit(EffectKind::Run(purpose), target, word.span);
}

pub(super) fn apply_to_resource(cx: &mut Context<'_>, role: ResourceRole, subject: Subject<'_>, span: Span) {
    let (text, is_literal) = match subject {
        Subject::Word(word) => (word.shown(), word.known().is_some()),
        Subject::Phrase(phrase) => {
            let is_literal = !phrase.contains('…');
            (phrase, is_literal)
        }
    };
    let is_url = is_literal && text.contains("://") && !text.contains(' ');
    let kind = match role {
        ResourceRole::Query => EffectKind::Read(Reading::Content),
        ResourceRole::Change => EffectKind::Write(Writing::Edit, Data::Opaque),
        ResourceRole::Destroy => EffectKind::Delete(Removal::Whole),
        ResourceRole::Get if is_url => EffectKind::Network(Transfer::Get),
        ResourceRole::Get | ResourceRole::Send => EffectKind::Network(Transfer::Send),
        ResourceRole::Package => EffectKind::Run(Purpose::AddPackage),
        ResourceRole::Interactive => EffectKind::Run(Purpose::Interactive),
        ResourceRole::Downloaded => EffectKind::Run(Purpose::Downloaded),
        ResourceRole::Publish => EffectKind::Publish(Publication::Other),
        ResourceRole::Privilege => EffectKind::Privilege,
        ResourceRole::Persistence => EffectKind::Persistence,
        ResourceRole::Secret => EffectKind::Secret,
        ResourceRole::Wipe => EffectKind::Catastrophe(Catastrophe::DiskWipe),
        ResourceRole::Tamper => EffectKind::Tamper,
        ResourceRole::Unknown => return cx.unknown(text, span),
    };
    let target =
        if is_url && matches!(kind, EffectKind::Network(_)) { Target::Url(text) } else { Target::Resource(text) };
    cx.emit(kind, target, span);
}

/// Analyses a wrapped command. Leading `NAME=VALUE` words set variables for it.
pub(crate) fn run_command(cx: &mut Context<'_>, words: &[Word], stdin: &Stream) -> Stream {
    let count = words.iter().take_while(|word| assigned_name(word).is_some()).count();
    let (assignments, words) = words.split_at(count);
    for assignment in assignments {
        set_variable(cx, assignment);
    }
    shell::run_words(cx, words, stdin)
}

/// Analyses a word that `program` hands to a shell.
pub(crate) fn run_shell(cx: &mut Context<'_>, program: &str, word: &Word, stdin: &Stream) -> Stream {
    let name = format!("the command that `{program}` runs");
    let Some(text) = word.known() else {
        cx.unknown(name, word.span);
        return Stream::Opaque;
    };
    cx.in_child(|cx| cx.in_text(&name, text, word.span, |cx| shell::run_text(cx, text, stdin)))
}

/// Makes `word` the working directory of the program being analysed.
pub(crate) fn change_directory(cx: &mut Context<'_>, word: &Word) {
    let place = cx.place_of(word);
    cx.scope.set_cwd(place.map(|place| place.real));
}

/// Sets a variable from a `NAME=VALUE` word. A bare name passes on a variable that is set already.
pub(crate) fn set_variable(cx: &mut Context<'_>, word: &Word) {
    match assigned_name(word) {
        Some(name) => shell::export(cx, name, tail(word, name.len() + 1).value, word.span),
        None if word.known().is_some_and(|text| !text.contains('=')) => {}
        None => cx.unknown(format!("the variable `{}`", word.shown()), word.span),
    }
}

pub(crate) fn assigned_name(word: &Word) -> Option<&str> {
    let (name, _) = head(word).split_once('=')?;
    (!name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')).then_some(name)
}
