//! The syntax tree of a Bash text.
//!
//! The grammar is brush-parser's, but the tokens are not: its tokenizer loses here-documents inside substitutions,
//! takes `( (a) )` for arithmetic, counts characters rather than bytes and recurses without bound.

mod documents;
mod grammar;
mod lexer;
mod tokens;
mod words;

use std::rc::Rc;

use automode_core::Span;

const MAX_BYTES: usize = 256 << 10;
const MAX_NESTING: usize = 40;
/// The grammar takes exponential time in the nesting of `case`.
const MAX_CASE_NESTING: usize = 4;

/// Why a text has no tree.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("shell syntax that is invalid or not supported")]
    Syntax(usize),
    #[error("the shell text is over the limit of {} KiB", MAX_BYTES >> 10)]
    TooLong,
    #[error("the shell text is nested past the limit of {MAX_NESTING} levels, or {MAX_CASE_NESTING} of `case`")]
    TooDeep,
}

/// Parses a text. After a fault, the list holds the commands before it, since a shell may well run those.
pub(super) fn parse(text: &str) -> (List, Option<Fault>) {
    if text.len() > MAX_BYTES {
        return (List::new(), Some(Fault::TooLong));
    }
    let mut tokens = tokens::Tokens::default();
    let lexed = lexer::Lexer::new(text).commands(&mut tokens, false);
    let lexed = lexed.and(text.find('\0').map_or(Ok(()), |at| Err(Fault::Syntax(at))));
    match lexed.and_then(|()| grammar::parse(&mut tokens)) {
        Ok(list) => (list, None),
        Err(fault) => (grammar::parse_whole_lines(&mut tokens), Some(fault)),
    }
}

/// Whether a text can name a variable.
pub(super) fn is_name(text: &str) -> bool {
    !text.is_empty() && name_length(text) == text.len()
}

/// The length of the variable name that a text starts with.
pub(super) fn name_length(text: &str) -> usize {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

pub(super) type List = Vec<Chain>;

/// Pipelines joined by `&&` and `||`.
#[derive(Debug)]
pub(super) struct Chain {
    pub(super) first: Pipeline,
    /// Each later pipeline, with whether it runs after a success.
    pub(super) rest: Vec<(bool, Pipeline)>,
    pub(super) is_background: bool,
}

#[derive(Debug)]
pub(super) struct Pipeline {
    pub(super) is_negated: bool,
    pub(super) stages: Vec<Statement>,
}

/// A command of any kind, with its redirections.
#[derive(Debug)]
pub(super) struct Statement {
    pub(super) kind: Kind,
    pub(super) redirects: Vec<Redirect>,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) enum Kind {
    Simple(Simple),
    /// The words between `[[` and `]]`.
    Test(Vec<Text>),
    Arithmetic(Text),
    Group(List),
    Subshell(List),
    /// Conditions with their bodies, and then the `else`.
    If(Vec<(List, List)>, List),
    Case(Text, Vec<Arm>),
    /// A `while` loop, or an `until` loop if `runs_on` is false.
    While {
        condition: List,
        runs_on: bool,
        body: List,
    },
    For {
        name: String,
        values: Vec<Text>,
        body: List,
    },
    /// `for ((header))`.
    Count {
        header: Text,
        body: List,
    },
    Function(String, Rc<Statement>),
}

#[derive(Debug, Default)]
pub(super) struct Simple {
    pub(super) assignments: Vec<Assignment>,
    pub(super) words: Vec<Text>,
    /// The assignments among the arguments of `export`, `local` and their kin.
    pub(super) declarations: Vec<Assignment>,
}

#[derive(Debug)]
pub(super) struct Arm {
    pub(super) patterns: Vec<Text>,
    pub(super) body: List,
    /// Whether later arms may run after this one.
    pub(super) falls_through: bool,
}

#[derive(Debug)]
pub(super) struct Assignment {
    pub(super) name: String,
    pub(super) index: Option<Text>,
    pub(super) appends: bool,
    /// One text, or the elements if it `is_array`.
    pub(super) values: Vec<Text>,
    pub(super) is_array: bool,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) struct Redirect {
    pub(super) descriptor: Option<u32>,
    pub(super) operator: Redirection,
    pub(super) target: Text,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Redirection {
    Read,
    Replace,
    Append,
    ReadWrite,
    DuplicateInput,
    DuplicateOutput,
    /// `&>`, or `&>>`.
    Both {
        appends: bool,
    },
    HereString,
    HereDocument,
}

/// A word before expansion.
#[derive(Clone, Debug, Default)]
pub(super) struct Text {
    pub(super) parts: Vec<Part>,
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Part {
    /// Text in which braces, tildes and globs count.
    Plain(String),
    Quoted(String),
    Parameter {
        parameter: Rc<Parameter>,
        is_quoted: bool,
    },
    Output {
        list: Rc<List>,
        is_quoted: bool,
    },
    Arithmetic(Text),
    /// `<(list)`, or `>(list)` if it `is_written`.
    Process {
        list: Rc<List>,
        is_written: bool,
    },
    /// Text whose value is not worked out.
    Opaque,
}

#[derive(Debug)]
pub(super) struct Parameter {
    pub(super) name: String,
    pub(super) index: Option<Text>,
    pub(super) is_indirect: bool,
    pub(super) operator: Operator,
    pub(super) operands: Vec<Text>,
    pub(super) span: Span,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Operator {
    /// `$name`, with no braces.
    Bare,
    Value,
    Length,
    /// `-`, `=`, `?` or `+`, which treat an empty value as unset after a colon.
    Fallback {
        sign: u8,
        has_colon: bool,
    },
    Trim {
        is_suffix: bool,
        is_longest: bool,
    },
    Replace {
        is_global: bool,
    },
    Slice,
    /// `@P`, which runs the substitutions in the value.
    Prompt,
    /// One whose result is not worked out.
    Other,
}

impl Text {
    /// The text, if it is free of quotes and expansions.
    pub(super) fn plain(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [Part::Plain(text)] => Some(text),
            _ => None,
        }
    }

    /// Whether the word may run a command.
    pub(super) fn has_substitution(&self) -> bool {
        self.parts.iter().any(|part| match part {
            Part::Parameter { parameter, .. } => parameter.operands.iter().any(Self::has_substitution),
            part => !matches!(part, Part::Plain(_) | Part::Quoted(_)),
        })
    }
}
