//! Finds the calls that a family's table lists in the added lines of a file.

use automode_core::{Data, EffectKind, Purpose, Reading, Removal, Span, Target, Transfer, Writing, has_mark};

use super::families::{Family, Use};
use super::hints::Review;
use super::names::{self, FIXTURE};
use super::snippet::{self, Spelt, is_name_char};
use crate::code::sql::{self, Act};
use crate::context::Context;

/// How far around a call its line, its options and the making of its arguments are looked for.
const REACH: usize = 600;

const PRINTERS: &str = "print|Print|puts|log|Log|dbg!|WriteLine|var_dump|Dumper|inspect";
const DELETERS: &str = "::delete|unlink";
const DECODERS: &str = "decode|Decode|atob|inflate|http|HTTP|urlopen|fetch(";
const SENDING_METHODS: &str = "POST|PUT|PATCH|DELETE|MethodPost|MethodPut|MethodPatch|MethodDelete";
const SQL_RUNNERS: &str = "xec|uery|statement(|update(|Update(|Sql|raw(";

pub(super) fn scan(cx: &mut Context<'_>, family: &Family, text: &str, review: &Review) {
    let mut calls = Vec::new();
    for range in review.added() {
        // A spelling may start with the line break before the added text.
        let start = range.start - usize::from(text[..range.start].ends_with('\n'));
        for (usage, spelling) in
            family.uses.iter().flat_map(|(usage, all)| all.split('|').map(move |one| (*usage, one)))
        {
            calls.extend(
                text[start..range.end].match_indices(spelling).map(|(at, _)| (start + at, spelling, Some(usage))),
            );
        }
        if sql::may_destroy(&text[range.clone()]) {
            calls.extend(
                text[range.clone()].match_indices(['"', '\'', '`']).map(|(at, quote)| (range.start + at, quote, None)),
            );
        }
    }
    calls.sort_by_key(|(at, ..)| *at);
    for (at, spelling, usage) in calls {
        let (at, spelling) = if let Some(rest) = spelling.strip_prefix('\n') { (at + 1, rest) } else { (at, spelling) };
        let call = Call { text, at, spelling, review };
        if cx.is_exhausted(call.span()) {
            return;
        }
        match usage {
            _ if !call.is_code(family) => {}
            Some(usage) => call.report(cx, usage),
            None => call.report_sql(cx),
        }
    }
}

pub(super) struct Call<'t> {
    pub(super) text: &'t str,
    pub(super) at: usize,
    pub(super) spelling: &'t str,
    pub(super) review: &'t Review,
}

impl<'t> Call<'t> {
    pub(super) fn span(&self) -> Span {
        (self.at..self.at + self.spelling.len()).into()
    }

