//! A command's words, sorted into subcommand, flags and operands.

use std::borrow::Cow;

use automode_core::Span;

use crate::command::{Command, Value, Word};

/// What a handler gets. Whatever the entry does not list has been reported as unknown already.
#[derive(Clone, Debug)]
pub(crate) struct Args<'a> {
    /// The command as it was given.
    pub(crate) command: Command<'a>,
    /// The words that chose the entry, as they were typed: `["stash", "pop"]`.
    pub(crate) subcommand: Vec<String>,
    /// The entry's own flags and the global ones, in order. A flag with several values appears once for each.
    pub(crate) flags: Vec<Flag<'a>>,
    /// The flags that belong to a shorter path of subcommands, such as `-C` in `git -C dir commit`.
    pub(crate) outer: Vec<Flag<'a>>,
    pub(crate) operands: Vec<Word>,
    /// How many operands stand before `--`, if there is one.
    pub(crate) dashes: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Flag<'a> {
    /// Every spelling that the entry lists, between bars; or the given one, for a flag that is not listed.
    pub(crate) names: Cow<'a, str>,
    pub(crate) value: Option<Word>,
    pub(crate) span: Span,
    pub(super) roles: &'a str,
    pub(super) is_listed: bool,
    /// The depth of the entry that keeps this flag to itself. `None` for a global flag.
    pub(super) owner: Option<usize>,
}

impl Flag<'_> {
    /// Whether this is one of `names`, which stand between spaces or bars. Any listed spelling will do.
    pub(crate) fn is(&self, names: &str) -> bool {
        names.split([' ', '|']).any(|name| self.names.split('|').any(|own| own == name))
    }
}

impl<'a> Args<'a> {
    pub(super) fn new(command: Command<'a>) -> Self {
        Self { command, subcommand: vec![], flags: vec![], outer: vec![], operands: vec![], dashes: None }
    }

    /// The flags of the subcommand and of those around it.
    pub(crate) fn all_flags(&self) -> impl Iterator<Item = &Flag<'a>> + Clone {
        self.outer.iter().chain(&self.flags)
    }

    /// Whether one of these flags is given: `args.has("-f --hard")`.
    pub(crate) fn has(&self, names: &str) -> bool {
        self.flags.iter().any(|flag| flag.is(names))
    }

    /// The values of these flags, in order.
    pub(crate) fn values(&self, names: &str) -> impl Iterator<Item = &Word> {
        self.flags.iter().filter(move |flag| flag.is(names)).filter_map(|flag| flag.value.as_ref())
    }

    /// The last value of these flags.
    pub(crate) fn value(&self, names: &str) -> Option<&Word> {
        self.flags.iter().rev().filter(|flag| flag.is(names)).find_map(|flag| flag.value.as_ref())
    }

    /// The operands before `--`, and those after it.
    pub(crate) fn split_at_dashes(&self) -> (&[Word], &[Word]) {
        self.dashes.and_then(|count| self.operands.split_at_checked(count)).unwrap_or((&self.operands, &[]))
    }

    /// The program and its subcommand, for a message: `git stash pop`.
    pub(crate) fn title(&self) -> String {
        self.subcommand.iter().fold(self.command.name.to_owned(), |title, word| title + " " + word)
    }
}

/// The start of a word, as far as it is known. In a shaped word, `\0` stands for the parts that are not.
pub(crate) fn head(word: &Word) -> &str {
    match &word.value {
        Value::Known(text) | Value::Shaped(text) | Value::Opaque { prefix: text, .. } => text,
        Value::PathsIn(_) => "",
    }
}

/// A word without the first `length` bytes of its [`head`].
pub(crate) fn tail(word: &Word, length: usize) -> Word {
    let rest = head(word).get(length..).unwrap_or_default().to_owned();
    let value = match &word.value {
        Value::Known(_) => Value::Known(rest),
        Value::Shaped(_) => Value::Shaped(rest),
        Value::Opaque { splits, .. } => Value::Opaque { prefix: rest, splits: *splits },
        Value::PathsIn(_) => word.value.clone(),
    };
    Word { value, span: word.span }
}

/// The rest of a word that starts with `prefix`: the `x` of `of=x`.
pub(crate) fn strip_prefix(word: &Word, prefix: &str) -> Option<Word> {
    head(word).starts_with(prefix).then(|| tail(word, prefix.len()))
}
