//! Reads the arguments of `find`, GNU's and BSD's.

use std::path::PathBuf;

use automode_core::{Span, is_listed};

use crate::command::{Command, Word};
use crate::context::Context;
use crate::shell::pattern::Pattern;

const MAX_NESTING: usize = 32;

/// Options that hold for the whole search and select nothing.
const OPTIONS: &str = "-xdev -mount -x -noleaf -daystart -warn -nowarn -ignore_readdir_race -noignore_readdir_race";
/// Tests whose result is not worked out, with no value and with one.
const BARE_TESTS: &str = "-readable -writable -executable -nouser -nogroup -acl -xattr -sparse -quit";
const VALUE_TESTS: &str = "-amin -anewer -atime -Bmin -Bnewer -Btime -cmin -cnewer -ctime -mmin -mnewer -mtime -used -flags \
                           -fstype -gid -group -uid -user -inum -links -lname -ilname -perm -regex -iregex -samefile -size \
                           -xtype -xattrname -context";

#[derive(Debug, Default)]
pub(in crate::shell) struct Query {
    pub(super) cwd: Option<PathBuf>,
    pub(super) roots: Vec<Word>,
    pub(super) test: Test,
    pub(super) actions: Vec<Action>,
    pub(super) min_depth: usize,
    pub(super) max_depth: Option<usize>,
    pub(super) follows_links: bool,
    /// Whether part of it was not understood.
    pub(super) is_faulty: bool,
    /// Whether a directory comes after its content, which makes `-prune` do nothing.
    pub(super) is_depth_first: bool,
}

#[derive(Debug, Default)]
pub(super) enum Test {
    Constant(bool),
    /// One whose result is not worked out.
    #[default]
    Undecided,
    Name {
        pattern: Pattern,
        is_whole_path: bool,
        ignores_case: bool,
    },
    Type(String),
    Empty,
    Prune,
    /// Carries out the action with this index.
    Act(usize),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

#[derive(Debug)]
pub(super) enum Action {
    Print,
    /// Prints something other than paths.
    Describe,
    Write(Word),
    Delete(Span),
    Run {
        words: Vec<Word>,
        is_batched: bool,
        is_in_directory: bool,
    },
}

struct Parser<'a> {
    rest: &'a [Word],
    query: Query,
    /// The first word that was not understood.
    fault: Option<&'a Word>,
}

