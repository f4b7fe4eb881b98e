//! The tokens that the grammar is given. Words, assignments and redirections travel beside them.

use std::sync::Arc;

use automode_core::Span;
use brush_parser::{SourcePosition, SourceSpan, Token};

use super::documents::Document;
use super::{Assignment, Redirect, Text};

/// What a token stands for.
#[derive(Debug)]
pub(super) enum Item {
    Word(Text),
    Assignment(Assignment),
    Redirect(Redirect),
    Test(Vec<Text>, Span),
    Arithmetic(Text),
}

#[derive(Default)]
pub(super) struct Tokens {
    /// A token's `line` is its index in `items`.
    pub(super) tokens: Vec<Token>,
    pub(super) items: Vec<Option<Item>>,
    /// The number of tokens at each line end or `;` at which nothing is left open.
    pub(super) line_ends: Vec<usize>,
    pub(super) depth: usize,
    pub(super) open: Vec<Open>,
    pub(super) place: Place,
    pub(super) documents: Vec<Document>,
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Open {
    Parenthesis,
    Block,
    Patterns,
    Arm,
}

/// Where in a command the next word stands.
#[derive(Clone, Copy, Default, Eq, PartialEq)]
pub(super) enum Place {
    #[default]
    Start,
    Prefix,
    Arguments,
    Declarations,
    FunctionName,
    LoopName,
    AfterLoopName,
    Subject,
    AfterSubject,
}

impl Tokens {
    fn location(&mut self, at: usize, item: Option<Item>) -> SourceSpan {
        let position = Arc::new(SourcePosition { index: at, line: self.items.len(), column: 0 });
        self.items.push(item);
        SourceSpan { start: Arc::clone(&position), end: position }
    }

    pub(super) fn operator(&mut self, operator: &str, at: usize) {
        let location = self.location(at, None);
        self.tokens.push(Token::Operator(operator.to_owned(), location));
    }

    pub(super) fn keyword(&mut self, keyword: &str, at: usize) {
        let location = self.location(at, None);
        self.tokens.push(Token::Word(keyword.to_owned(), location));
    }

    pub(super) fn item(&mut self, item: Item, at: usize) {
        let location = self.location(at, Some(item));
        self.tokens.push(Token::Word("-".to_owned(), location));
    }

    pub(super) fn follows(&self, texts: &[&str]) -> bool {
        self.tokens.last().is_some_and(|token| texts.contains(&token.to_str()))
    }

    pub(super) fn is_in(&self, open: Open) -> bool {
        self.open.last() == Some(&open)
    }

    pub(super) fn close(&mut self, open: Open) -> bool {
        self.open.pop_if(|last| *last == open).is_some()
    }

    /// Adds an operator of the text, and notes what it opens or closes.
    pub(super) fn push_operator(&mut self, operator: &str, at: usize) {
        let is_pattern = self.is_in(Open::Patterns);
        self.place = if is_pattern && operator != ")" { Place::Arguments } else { Place::Start };
        match operator {
            "(" if !is_pattern => {
                // The grammar takes two parentheses for arithmetic, even with a space between them.
                if self.follows(&["("]) {
                    self.operator("\n", at);
                }
                self.open.push(Open::Parenthesis);
            }
            ")" if self.close(Open::Patterns) => self.open.push(Open::Arm),
            ")" => {
                // It also takes `esac)` for a pattern.
                if self.follows(&["esac"]) {
                    self.operator("\n", at);
                }
                self.close(Open::Parenthesis);
            }
            ";;" | ";&" | ";;&" if self.close(Open::Arm) => self.open.push(Open::Patterns),
            _ => {}
        }
        self.operator(operator, at);
        if operator == ";" && self.open.is_empty() {
            self.line_ends.push(self.tokens.len());
        }
    }
}
