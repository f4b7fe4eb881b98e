//! Runs the grammar over the tokens, and puts the words back into the tree that it gives.

use std::ops::Range;
use std::rc::Rc;

use automode_core::Span;
use brush_parser::{ParseError, ParserOptions, SourceSpan, Token, ast};

use super::tokens::{Item, Tokens};
use super::{
    Arm, Chain, Fault, Kind, List, Operator, Parameter, Part, Pipeline, Redirect, Redirection, Simple, Statement, Text,
};
use crate::context::with_stack;

pub(super) fn parse(tokens: &mut Tokens) -> Result<List, Fault> {
    parse_range(tokens, 0..tokens.tokens.len())
}

/// The commands on those lines that parse by themselves, and on the faulty line as far as it was read.
pub(super) fn parse_whole_lines(tokens: &mut Tokens) -> List {
    let last_word = tokens.tokens.iter().rposition(|token| matches!(token, Token::Word(..)));
    tokens.line_ends.extend(last_word.map(|last| last + 1).filter(|end| tokens.line_ends.last() < Some(end)));
    let mut start = 0;
    let lines = std::mem::take(&mut tokens.line_ends).into_iter().map(|end| std::mem::replace(&mut start, end)..end);
    lines.filter_map(|line| parse_range(tokens, line).ok()).flatten().collect()
}

fn parse_range(tokens: &mut Tokens, range: Range<usize>) -> Result<List, Fault> {
    let Tokens { tokens, items, depth, .. } = tokens;
    let tokens = &tokens[range];
    let last = Fault::Syntax(tokens.last().map_or(0, |token| token.location().start.index));
    with_stack(*depth, || match brush_parser::parse_tokens(tokens, &ParserOptions::default()) {
        Ok(program) => Items(items).list(program.complete_commands.iter().flat_map(|list| &list.0)).ok_or(last),
        Err(ParseError::ParsingNear(position)) => Err(Fault::Syntax(position.index)),
        Err(_) => Err(last),
    })
}

/// Each method gives `None` where the grammar accepted a token that cannot stand there.
struct Items<'a>(&'a mut [Option<Item>]);

