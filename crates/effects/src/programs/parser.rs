//! Sorts a command's words by what its entries say of them.

use std::borrow::Cow;

use automode_core::Span;
use memchr::memmem::Finder;

use super::args::{Args, Flag, head, tail};
use super::notation::{FlagSpec, Takes};
use super::routing::Router;
use super::table::Entry;
use crate::command::{Command, Value, Word};
use crate::context::Context;

const DEFAULT_HELP: &str = "--help";
const DEFAULT_PROGRAM_HELP: &str = "--help --version";

pub(super) struct Parsed<'a> {
    pub(super) args: Args<'a>,
    /// The entries from the program's own to the subcommand's.
    pub(super) chain: Vec<Entry<'a>>,
    /// The words that were left for a delegate.
    pub(super) rest: &'a [Word],
}

struct Parser<'a> {
    parsed: Parsed<'a>,
    router: Router<'a>,
    is_verbatim: bool,
}

/// A listed flag, and the depth of the entry that keeps it to itself.
type Listed<'a> = (FlagSpec<'a>, Option<usize>);

/// Parses a command, reporting what its entries do not list. `None` if it only asks for help.
pub(super) fn parse<'a>(
    cx: &mut Context<'_>,
    command: Command<'a>,
    router: Router<'a>,
    entry: Entry<'a>,
) -> Option<Parsed<'a>> {
    let parsed = Parsed { args: Args::new(command), chain: vec![entry], rest: command.args };
    let mut parser = Parser { parsed, router, is_verbatim: false };
    while !parser.parsed.rest.is_empty() && !cx.is_exhausted(command.span) {
        if parser.asks_for_help() {
            return None;
        }
        if !parser.step(cx) {
            break;
        }
    }
    let Parsed { args, chain, .. } = &mut parser.parsed;
    args.outer = args.flags.extract_if(.., |flag| flag.owner.is_some_and(|depth| depth != chain.len())).collect();
    Some(parser.parsed)
}

