//! The syntax of a justfile.

const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug)]
pub(super) enum Expression {
    Text(String),
    Backtick(String),
    Variable(String),
    /// A function, an operator such as `+` or `==`, `if`, or `[` for a list.
    Call(String, Vec<Expression>),
}

#[derive(Debug)]
pub(super) struct Parameter {
    pub(super) name: String,
    pub(super) default: Option<Expression>,
    pub(super) is_variadic: bool,
    pub(super) is_exported: bool,
}

/// A name with arguments: an attribute or a dependency.
pub(super) type Applied = (String, Vec<Expression>);

#[derive(Debug)]
pub(super) struct Recipe {
    pub(super) name: String,
    pub(super) attributes: Vec<Applied>,
    pub(super) parameters: Vec<Parameter>,
    pub(super) before: Vec<Applied>,
    pub(super) after: Vec<Applied>,
    pub(super) body: String,
}

#[derive(Debug)]
pub(super) enum Item {
    Alias { name: String, recipe: String },
    Assignment { name: String, value: Expression, is_exported: bool },
    Import { path: String, is_optional: bool },
    Module { name: String, path: Option<String> },
    Recipe(Recipe),
    Setting { name: String, value: Expression },
}

struct Parser<'a> {
    rest: &'a str,
    /// Inside brackets, a line break is white space.
    brackets: usize,
    depth: usize,
}

/// `None` if the text is not a justfile.
pub(super) fn justfile(text: &str) -> Option<Vec<Item>> {
    let mut parser = Parser { rest: text, brackets: 0, depth: 0 };
    let (mut items, mut attributes) = (Vec::new(), Vec::new());
    loop {
        parser.rest = parser.rest.trim_start();
        if parser.rest.is_empty() {
            return Some(items);
        } else if parser.rest.starts_with('#') || parser.rest.starts_with("unexport ") {
            parser.line();
        } else if parser.eat("[") {
            attributes.extend(parser.list("]", Parser::attribute)?);
        } else {
            items.push(parser.item(std::mem::take(&mut attributes))?);
        }
    }
}

/// The inside of `{{ … }}`.
pub(super) fn expression(text: &str) -> Option<Expression> {
    let mut parser = Parser { rest: text, brackets: 1, depth: 0 };
    parser.expression().filter(|_| parser.rest.trim().is_empty())
}

impl<'a> Parser<'a> {
    fn item(&mut self, attributes: Vec<Applied>) -> Option<Item> {
        self.eat("@");
        let keyword = self.name()?;
        if self.eat(":=") {
            return Some(Item::Assignment { name: keyword, value: self.expression()?, is_exported: false });
        }
        let start = self.rest;
        if let Some(item) = self.directive(&keyword).filter(|_| self.ends_line()) {
            return Some(item);
        }
        self.rest = start;
        let mut parameters = Vec::new();
        while !self.eat(":") {
            let is_variadic = self.eat("*") || self.eat("+");
            let is_exported = self.eat("$");
            let name = self.name()?;
            let default = if self.eat("=") { Some(self.value()?) } else { None };
            parameters.push(Parameter { name, default, is_variadic, is_exported });
        }
        let before = self.dependencies()?;
        let after = if self.eat("&&") { self.dependencies()? } else { Vec::new() };
        self.ends_line().then(|| self.line())?;
        let mut lines = Vec::new();
        while self.rest.starts_with([' ', '\t', '\r', '\n']) {
            lines.push(self.line());
        }
        let first = lines.iter().find(|line| !line.trim().is_empty()).unwrap_or(&"");
        let indent = &first[..first.len() - first.trim_start().len()];
        let lines: Vec<_> = lines.iter().map(|line| line.strip_prefix(indent).unwrap_or(line)).collect();
        let body = lines.join("\n").trim().to_owned();
        Some(Item::Recipe(Recipe { name: keyword, attributes, parameters, before, after, body }))
    }

    fn directive(&mut self, keyword: &str) -> Option<Item> {
        let is_optional = self.eat("?");
        if keyword == "import" {
            return Some(Item::Import { path: self.string()?, is_optional });
        }
        let name = self.name()?;
        Some(match (keyword, self.eat(":=")) {
            ("alias", true) => Item::Alias { name, recipe: self.path()? },
            ("export", true) => Item::Assignment { name, value: self.expression()?, is_exported: true },
            ("mod", false) => Item::Module { name, path: self.string() },
            ("set", false) => Item::Setting { name, value: Expression::Variable("true".to_owned()) },
            ("set", true) => Item::Setting { name, value: self.expression()? },
            _ => return None,
        })
    }

    fn attribute(&mut self) -> Option<Applied> {
        let name = self.name()?;
        let argument = |parser: &mut Self| {
            let value = parser.value()?;
            if parser.eat("=") { parser.value() } else { Some(value) }
        };
        let arguments = match () {
            () if self.eat("(") => self.list(")", argument)?,
            () if self.eat(":") => vec![self.value()?],
            () => Vec::new(),
        };
        Some((name, arguments))
    }