/// `None` if `find` only prints its help.
pub(super) fn parse(cx: &mut Context<'_>, command: Command<'_>) -> Option<Query> {
    let query = Query { cwd: cx.scope.cwd().map(PathBuf::from), ..Query::default() };
    let mut parser = Parser { rest: command.args, query, fault: None };
    if parser.eat(&["--help", "-help", "--version", "-version"]) {
        return None;
    }
    parser.roots(command.span);
    let mut test = parser.any(0);
    while let Some(word) = parser.rest.split_off_first() {
        parser.fault.get_or_insert(word);
        parser.any(0);
    }
    if let Some(word) = parser.fault {
        cx.unknown(format!("the argument `{}` of `find`", word.shown()), word.span);
        parser.query.is_faulty = true;
    }
    if parser.query.actions.is_empty() {
        test = Test::All(vec![test, parser.act(Action::Print)]);
    }
    Some(Query { test, ..parser.query })
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Option<&'a str> {
        self.rest.first()?.known()
    }

    fn eat(&mut self, texts: &[&str]) -> bool {
        self.peek().is_some_and(|text| texts.contains(&text)) && self.rest.split_off_first().is_some()
    }

    fn roots(&mut self, span: Span) {
        loop {
            if self.eat(&["-L", "-H"]) {
                self.query.follows_links = true;
            } else if self.eat(&["-d"]) {
                self.query.is_depth_first = true;
            } else if !self.eat(&["-P", "-E", "-X", "-s", "-x", "-O1", "-O2", "-O3"]) {
                break;
            }
        }
        while !self.peek().is_some_and(|text| text.starts_with('-') || matches!(text, "(" | "!"))
            && let Some(root) = self.rest.split_off_first()
        {
            if root.may_hide_option() {
                self.fault.get_or_insert(root);
            }
            self.query.roots.push(root.clone());
        }
        if self.query.roots.is_empty() {
            self.query.roots.push(Word::literal(".", span));
        }
    }

    fn any(&mut self, depth: usize) -> Test {
        let mut alternatives = vec![self.all(depth)];
        while self.eat(&["-o", "-or"]) {
            alternatives.push(self.all(depth));
        }
        Test::Any(alternatives)
    }

    fn all(&mut self, depth: usize) -> Test {
        let (mut tests, mut is_negated) = (Vec::new(), false);
        while !matches!(self.peek(), Some("-o" | "-or" | ")"))
            && let Some(word) = self.rest.split_off_first()
        {
            let test = match word.known() {
                Some("-a" | "-and") => continue,
                Some("!" | "-not") => {
                    is_negated = !is_negated;
                    continue;
                }
                Some("(") if depth < MAX_NESTING => Some(self.any(depth + 1)).filter(|_| self.eat(&[")"])),
                Some(name) => self.primary(name, word.span),
                None => None,
            };
            let test = test.unwrap_or_else(|| {
                self.fault.get_or_insert(word);
                Test::Undecided
            });
            tests.push(if std::mem::take(&mut is_negated) { Test::Not(Box::new(test)) } else { test });
        }
        Test::All(tests)
    }

    fn value(&mut self) -> Option<&'a Word> {
        self.rest.split_off_first().filter(|word| !word.value.splits())
    }

    fn act(&mut self, action: Action) -> Test {
        self.query.actions.push(action);
        Test::Act(self.query.actions.len() - 1)
    }

    fn primary(&mut self, name: &str, span: Span) -> Option<Test> {
        Some(match name {
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" | "-iwholename" => {
                self.value()?.known().map_or(Test::Undecided, |pattern| Test::Name {
                    pattern: Pattern::new(&pattern.replace('(', "\\(")),
                    is_whole_path: !matches!(name, "-name" | "-iname"),
                    ignores_case: name.starts_with("-i"),
                })
            }
            "-type" => self.value()?.known().map_or(Test::Undecided, |letters| Test::Type(letters.to_owned())),
            "-true" | "-false" => Test::Constant(name == "-true"),
            "-empty" => Test::Empty,
            "-prune" => Test::Prune,
            "-print" | "-print0" => self.act(Action::Print),
            "-ls" => self.act(Action::Describe),
            "-printf" => self.value().map(|_| self.act(Action::Describe))?,
            "-fprint" | "-fprint0" | "-fls" | "-fprintf" => {
                let file = self.value()?.clone();
                if name == "-fprintf" {
                    self.value()?;
                }
                self.act(Action::Write(file))
            }
            "-delete" => {
                self.query.is_depth_first = true;
                self.act(Action::Delete(span))
            }
            "-exec" | "-execdir" | "-ok" | "-okdir" => self.command(name.ends_with("dir"))?,
            _ if is_listed(BARE_TESTS, name) => Test::Undecided,
            _ if is_listed(VALUE_TESTS, name) || name.starts_with("-newer") => self.value().map(|_| Test::Undecided)?,
            _ => {
                match name {
                    "-maxdepth" => self.query.max_depth = self.value()?.known().and_then(|depth| depth.parse().ok()),
                    "-mindepth" => {
                        self.query.min_depth = self.value()?.known().and_then(|depth| depth.parse().ok()).unwrap_or(0)
                    }
                    "-regextype" => drop(self.value()?),
                    "-depth" | "-d" => self.query.is_depth_first = true,
                    "-follow" => self.query.follows_links = true,
                    _ if is_listed(OPTIONS, name) => {}
                    _ => return None,
                }
                Test::Constant(true)
            }
        })
    }

    fn command(&mut self, is_in_directory: bool) -> Option<Test> {
        let rest = self.rest;
        let is_end = |at: &usize| match rest[*at].known() {
            Some("+") => at.checked_sub(1).is_some_and(|before| rest[before].known() == Some("{}")),
            text => text == Some(";"),
        };
        let end = (0..rest.len()).find(is_end);
        let words = rest[..end.unwrap_or(rest.len())].to_vec();
        // A word that is not known could end the command, and what follows would be `find`'s own.
        if let Some(word) = rest[..words.len()].iter().find(|word| word.value.splits()) {
            self.fault.get_or_insert(word);
        }
        self.rest = rest.get(words.len() + 1..).unwrap_or_default();
        let is_batched = end.is_some_and(|end| rest[end].known() == Some("+"));
        let action = self.act(Action::Run { words, is_batched, is_in_directory });
        end.map(|_| Test::All(vec![action, Test::Undecided]))
    }
}