impl Items<'_> {
    fn take(&mut self, word: &ast::Word) -> Option<Item> {
        self.0.get_mut(word.loc.as_ref()?.start.line)?.take()
    }

    fn text(&mut self, word: &ast::Word) -> Option<Text> {
        if let Item::Word(text) = self.take(word)? { Some(text) } else { None }
    }

    fn list<'b>(&mut self, items: impl IntoIterator<Item = &'b ast::CompoundListItem>) -> Option<List> {
        let chain = |ast::CompoundListItem(chain, separator): &ast::CompoundListItem| {
            let first = self.pipeline(&chain.first)?;
            let rest = chain.additional.iter().map(|next| match next {
                ast::AndOr::And(pipeline) => Some((true, self.pipeline(pipeline)?)),
                ast::AndOr::Or(pipeline) => Some((false, self.pipeline(pipeline)?)),
            });
            let is_background = matches!(separator, ast::SeparatorOperator::Async);
            Some(Chain { first, rest: rest.collect::<Option<_>>()?, is_background })
        };
        items.into_iter().map(chain).collect()
    }

    fn pipeline(&mut self, pipeline: &ast::Pipeline) -> Option<Pipeline> {
        let stages = pipeline.seq.iter().map(|command| self.statement(command)).collect::<Option<_>>()?;
        Some(Pipeline { is_negated: pipeline.bang, stages })
    }

    fn statement(&mut self, command: &ast::Command) -> Option<Statement> {
        match command {
            ast::Command::Simple(simple) => self.simple(simple),
            ast::Command::Compound(compound, redirects) => self.compound(compound, redirects.as_ref()),
            ast::Command::Function(ast::FunctionDefinition { fname, body }) => {
                let name = self.text(fname)?;
                let body = Rc::new(self.compound(&body.0, body.1.as_ref())?);
                let span = name.span.to(body.span);
                Some(Statement { kind: Kind::Function(name.plain()?.to_owned(), body), redirects: Vec::new(), span })
            }
            ast::Command::ExtendedTest(..) => None,
        }
    }

    fn redirect(&mut self, redirect: &ast::IoRedirect) -> Option<Redirect> {
        // The one redirection that has no item is the `2>&1` that the grammar makes of `|&`.
        let ast::IoRedirect::File(_, _, ast::IoFileRedirectTarget::Filename(word)) = redirect else {
            let target = Text { parts: vec![Part::Plain("1".to_owned())], span: Span::default() };
            return Some(Redirect { descriptor: Some(2), operator: Redirection::DuplicateOutput, target });
        };
        if let Item::Redirect(redirect) = self.take(word)? { Some(redirect) } else { None }
    }

    fn simple(&mut self, command: &ast::SimpleCommand) -> Option<Statement> {
        let (mut redirects, mut words) = (Vec::new(), Vec::from_iter(&command.word_or_name));
        let prefix = command.prefix.iter().flat_map(|prefix| &prefix.0);
        for item in prefix.chain(command.suffix.iter().flat_map(|suffix| &suffix.0)) {
            match item {
                ast::CommandPrefixOrSuffixItem::IoRedirect(redirect) => redirects.push(self.redirect(redirect)?),
                ast::CommandPrefixOrSuffixItem::Word(word) => words.push(word),
                _ => return None,
            }
        }
        let mut simple = Simple::default();
        for word in &words {
            match self.take(word)? {
                Item::Word(text) => simple.words.push(text),
                Item::Assignment(assignment) if simple.words.is_empty() => simple.assignments.push(assignment),
                Item::Assignment(assignment) => simple.declarations.push(assignment),
                Item::Test(test, span) if words.len() == 1 => {
                    return Some(Statement { kind: Kind::Test(test), redirects, span });
                }
                Item::Arithmetic(text) if words.len() == 1 => {
                    return Some(Statement { span: text.span, kind: Kind::Arithmetic(text), redirects });
                }
                _ => return None,
            }
        }
        let assignments = simple.assignments.iter().chain(&simple.declarations).map(|assignment| assignment.span);
        let span = assignments.chain(simple.words.iter().map(|word| word.span)).reduce(Span::to);
        let span = span.or(redirects.first().map(|redirect| redirect.target.span))?;
        Some(Statement { kind: Kind::Simple(simple), redirects, span })
    }

    fn compound(&mut self, command: &ast::CompoundCommand, redirects: Option<&ast::RedirectList>) -> Option<Statement> {
        use ast::CompoundCommand as Compound;
        let (kind, location) = match command {
            Compound::BraceGroup(group) => (Kind::Group(self.list(&group.list.0)?), &group.loc),
            Compound::Subshell(group) => (Kind::Subshell(self.list(&group.list.0)?), &group.loc),
            Compound::IfClause(clause) => (self.branches(clause)?, &clause.loc),
            Compound::CaseClause(clause) => {
                let arms = clause.cases.iter().map(|arm| self.arm(arm)).collect::<Option<_>>()?;
                (Kind::Case(self.text(&clause.value)?, arms), &clause.loc)
            }
            Compound::ForClause(clause) => (self.for_loop(clause)?, &clause.loc),
            Compound::WhileClause(clause) | Compound::UntilClause(clause) => {
                let (condition, body) = (self.list(&clause.0.0)?, self.list(&clause.1.list.0)?);
                (Kind::While { condition, runs_on: matches!(command, Compound::WhileClause(_)), body }, &clause.2)
            }
            Compound::Arithmetic(_) | Compound::ArithmeticForClause(_) | Compound::Coprocess(_) => return None,
        };
        let redirects = redirects.iter().flat_map(|list| &list.0).map(|redirect| self.redirect(redirect));
        Some(Statement { kind, redirects: redirects.collect::<Option<_>>()?, span: span(location) })
    }

    fn branches(&mut self, clause: &ast::IfClauseCommand) -> Option<Kind> {
        let mut branches = vec![(self.list(&clause.condition.0)?, self.list(&clause.then.0)?)];
        let mut otherwise = List::new();
        for branch in clause.elses.iter().flatten() {
            match &branch.condition {
                Some(condition) => branches.push((self.list(&condition.0)?, self.list(&branch.body.0)?)),
                None => otherwise = self.list(&branch.body.0)?,
            }
        }
        Some(Kind::If(branches, otherwise))
    }

    fn arm(&mut self, arm: &ast::CaseItem) -> Option<Arm> {
        Some(Arm {
            patterns: arm.patterns.iter().map(|pattern| self.text(pattern)).collect::<Option<_>>()?,
            body: self.list(arm.cmd.iter().flat_map(|list| &list.0))?,
            falls_through: !matches!(arm.post_action, ast::CaseItemPostAction::ExitCase),
        })
    }

    fn for_loop(&mut self, clause: &ast::ForClauseCommand) -> Option<Kind> {
        let (body, mut values) = (self.list(&clause.body.list.0)?, Vec::new());
        for word in clause.values.iter().flatten() {
            match self.take(word)? {
                Item::Word(text) => values.push(text),
                Item::Arithmetic(header) => return Some(Kind::Count { header, body }),
                _ => return None,
            }
        }
        if clause.values.is_none() {
            let (name, operator, span) = ("@".to_owned(), Operator::Value, span(&clause.loc));
            let parameter = Parameter { name, index: None, is_indirect: false, operator, operands: Vec::new(), span };
            values.push(Text { parts: vec![Part::Parameter { parameter: Rc::new(parameter), is_quoted: true }], span });
        }
        super::is_name(&clause.variable_name).then(|| Kind::For { name: clause.variable_name.clone(), values, body })
    }
}

fn span(location: &SourceSpan) -> Span {
    (location.start.index..location.end.index + 1).into()
}