    fn dependencies(&mut self) -> Option<Vec<Applied>> {
        let mut dependencies = Vec::new();
        loop {
            if self.eat("(") {
                dependencies.push((self.path()?, self.list(")", Self::expression)?));
            } else if let Some(name) = self.path() {
                dependencies.push((name, Vec::new()));
            } else {
                return Some(dependencies);
            }
        }
    }

    fn expression(&mut self) -> Option<Expression> {
        self.binary(&[&["||"], &["&&"], &["==", "!=", "=~", "!~"], &["+", "/"]])
    }

    /// Operators of one level bind to the right, and tighter than those of the levels before.
    fn binary(&mut self, levels: &[&[&str]]) -> Option<Expression> {
        let Some((operators, tighter)) = levels.split_first() else { return self.value() };
        let left = self.binary(tighter)?;
        let Some(operator) = operators.iter().find(|operator| self.eat(operator)) else { return Some(left) };
        let right = self.nested(|parser| parser.binary(levels))?;
        Some(Expression::Call((*operator).to_owned(), vec![left, right]))
    }

    fn value(&mut self) -> Option<Expression> {
        self.nested(|parser| {
            if let Some(text) = parser.string() {
                return Some(Expression::Text(text));
            }
            if let Some(command) = parser.delimited("```").or_else(|| parser.delimited("`")) {
                return Some(Expression::Backtick(command.to_owned()));
            }
            if parser.eat("(") {
                return parser.list(")", Self::expression)?.pop();
            }
            let (name, arguments) = if parser.eat("/") {
                ("/".to_owned(), vec![Expression::Text(String::new()), parser.value()?])
            } else if parser.eat("[") {
                ("[".to_owned(), parser.list("]", Self::expression)?)
            } else {
                match parser.name()? {
                    name if name == "if" => (name, parser.conditional()?),
                    name if parser.rest.starts_with('(') && parser.eat("(") => {
                        (name, parser.list(")", Self::expression)?)
                    }
                    // Prefixed strings expand variables in ways that are not followed.
                    name if parser.rest.starts_with(['"', '\'']) => (name, vec![Expression::Text(parser.string()?)]),
                    name => return Some(Expression::Variable(name)),
                }
            };
            Some(Expression::Call(name, arguments))
        })
    }

    fn conditional(&mut self) -> Option<Vec<Expression>> {
        let condition = self.expression()?;
        let then = self.eat("{").then(|| self.list("}", Self::expression))??.pop()?;
        self.rest = self.rest.trim_start().strip_prefix("else")?;
        let otherwise = if self.eat("{") { self.list("}", Self::expression)?.pop()? } else { self.value()? };
        Some(vec![condition, then, otherwise])
    }

    fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        self.brackets += 1;
        while !self.eat(close) {
            items.push(item(self)?);
            self.eat(",");
        }
        self.brackets -= 1;
        Some(items)
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Option<Expression>) -> Option<Expression> {
        self.depth += 1;
        let expression = if self.depth > MAX_DEPTH { None } else { parse(self) };
        self.depth -= 1;
        expression
    }

    fn string(&mut self) -> Option<String> {
        if let Some(text) = self.delimited("'''").or_else(|| self.delimited("\"\"\"")) {
            return Some(text.trim().to_owned());
        }
        if let Some(text) = self.delimited("'") {
            return Some(text.to_owned());
        }
        let mut characters = self.rest.strip_prefix('"')?.chars();
        let mut text = String::new();
        loop {
            text.push(match characters.next()? {
                '"' => break,
                '\\' => match characters.next()? {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    '\n' => continue,
                    escaped => escaped,
                },
                plain => plain,
            });
        }
        self.rest = characters.as_str();
        Some(text)
    }

    fn delimited(&mut self, delimiter: &str) -> Option<&'a str> {
        self.skip_space();
        let (inside, rest) = self.rest.strip_prefix(delimiter)?.split_once(delimiter)?;
        self.rest = rest;
        Some(inside)
    }

    /// A recipe's name, with its modules.
    fn path(&mut self) -> Option<String> {
        let mut path = self.name()?;
        while self.eat("::") {
            path = format!("{path}::{}", self.name()?);
        }
        Some(path)
    }

    fn name(&mut self) -> Option<String> {
        self.skip_space();
        let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-');
        let name = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        (!name.is_empty()).then(|| name.to_owned())
    }

    fn eat(&mut self, token: &str) -> bool {
        self.skip_space();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn ends_line(&mut self) -> bool {
        self.skip_space();
        self.rest.is_empty() || self.rest.starts_with(['#', '\n'])
    }

    fn line(&mut self) -> &'a str {
        let (line, rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
        self.rest = rest;
        line.trim_end_matches('\r')
    }

    fn skip_space(&mut self) {
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', '\r']);
            let is_continued = self.rest.starts_with("\\\n") || self.rest.starts_with("\\\r\n");
            if !(is_continued || self.brackets > 0 && self.rest.starts_with(['#', '\n'])) {
                return;
            }
            self.line();
        }
    }
}