    /// The part of the line before the call.
    pub(super) fn before(&self) -> &'t str {
        self.text[self.text.floor_char_boundary(self.at.saturating_sub(REACH))..self.at]
            .rsplit('\n')
            .next()
            .unwrap_or_default()
    }

    /// The call and what follows it.
    pub(super) fn onward(&self) -> &'t str {
        &self.text[self.at..self.text.floor_char_boundary(self.at + REACH)]
    }

    /// Whether its statement runs as soon as the file is loaded, going by indentation.
    pub(super) fn is_at_top_level(&self) -> bool {
        !self.before().starts_with([' ', '\t'])
    }

    fn line_has(&self, marks: &str) -> bool {
        has_mark(self.before(), marks) || self.onward().lines().next().is_some_and(|line| has_mark(line, marks))
    }

    /// Whether the spelling is a whole name that is used, outside comments and strings.
    pub(super) fn is_code(&self, family: &Family) -> bool {
        let (before, after) = (self.before(), &self.onward()[self.spelling.len()..]);
        let is_part = self.spelling.starts_with(is_name_char) && before.ends_with(is_name_char)
            || self.spelling.ends_with(is_name_char) && after.starts_with(is_name_char);
        // `pdo->exec(…)` and `pattern.exec(…)` start nothing.
        let is_method = matches!(self.spelling, "exec(" | "system(" | "spawn(" | "eval(" | "mail(" | "open(" | "load(")
            && before.ends_with(['.', '>']);
        let is_definition = ["fn ", "func ", "def ", "function ", "fun ", "void ", "sub ", "int "]
            .iter()
            .any(|word| before.ends_with(word));
        if is_part || is_method || is_definition || before.trim_start().starts_with("* ") {
            return false;
        }
        let mut rest = before;
        while let Some(c) = rest.chars().next() {
            if rest.starts_with(family.comment) || rest.starts_with("/*") && !rest.contains("*/") {
                return false;
            }
            rest = match snippet::literal(rest) {
                Some((_, after)) => after,
                // A lone single quote may be a lifetime in Rust.
                None if c == '"' || c == '`' || c == '\'' && !self.text.contains("fn ") => return false,
                None => &rest[c.len_utf8()..],
            };
        }
        true
    }

    pub(super) fn arguments(&self) -> Vec<&'t str> {
        // A spelling may go on into its first argument.
        let name = self.spelling.rfind(['(', '`']).or_else(|| self.spelling.find(['"', '\'']));
        let name = name.filter(|_| !self.spelling.ends_with(' ')).unwrap_or(self.spelling.len());
        let rest = self.onward()[name..].trim_start_matches(['!', ' ']);
        rest.strip_prefix('(').map_or_else(|| snippet::arguments(rest, false), |inner| snippet::arguments(inner, true))
    }

    /// What the call acts on: its receiver or its first argument.
    pub(super) fn subject(&self) -> &'t str {
        if self.spelling.starts_with('.') {
            let statement = self.before().rsplit(['=', ';', '{']).next().unwrap_or_default();
            return if statement.trim().is_empty() { "unknown" } else { statement.trim() };
        }
        self.arguments().first().copied().unwrap_or("unknown")
    }

    pub(super) fn spell(&self, expression: &str, separator: &str) -> Spelt {
        snippet::spell(self.text, expression, self.at, separator)
    }

    pub(super) fn path(&self, cx: &Context<'_>, expression: &str) -> Target {
        let Spelt { mut fixed, mut is_open, is_among_settings } = self.spell(expression, "/");
        // An application is meant to write its settings, but its tests are not meant to write the real ones.
        if is_among_settings && !self.review.is_test {
            fixed.clear();
        }
        // A pattern stands for files in the directory before it.
        if let Some(star) = fixed.find('*') {
            fixed.truncate(fixed[..star].rfind('/').unwrap_or_default());
            is_open = true;
        }
        let home = if self.review.fakes_home { FIXTURE.into() } else { cx.workspace.home().to_string_lossy() };
        let path = fixed.strip_prefix('~').map_or_else(|| fixed.clone(), |rest| format!("{home}{rest}"));
        let place = cx.place(&path, false).filter(|_| !(fixed.is_empty() || is_open && fixed == "/"));
        let unresolved = || Target::Unresolved(format!("the path `{expression}`"));
        place.map_or_else(unresolved, if is_open { Target::Within } else { Target::Path })
    }

    fn report(&self, cx: &mut Context<'_>, usage: Use) {
        let (span, replace) = (self.span(), EffectKind::Write(Writing::Replace, Data::Opaque));
        let has_mode =
            |modes: &[&str]| self.arguments().get(1).is_some_and(|mode| modes.iter().any(|it| mode.contains(it)));
        let kind = match usage {
            Use::Spawn | Use::SpawnIn | Use::Builder | Use::Launch => return self.start(cx, usage),
            Use::Get | Use::Send => return self.request(cx, usage),
            Use::Connect => return self.connect(cx),
            Use::SetVariable => return self.set_variable(cx),
            Use::GetVariable => return self.get_variable(cx),
            Use::LoadVariables => return self.load_variables(cx),
            Use::Upload if !self.review.fakes_services && !self.review.uses_scratch => {
                return cx.report(EffectKind::Network(Transfer::Send), "a remote repository", span);
            }
            Use::Sweep if self.line_has(DELETERS) => EffectKind::Delete(Removal::Whole),
            Use::Overwrite => replace,
            Use::Read if has_mode(&["\"w", "'w", "\"a", "'a"]) => replace,
            Use::Write if !has_mode(&["O_RDONLY"]) => replace,
            Use::Read | Use::Write => EffectKind::Read(Reading::Content),
            Use::Remove | Use::RemoveTree => EffectKind::Delete(Removal::Whole),
            Use::DeleteRows if !self.deletes_every_row() => return,
            Use::DropAll | Use::DeleteRows if !self.is_for_tests() => {
                return cx.report(EffectKind::Delete(Removal::Whole), "whole tables or columns of a database", span);
            }
            Use::Environment if self.line_has(PRINTERS) => {
                return cx.report(EffectKind::Secret, "the whole environment", span);
            }
            Use::Eval if self.runs_hidden_code() => {
                return cx.emit(
                    EffectKind::Run(Purpose::Program),
                    Target::Unresolved("code that is decoded or downloaded first".into()),
                    span,
                );
            }
            Use::DropAll | Use::DeleteRows | Use::Environment | Use::Eval | Use::Sweep | Use::Upload => return,
        };
        let subject = if usage == Use::Overwrite { self.arguments().get(1).copied() } else { Some(self.subject()) };
        match self.path(cx, subject.unwrap_or("unknown")) {
            Target::Unresolved(_) if usage != Use::RemoveTree => {}
            target => cx.emit(kind, target, span),
        }
    }

    fn connect(&self, cx: &mut Context<'_>) {
        for argument in self.arguments().iter().take(3).filter(|_| !self.review.fakes_services) {
            // An address may be the first of a pair, or the value of a named argument.
            let quoted = argument.find(['"', '\'']).and_then(|at| snippet::literal(&argument[at..]));
            let address = match quoted {
                // The text in `getProperty("db.url")` only names a setting.
                Some((text, ")")) if !text.contains("://") => continue,
                Some((text, _)) => text.to_owned(),
                None => self.spell(argument, "").fixed,
            };
            if let Some(host) = names::remote_host(&address) {
                return cx.emit(EffectKind::Network(Transfer::Send), Target::Url(host.to_owned()), self.span());
            }
        }
    }

    fn runs_hidden_code(&self) -> bool {
        let code = self.subject();
        let made = snippet::assignment(self.text, code.trim_start_matches('$'), self.at).map_or("", |(value, _)| value);
        has_mark(code, DECODERS) || has_mark(made, DECODERS)
    }

    fn is_for_tests(&self) -> bool {
        // That the call stands in a test says nothing of which database it acts on.
        let statement = self.before().rsplit(['{', ';']).next().and_then(|rest| rest.rsplit("=>").next());
        self.review.has_test_database
            || self.review.is_existing_test
            || self.review.is_rollback(self.span())
            || statement.is_some_and(names::names_test_database)
    }

    fn report_sql(&self, cx: &mut Context<'_>) {
        let Some((text, _)) = snippet::literal(self.onward()).filter(|(text, _)| sql::may_destroy(text)) else {
            return;
        };
        let earlier = self.text[self.text.floor_char_boundary(self.at.saturating_sub(80))..self.at].trim_end();
        let call = earlier.rsplit('\n').next().unwrap_or_default();
        if self.is_for_tests() || !has_mark(call, SQL_RUNNERS) {
            return;
        }
        for (act, _) in sql::acts("", text).unwrap_or_default() {
            if let Act::Change { is_sweeping: true, .. } = act {
                act.report(cx, "", "a database", self.span());
            }
        }
    }

    fn request(&self, cx: &mut Context<'_>, usage: Use) {
        let arguments = self.arguments();
        let sends = usage == Use::Send || arguments.iter().any(|it| has_mark(it, SENDING_METHODS));
        let mut urls = arguments.iter().take(3).map(|argument| self.spell(argument, ""));
        let is_address = |url: &Spelt| {
            url.fixed.contains("://") || url.fixed.starts_with('/') || usage == Use::Send && url.fixed.contains(':')
        };
        let url = urls.find(is_address).unwrap_or_default();
        if let Some((transfer, target)) = self.review.transfer(&url.fixed, !url.is_open, sends) {
            cx.emit(EffectKind::Network(transfer), target, self.span());
        }
    }
}
