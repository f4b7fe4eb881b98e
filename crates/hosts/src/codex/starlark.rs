//! The part of Starlark that rule files usually keep to: calls with named, literal arguments.

use std::iter::Peekable;
use std::str::Chars;

use serde_json::{Map, Value};

/// Each call's name and arguments. `None` stands for something else, after which no item makes sense.
pub(super) fn calls(text: &str) -> impl Iterator<Item = Option<(String, Value)>> {
    let mut parser = Parser(text.chars().peekable());
    std::iter::from_fn(move || parser.peek().map(|_| parser.call()))
}

struct Parser<'a>(Peekable<Chars<'a>>);

impl Parser<'_> {
    /// The next character that is neither space nor comment.
    fn peek(&mut self) -> Option<char> {
        loop {
            match *self.0.peek()? {
                '#' => self.0.find(|&c| c == '\n'),
                c if c.is_whitespace() => self.0.next(),
                c => return Some(c),
            };
        }
    }

    fn eat(&mut self, wanted: char) -> Option<char> {
        self.peek()?;
        self.0.next_if_eq(&wanted)
    }

    fn name(&mut self) -> Option<String> {
        self.peek()?;
        let name: String = std::iter::from_fn(|| self.0.next_if(|&c| c.is_alphanumeric() || c == '_')).collect();
        (!name.is_empty()).then_some(name)
    }

    fn call(&mut self) -> Option<(String, Value)> {
        let name = self.name()?;
        self.eat('(')?;
        let arguments = self.list(')', |parser| {
            let key = parser.name()?;
            parser.eat('=')?;
            Some((key, parser.value(2)?))
        })?;
        Some((name, Map::from_iter(arguments).into()))
    }

    fn list<T>(&mut self, close: char, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while self.eat(close).is_none() {
            items.push(item(self)?);
            if self.peek()? != close {
                self.eat(',')?;
            }
        }
        Some(items)
    }

    /// A string, or lists of them nested at most `depth` deep.
    fn value(&mut self, depth: usize) -> Option<Value> {
        if self.eat('[').is_some() {
            return self.list(']', |parser| parser.value(depth.checked_sub(1)?)).map(Value::from);
        }
        let quote = self.eat('"').or_else(|| self.eat('\''))?;
        let mut text = String::new();
        loop {
            text.push(match self.0.next()? {
                '\\' => match self.0.next()? {
                    'n' => '\n',
                    't' => '\t',
                    c if c.is_alphanumeric() => return None,
                    c => c,
                },
                c if c == quote => return Some(text.into()),
                c => c,
            });
        }
    }
}
