//! The options with which a shell is started.

use super::scope::Switch;
use super::{Scope, builtins};
use crate::command::{Command, Word};
use crate::context::Context;

#[derive(Default)]
pub(super) struct Startup {
    /// The options that say where the commands come from.
    letters: String,
    switches: Vec<(Switch, bool)>,
    turns_off: bool,
}

impl Startup {
    /// The options, and the words after them. `None` if the shell only prints its help.
    pub(super) fn parse<'a>(cx: &mut Context<'_>, command: Command<'a>) -> Option<(Self, &'a [Word])> {
        let (mut startup, mut args) = (Self::default(), command.args);
        while let Some((word, rest)) = args.split_first()
            && let Some(option) = word.known().filter(|text| text.starts_with(['-', '+']))
        {
            args = rest;
            match option {
                "--" | "-" => break,
                "--version" | "--help" => return None,
                "--login" | "--noprofile" | "--norc" | "--posix" | "--no-rcs" | "--verbose" => {}
                _ if option.starts_with("--") => {
                    cx.unknown(format!("the option `{option}` of `{}`", command.name), word.span);
                    if option.ends_with("file") {
                        args.split_off_first();
                    }
                }
                _ => {
                    let is_on = option.starts_with('-');
                    for letter in option.chars().skip(1) {
                        let name = match letter {
                            'c' | 's' | 'n' | 'i' | 'l' if is_on => {
                                startup.letters.push(letter);
                                continue;
                            }
                            'o' | 'O' => args.split_off_first().map(Word::shown).unwrap_or_default(),
                            _ => letter.to_string(),
                        };
                        startup.turns_off |= !is_on;
                        startup.switches.extend(builtins::switch(cx, &name, word.span).map(|switch| (switch, is_on)));
                    }
                }
            }
        }
        Some((startup, args))
    }

    pub(super) fn has(&self, letter: char) -> bool {
        self.letters.contains(letter)
    }

    /// Whether the syntax is checked and nothing is run.
    pub(super) fn only_parses(&self) -> bool {
        self.has('n') && !self.has('i') && !self.turns_off
    }

    pub(super) fn apply(&self, scope: &mut Scope) {
        self.switches.iter().for_each(|(switch, is_on)| scope.switch(*switch, *is_on));
    }
}
