//! PowerShell's syntax.
//!
//! How text splits into tokens depends on whether a command's arguments or an expression is being read, so the parser
//! works on characters. Chains of operators are flat lists: only brackets make the tree deeper.

mod commands;
mod expressions;
mod scanner;
mod statements;
mod strings;

use std::rc::Rc;

use automode_core::Span;
use scanner::Parser;

const MAX_BYTES: usize = 256 << 10;
const MAX_NESTING: usize = 64;
/// How often parsing starts afresh after a fault, to look for dangers in the rest.
const MAX_RESTARTS: usize = 32;

/// A script, a function's body or a `{ … }`.
#[derive(Debug, Default)]
pub(super) struct Block {
    pub(super) parameters: Vec<Parameter>,
    pub(super) begin: Vec<Statement>,
    /// What runs for each object of the input.
    pub(super) process: Vec<Statement>,
    pub(super) end: Vec<Statement>,
}

#[derive(Debug)]
pub(super) struct Parameter {
    /// In lower case, as are all names of variables, members, types and operators.
    pub(super) name: String,
    pub(super) types: Vec<String>,
    /// The text of its attributes, in lower case and without white space.
    pub(super) attributes: String,
    /// The arguments of its attributes.
    pub(super) checks: Vec<Expression>,
    pub(super) default: Option<Expression>,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) enum Statement {
    /// Pipelines that `&&` or `||` joins.
    Chain(Vec<Vec<Stage>>),
    /// A statement that ends with `&`.
    Background(Box<Statement>),
    Assign {
        target: Expression,
        operator: Option<String>,
        value: Box<Statement>,
    },
    If {
        arms: Vec<(Statement, Vec<Statement>)>,
        otherwise: Vec<Statement>,
    },
    ForEach {
        variable: String,
        source: Box<Statement>,
        body: Vec<Statement>,
        span: Span,
    },
    /// `for`, `while` or `do`. The `controls` are its condition and its step.
    Loop {
        start: Option<Box<Statement>>,
        controls: Vec<Statement>,
        body: Vec<Statement>,
        span: Span,
    },
    Switch {
        subject: Box<Statement>,
        clauses: Vec<(Expression, Vec<Statement>)>,
        span: Span,
    },
    Try {
        body: Vec<Statement>,
        handlers: Vec<Vec<Statement>>,
        last: Vec<Statement>,
    },
    Function {
        name: String,
        body: Rc<Block>,
        span: Span,
    },
    Jump(Jump, Option<Box<Statement>>),
    /// Something whose meaning is not followed, with the statements inside it.
    Unsupported {
        what: &'static str,
        body: Vec<Statement>,
        span: Span,
    },
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Jump {
    Return,
    /// `break` or `continue`.
    Turn,
    /// `exit` or `throw`.
    Stop,
}

/// One part of a pipeline.
#[derive(Debug)]
pub(super) struct Stage {
    pub(super) head: Expression,
    /// `None` if the stage is an expression.
    pub(super) call: Option<Call>,
    pub(super) arguments: Vec<Argument>,
    pub(super) redirections: Vec<Redirection>,
    pub(super) span: Span,
}

/// Whose variables a script or a function assigns.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Call {
    Own,
    /// The caller's, as with the dot operator.
    Dotted,
}

#[derive(Debug)]
pub(super) enum Argument {
    /// `-Name` or `-Name:value`, without the dash.
    Parameter(String, Option<Expression>, Span),
    Value(Expression),
    Splat(Expression),
    /// What follows `--%`.
    Verbatim(String, Span),
}

#[derive(Debug)]
pub(super) struct Redirection {
    pub(super) takes_output: bool,
    pub(super) appends: bool,
    pub(super) target: Expression,
}

#[derive(Debug)]
pub(super) struct Expression {
    pub(super) form: Form,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) enum Form {
    Text(String),
    /// An argument with no quotes and no variables in it.
    Bare(String),
    Number(String),
    Template(Vec<Expression>),
    Variable(String),
    Type(String),
    List(Vec<Expression>),
    Table(Vec<(Expression, Statement)>),
    Block(Rc<Block>),
    /// `( … )` or `$( … )`.
    Group(Vec<Statement>),
    /// `@( … )`.
    Array(Vec<Statement>),
    Cast(String, Box<Expression>),
    Unary(String, Box<Expression>),
    Binary(Box<Expression>, Vec<(String, Expression)>),
    /// `a ? b : c`.
    Choice(Box<[Expression; 3]>),
    Access(Box<Expression>, Vec<Suffix>),
}

#[derive(Debug)]
pub(super) enum Suffix {
    /// A property, or with arguments a method.
    Member {
        name: Expression,
        arguments: Option<Vec<Expression>>,
        is_static: bool,
    },
    Index(Expression),
    /// `++` or `--`.
    Step,
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("PowerShell's syntax here")]
    Syntax(usize),
    #[error("the PowerShell text is over the limit of {} KiB", MAX_BYTES >> 10)]
    TooLong,
    #[error("PowerShell is nested past the limit of {MAX_NESTING} levels")]
    TooDeep,
}

/// Parses a script. After a fault, the block holds whichever statements can still be made out.
pub(super) fn parse(text: &str) -> (Block, Option<Fault>) {
    if text.len() > MAX_BYTES {
        return (Block::default(), Some(Fault::TooLong));
    }
    let mut parser = Parser::new(text, 0);
    let fault = match parser.block_body().and_then(|block| parser.expect_end().map(|()| block)) {
        Ok(block) => return (block, None),
        Err(fault) => fault,
    };
    let (mut block, mut parser, mut restarts) = (Block::default(), Parser::new(text, 0), 0);
    while parser.skip_separators().is_some() && restarts < MAX_RESTARTS {
        let start = parser.at;
        match parser.statement() {
            Ok(statement) => block.end.push(statement),
            Err(_) => {
                let Some(length) = text[start..].find([';', '\n', '{', '}', '|']) else { break };
                (parser, restarts) = (Parser::new(text, start + length + 1), restarts + 1);
            }
        }
    }
    (block, Some(fault))
}