impl<'a> Parser<'a> {
    fn entry(&self) -> Option<&Entry<'a>> {
        self.parsed.chain.last()
    }

    fn allows_any_flag(&self) -> bool {
        self.entry().is_some_and(|entry| entry.any_flag)
    }

    fn asks_for_help(&self) -> bool {
        let Parsed { args, chain, rest } = &self.parsed;
        let [word] = rest else { return false };
        let routed = args.subcommand.len() + args.operands.len();
        let default = if routed == 0 { DEFAULT_PROGRAM_HELP } else { DEFAULT_HELP };
        // What a program's own entry lists, such as `-v`, often means something else after a subcommand.
        let listed = match chain.last().and_then(|entry| entry.help).filter(|_| args.operands.is_empty()) {
            Some(help) => help,
            None if chain.iter().any(|entry| entry.help == Some("")) => "",
            None => default,
        };
        self.router.is_exact()
            && routed + 1 == args.command.args.len()
            && word.known().is_some_and(|text| listed.split_whitespace().any(|help| help == text))
    }

    /// Takes one flag or operand. Returns false if the remaining words are a delegate's.
    fn step(&mut self, cx: &mut Context<'_>) -> bool {
        let unread = self.parsed.rest;
        let is_delegated = self.entry().is_some_and(|entry| entry.delegate.is_some());
        let Some(word) = self.next_word() else { return false };
        let text = head(word);
        let takes_flags = !self.is_verbatim && self.parsed.args.dashes.is_none();
        let is_flag = text.len() > 1 && (text.starts_with('-') || text.starts_with('+') && self.is_listed_plus(text));
        if is_delegated {
            let entry = word.known().filter(|_| !is_flag).and_then(|text| self.router.advance(text));
            let Some(entry) = entry else {
                self.parsed.rest = unread;
                return false;
            };
            self.parsed.args.subcommand.push(text.to_owned());
            self.parsed.chain.push(entry);
        } else if takes_flags && word.known() == Some("--") {
            self.parsed.args.dashes = Some(self.parsed.args.operands.len());
            self.router.close();
        } else if takes_flags && is_flag {
            self.flag(cx, word);
        } else {
            self.operand(cx, word, takes_flags);
        }
        true
    }

    fn next_word(&mut self) -> Option<&'a Word> {
        self.parsed.rest.split_off_first()
    }

    fn operand(&mut self, cx: &mut Context<'_>, word: &Word, takes_flags: bool) {
        let may_be_subcommand = self.router.is_open() && word.known().is_none();
        if may_be_subcommand || takes_flags && word.may_hide_option() && !self.allows_any_flag() {
            self.report(cx, "the argument", &word.shown(), word.span);
        }
        let args = &mut self.parsed.args;
        args.operands.push(word.clone());
        match word.known() {
            Some(text) => {
                if let Some(entry) = self.router.advance(text) {
                    args.subcommand.extend(args.operands.drain(..).map(|word| word.shown()));
                    self.parsed.chain.push(entry);
                    return;
                }
            }
            None => self.router.close(),
        }
        if !self.router.is_open() && !self.is_verbatim {
            let roles = self.entry().and_then(|entry| entry.base.operands).unwrap_or_default();
            let first = roles.split(' ').position(|role| matches!(role, "command" | "args"));
            self.is_verbatim = first.is_some_and(|first| self.parsed.args.operands.len() > first);
        }
    }

    fn flag(&mut self, cx: &mut Context<'_>, word: &'a Word) {
        let text = head(word);
        if word.value.splits() && !self.allows_any_flag() {
            return self.report(cx, "the argument", &word.shown(), word.span);
        }
        let is_whole = !matches!(word.value, Value::Opaque { .. });
        let (name, attached) = match text.split_once('=') {
            // In `cut -d=`, the sign is the value.
            Some((name, "")) if name.len() == 2 && is_whole => (name, Some(tail(word, 2))),
            Some((name, _)) => (name, Some(tail(word, name.len() + 1))),
            None => (text, None),
        };
        let single_dash = self.parsed.chain.iter().any(|entry| entry.single_dash);
        let is_number = is_whole && text.bytes().skip(1).all(|byte| byte.is_ascii_digit() || byte == 0);
        let stem = if single_dash { name.strip_prefix('-').filter(|rest| rest.starts_with('-')) } else { None };
        let stem = stem.unwrap_or(name);
        let same = |own: &str| own == stem || single_dash && own.strip_prefix('-') == Some(stem);
        if let Some(listed) = self.find(stem, same).filter(|_| is_whole || attached.is_some()) {
            self.take(cx, listed, word, attached);
        } else if let Some(listed) = is_number.then(|| self.find_exact("-NUM")).flatten() {
            self.push(listed, "", Some(tail(word, 1)), word.span);
        } else if let Some((listed, length)) = self.find_prefix(text) {
            self.push(listed, listed.0.roles, Some(tail(word, length)), word.span);
        } else if !single_dash && !text.starts_with("--") {
            self.cluster(cx, word);
        } else if !self.allows_any_flag() {
            self.report(cx, "the option", if is_whole { name } else { text }, word.span);
        } else if let Some(listed) = self.find(name, |own| name.starts_with("--") && own.starts_with(name)) {
            // Many programs take any unambiguous start of a long flag for the flag. But it may be a switch of its own,
            // as `--binary` is beside `--binary-files`, so a word that it takes is also read as if it had not.
            let rest = self.parsed.rest;
            self.take(cx, listed, word, attached);
            self.parsed.rest = rest;
        } else if let Some(listed) = self.find("--", |own| own.len() > 2 && letters(own).eq(letters(name))) {
            // Others take `--output-file` and `--outputFile` for the same flag.
            self.take(cx, listed, word, attached);
        } else {
            self.push_unlisted(name.into(), attached, word.span);
        }
    }

    fn cluster(&mut self, cx: &mut Context<'_>, word: &'a Word) {
        let text = head(word);
        let is_whole = !matches!(word.value, Value::Opaque { .. });
        for (at, letter) in text.char_indices().skip(1) {
            let name = format!("-{letter}");
            let end = at + letter.len_utf8();
            match self.find_exact(&name).or_else(|| letter.is_ascii_digit().then(|| self.find_exact("-NUM"))?) {
                Some(listed) if listed.0.takes == Takes::Nothing => self.push(listed, "", None, word.span),
                Some(listed) => {
                    let skipped =
                        usize::from(text.get(end..).is_some_and(|rest| rest.len() > 1 && rest.starts_with('=')));
                    let attached = (end < text.len() || !is_whole).then(|| tail(word, end + skipped));
                    return self.take(cx, listed, word, attached);
                }
                None if self.allows_any_flag() => self.push_unlisted(name.into(), None, word.span),
                None => self.report(cx, "the option", if at == 1 { text } else { &name }, word.span),
            }
            if cx.is_exhausted(word.span) {
                return;
            }
        }
        if !is_whole && !self.allows_any_flag() {
            self.report(cx, "the argument", &word.shown(), word.span);
        }
    }

    /// Records a listed flag, with as many of the following words as are its values.
    fn take(&mut self, cx: &mut Context<'_>, listed: Listed<'a>, word: &Word, mut attached: Option<Word>) {
        let spec = listed.0;
        match spec.takes {
            Takes::Nothing => match attached.as_ref().map(Word::known) {
                None | Some(Some("true")) => self.push(listed, "", None, word.span),
                Some(Some("false")) => self.parsed.args.flags.retain(|flag| flag.names != spec.names),
                Some(_) if self.allows_any_flag() => self.push(listed, "", attached, word.span),
                Some(_) => self.report(cx, "the option", &word.shown(), word.span),
            },
            Takes::Optional => self.push(listed, spec.roles, attached, word.span),
            Takes::Fixed => {
                for roles in spec.roles.split(',') {
                    let value = attached.take().or_else(|| self.next_value(cx));
                    self.push(listed, roles, value, word.span);
                }
            }
            Takes::Many if attached.is_some() => self.push(listed, spec.roles, attached, word.span),
            Takes::Many => {
                self.push(listed, "", None, word.span);
                while self.parsed.rest.first().is_some_and(|next| !head(next).starts_with('-')) {
                    let value = self.next_value(cx);
                    self.push(listed, spec.roles, value, word.span);
                }
            }
        }
    }

    fn next_value(&mut self, cx: &mut Context<'_>) -> Option<Word> {
        let word = self.next_word()?;
        // Words after the first would be options or operands, which nothing else would look at.
        if word.value.may_be_many() && self.allows_any_flag() {
            self.parsed.args.operands.push(word.clone());
        } else if word.value.may_be_many() {
            self.report(cx, "the argument", &word.shown(), word.span);
        }
        Some(word.clone())
    }

    fn push(&mut self, (spec, owner): Listed<'a>, roles: &'a str, value: Option<Word>, span: Span) {
        let span = value.as_ref().map_or(span, |value| span.to(value.span));
        self.parsed.args.flags.push(Flag { names: spec.names.into(), value, span, roles, is_listed: true, owner });
    }

    fn push_unlisted(&mut self, names: Cow<'a, str>, value: Option<Word>, span: Span) {
        self.parsed.args.flags.push(Flag { names, value, span, roles: "", is_listed: false, owner: None });
    }

    /// The first listed flag with a spelling that holds `part` and that `accepts`. The subcommand's own flags come
    /// before inherited ones.
    fn find(&self, part: &str, mut accepts: impl FnMut(&'a str) -> bool) -> Option<Listed<'a>> {
        let chain = &self.parsed.chain;
        let entry = chain.last()?;
        let inherited = chain.iter().rev().map(|entry| (entry.global, None));
        let own = |list: &'a str| (list, Some(chain.len()));
        let finder = Finder::new(part);
        [own(entry.flags)].into_iter().chain(inherited).chain([own(entry.implied)]).find_map(|(list, owner)| {
            let mut specs = finder.find_iter(list.as_bytes()).filter_map(|at| {
                let start = list.get(..at)?.rfind(' ').map_or(0, |space| space + 1);
                list.get(start..)?.split_ascii_whitespace().next().map(FlagSpec::parse)
            });
            Some((specs.find(|spec| spec.names.split('|').any(&mut accepts))?, owner))
        })
    }

    fn find_exact(&self, name: &str) -> Option<Listed<'a>> {
        self.find(name, |own| own == name)
    }

    /// A listed flag such as `-D*` that `text` starts with, and the length of that start.
    fn find_prefix(&self, text: &str) -> Option<(Listed<'a>, usize)> {
        let mut length = 0;
        let listed = self.find("*", |own| {
            length = own.len().saturating_sub(1);
            own.strip_suffix('*').is_some_and(|prefix| text.starts_with(prefix))
        })?;
        Some((listed, length))
    }

    fn is_listed_plus(&self, text: &str) -> bool {
        self.find_exact(text).is_some() || self.find_prefix(text).is_some()
    }

    fn report(&self, cx: &mut Context<'_>, kind: &str, text: &str, span: Span) {
        let text = automode_core::abridge(text, 80).replace('\0', "…");
        cx.unknown(format!("{kind} `{text}` of `{}`", self.parsed.args.title()), span);
    }
}

/// A flag's name, whatever its case and its dashes.
fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|byte| *byte != b'-').map(|byte| byte.to_ascii_lowercase())
}
