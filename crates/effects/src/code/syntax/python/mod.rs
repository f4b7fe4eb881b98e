//! Lowers Python.

mod expressions;

use std::collections::HashSet;
use std::mem;

use automode_core::Span;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::Ranged;

use super::{Depth, Function, Kind, Node, THIS};
use crate::code::parsing::Unparsed;

const HELD: &str = "<held>";
const MAX_DECORATORS: usize = 32;

pub(super) fn parse(text: &str) -> Result<Node, Unparsed> {
    let parsed = ruff_python_parser::parse_module(text)
        .map_err(|error| Unparsed::Invalid(error.error.to_string(), span(&error.location)))?;
    // Another encoding could make the interpreter read other code out of the same bytes.
    let mut declared = text.lines().take(2).filter(|line| line.trim_start().starts_with('#')).filter_map(|line| {
        let (_, name) = line.split_once("coding:").or_else(|| line.split_once("coding="))?;
        Some(name.trim_start().to_ascii_lowercase())
    });
    if declared.any(|name| !["utf-8", "utf8", "ascii", "latin", "iso-8859"].iter().any(|it| name.starts_with(it))) {
        return Ok(Kind::Unsupported("the encoding of the Python code").at(Span::default()));
    }
    let mut lowering = Lowering::default();
    let tree = lowering.block(parsed.suite());
    lowering.depth.finish(tree)
}

fn span(node: &impl Ranged) -> Span {
    (node.start().to_usize()..node.end().to_usize()).into()
}

/// Runs `steps` with `value` in the variable [`HELD`].
fn holding(value: Node, steps: impl IntoIterator<Item = Node>) -> Kind {
    let at = value.span;
    let steps = [Node::name(HELD, at).assign(value)].into_iter().chain(steps);
    Kind::Scope(vec![HELD.to_owned()], Kind::Block(steps.collect()).at(at).into())
}

#[derive(Default)]
struct Lowering {
    depth: Depth,
    /// The names that the current function binds, and those that it declares `global` or `nonlocal`.
    bound: Vec<String>,
    outer: HashSet<String>,
    /// The parts of syntax that has no form of its own.
    parts: Vec<Node>,
}

impl<'a> Visitor<'a> for Lowering {
    fn visit_expr(&mut self, expr: &'a Expr) {
        let part = self.expression(expr);
        self.parts.push(part);
    }

    fn visit_pattern(&mut self, pattern: &'a ast::Pattern) {
        let name = match pattern {
            ast::Pattern::MatchAs(it) => it.name.as_ref(),
            ast::Pattern::MatchStar(it) => it.name.as_ref(),
            ast::Pattern::MatchMapping(it) => it.rest.as_ref(),
            _ => None,
        };
        let part = name.map(|name| self.bind_untracked(name));
        self.parts.extend(part);
        if self.depth.enter() {
            visitor::walk_pattern(self, pattern);
            self.depth.leave();
        }
    }
}

impl Lowering {
    fn parts_of(&mut self, walk: impl FnOnce(&mut Self)) -> Vec<Node> {
        let first = self.parts.len();
        walk(self);
        self.parts.split_off(first)
    }

    fn bind(&mut self, name: &str, at: Span) -> Node {
        self.bound.push(name.to_owned());
        Node::name(name, at)
    }

    fn bind_untracked(&mut self, name: &ast::Identifier) -> Node {
        self.bind(name, span(name)).assign(Kind::Other(Vec::new()).at(span(name)))
    }

    fn block(&mut self, body: &[Stmt]) -> Node {
        let at = body.first().map(span).unwrap_or_default();
        Kind::Block(body.iter().map(|statement| self.statement(statement)).collect()).at(at)
    }

    fn optional(&mut self, expr: Option<&Expr>, at: Span) -> Node {
        expr.map_or(Kind::Null.at(at), |expr| self.expression(expr))
    }

    fn statement(&mut self, statement: &Stmt) -> Node {
        let at = span(statement);
        if !self.depth.enter() {
            return Kind::Null.at(at);
        }
        let kind = match statement {
            Stmt::Expr(it) => self.expression(&it.value).kind,
            Stmt::FunctionDef(it) => self.definition(it, false),
            Stmt::ClassDef(it) => self.class(it),
            Stmt::Return(it) => self.optional(it.value.as_deref(), at).returned(),
            Stmt::Delete(it) => Kind::Block(it.targets.iter().map(|target| self.deletion(target)).collect()),
            Stmt::Assign(it) => {
                let value = self.expression(&it.value);
                match it.targets.as_slice() {
                    [target] => self.expression(target).assign(value).kind,
                    targets => {
                        holding(value, targets.iter().map(|it| self.expression(it).assign(Node::name(HELD, at))))
                    }
                }
            }
            Stmt::AugAssign(it) => {
                let value = self.binary(it.op, &it.target, &it.value).at(at);
                // `+=` changes a list in place, under its other names too.
                let old = self.expression(&it.target).untracked();
                holding(value, [old, self.expression(&it.target).assign(Node::name(HELD, at))])
            }
            Stmt::AnnAssign(it) => {
                let assigned =
                    it.value.as_ref().map(|value| self.expression(&it.target).assign(self.expression(value)));
                Kind::Block(assigned.into_iter().chain([self.expression(&it.annotation)]).collect())
            }
            Stmt::For(it) => {
                let (target, items) = (self.expression(&it.target), self.expression(&it.iter));
                let each = Kind::Each(target.into(), items.into(), self.block(&it.body).into());
                Kind::Block(vec![each.at(at), self.block(&it.orelse).within(Kind::Maybe)])
            }
            Stmt::While(it) => {
                let pass = Kind::Block(vec![self.expression(&it.test), self.block(&it.body)]).at(at);
                Kind::Block(vec![pass.within(Kind::Repeat), self.block(&it.orelse).within(Kind::Maybe)])
            }
            Stmt::If(it) => self.branch(Some(&it.test), &it.body, &it.elif_else_clauses).kind,
            Stmt::With(it) => {
                let mut steps = Vec::new();
                for item in &it.items {
                    let value = self.expression(&item.context_expr);
                    steps.push(match &item.optional_vars {
                        Some(target) => self.expression(target).assign(value),
                        None => value,
                    });
                }
                // A context manager can swallow an exception, and so cut its body short.
                let body = self.block(&it.body);
                let is_open = |item: &ast::WithItem| {
                    let callee = item.context_expr.as_call_expr().and_then(|call| call.func.as_name_expr());
                    callee.is_some_and(|name| name.id == "open")
                };
                steps.push(if it.items.iter().all(is_open) { body } else { body.within(Kind::Maybe) });
                Kind::Block(steps)
            }
            Stmt::Match(it) => {
                let mut steps = vec![self.expression(&it.subject).untracked()];
                for case in &it.cases {
                    let mut parts = self.parts_of(|this| this.visit_pattern(&case.pattern));
                    parts.extend([self.optional(case.guard.as_deref(), at), self.block(&case.body)]);
                    steps.push(Kind::Block(parts).at(at).within(Kind::Maybe));
                }
                Kind::Block(steps)
            }
            Stmt::Try(it) => {
                let mut steps = vec![self.block(&it.body)];
                for ast::ExceptHandler::ExceptHandler(handler) in &it.handlers {
                    let mut parts = vec![self.optional(handler.type_.as_deref(), at)];
                    parts.extend(handler.name.as_ref().map(|name| self.bind_untracked(name)));
                    parts.push(self.block(&handler.body));
                    steps.push(Kind::Block(parts).at(at));
                }
                steps.extend([self.block(&it.orelse), self.block(&it.finalbody)]);
                Kind::Block(steps.into_iter().map(|step| step.within(Kind::Maybe)).collect())
            }
            Stmt::Import(it) => Kind::Block(it.names.iter().map(|alias| self.import(alias)).collect()),
            Stmt::ImportFrom(it) => {
                let module = ".".repeat(it.level as usize) + it.module.as_deref().unwrap_or_default();
                let import = |alias: &ast::Alias| {
                    let value = Kind::ImportFrom(module.clone(), alias.name.to_string()).at(span(alias));
                    self.bind(alias.asname.as_ref().unwrap_or(&alias.name), span(alias)).assign(value)
                };
                Kind::Block(it.names.iter().map(import).collect())
            }
            Stmt::Global(ast::StmtGlobal { names, .. }) | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                self.outer.extend(names.iter().map(ToString::to_string));
                Kind::Null
            }
            Stmt::Break(_) | Stmt::Continue(_) => Kind::Leave,
            Stmt::Raise(_) => {
                let parts = self.parts_of(|this| visitor::walk_stmt(this, statement));
                Kind::Block(vec![Kind::Other(parts).at(at), Kind::Leave.at(at)])
            }
            Stmt::Assert(_) | Stmt::TypeAlias(_) | Stmt::Pass(_) => {
                Kind::Block(self.parts_of(|this| visitor::walk_stmt(this, statement)))
            }
            Stmt::IpyEscapeCommand(_) => Kind::Unsupported("an IPython command"),
        };
        self.depth.leave();
        kind.at(at)
    }

    fn branch(&mut self, test: Option<&Expr>, body: &[Stmt], rest: &[ast::ElifElseClause]) -> Node {
        let Some(test) = test else { return self.block(body) };
        let (test, body) = (self.expression(test), self.block(body));
        let mut otherwise = Kind::Null.at(test.span);
        if let Some((next, rest)) = rest.split_first()
            && self.depth.enter()
        {
            otherwise = self.branch(next.test.as_ref(), &next.body, rest);
            self.depth.leave();
        }
        test.within(|test| Kind::If(test, body.into(), otherwise.into()))
    }

    fn deletion(&mut self, target: &Expr) -> Node {
        let at = span(target);
        match target {
            // The builtin of that name shows through again.
            Expr::Name(it) => self.bind(&it.id, at).assign(Kind::Import("builtins".into()).at(at).attribute(&it.id)),
            Expr::Subscript(it) => {
                let pop = self.expression(&it.value).attribute("pop");
                Kind::Call(pop.into(), vec![self.expression(&it.slice)]).at(at)
            }
            _ => self.expression(target).assign(Kind::Other(Vec::new()).at(at)),
        }
    }

    fn import(&mut self, alias: &ast::Alias) -> Node {
        let at = span(alias);
        let module = |name: &str| Kind::Import(name.to_owned()).at(at);
        match (&alias.asname, alias.name.split_once('.')) {
            (None, Some((top, _))) => {
                Kind::Block(vec![module(&alias.name), self.bind(top, at).assign(module(top))]).at(at)
            }
            (name, _) => self.bind(name.as_ref().unwrap_or(&alias.name), at).assign(module(&alias.name)),
        }
    }

    /// Binds a function or class to its name, or makes it a field of the class that it is a `member` of.
    fn named(&mut self, name: &ast::Identifier, mut value: Node, decorators: &[ast::Decorator], member: bool) -> Kind {
        self.depth.is_passed |= decorators.len() > MAX_DECORATORS;
        for decorator in decorators.iter().rev().take(MAX_DECORATORS) {
            let at = span(decorator);
            let call = Kind::Call(self.expression(&decorator.expression).into(), vec![Node::name(HELD, at)]).at(at);
            value = holding(value, [Kind::Either(Node::name(HELD, at).into(), call.into()).at(at)]).at(at);
        }
        if member { value.field(name).kind } else { self.bind(name, span(name)).assign(value).kind }
    }

    fn definition(&mut self, it: &ast::StmtFunctionDef, member: bool) -> Kind {
        let is_static = |it: &ast::Decorator| it.expression.as_name_expr().is_some_and(|it| it.id == "staticmethod");
        let takes_self = member && !it.decorator_list.iter().any(is_static);
        let mut steps = vec![self.optional(it.returns.as_deref(), span(&it.name))];
        steps.push(
            self.function(&it.name, Some(&it.parameters), takes_self, span(&it.name), |this| this.block(&it.body)),
        );
        self.named(&it.name, Kind::Block(steps).at(span(&it.name)), &it.decorator_list, member)
    }

    fn function(
        &mut self,
        name: &str,
        declared: Option<&ast::Parameters>,
        takes_self: bool,
        at: Span,
        body: impl FnOnce(&mut Self) -> Node,
    ) -> Node {
        let (mut steps, mut parameters, mut names) = (Vec::new(), Vec::new(), Vec::new());
        for parameter in declared.into_iter().flatten() {
            let at = span(parameter.name());
            let mut pattern = Node::name(parameter.name(), at);
            steps.extend(parameter.annotation().map(|annotation| self.expression(annotation)));
            if let Some(default) = parameter.default() {
                // A default is worked out where the function is defined.
                let held = format!("<default {}>", at.start);
                steps.push(self.bind(&held, at).assign(self.expression(default)));
                pattern = Kind::Either(pattern.into(), Node::name(&held, at).into()).at(at);
            }
            parameters.push(if parameter.is_variadic() { pattern.within(Kind::Spread) } else { pattern });
            names.push(parameter.name().to_string());
        }
        let enclosing = (mem::replace(&mut self.bound, names), mem::take(&mut self.outer));
        let mut body = body(self);
        if takes_self && parameters.first().is_some_and(|first| matches!(first.kind, Kind::Name(_))) {
            body = Kind::Block(vec![parameters.remove(0).assign(Node::name(THIS, at)), body]).at(at);
        }
        let (mut locals, outer) =
            (mem::replace(&mut self.bound, enclosing.0), mem::replace(&mut self.outer, enclosing.1));
        locals.retain(|name| !outer.contains(name));
        steps.push(Kind::Function(Function { name: name.to_owned(), parameters, locals, body }.into()).at(at));
        Kind::Block(steps).at(at)
    }

    fn class(&mut self, it: &ast::StmtClassDef) -> Kind {
        let at = span(&it.name);
        let bases = self.parts_of(|this| it.arguments.iter().for_each(|bases| this.visit_arguments(bases)));
        let mut members: Vec<_> = bases.into_iter().map(|base| base.within(Kind::Spread)).collect();
        for statement in &it.body {
            members.push(match statement {
                Stmt::FunctionDef(method) if self.depth.enter() => {
                    let field = self.definition(method, true).at(span(method));
                    self.depth.leave();
                    field
                }
                Stmt::Assign(field) if let [Expr::Name(name)] = field.targets.as_slice() => {
                    self.expression(&field.value).field(&name.id)
                }
                _ => self.class_statement(statement),
            });
        }
        self.named(&it.name, Kind::Class(members).at(at), &it.decorator_list, false)
    }

    /// A statement in a class body whose names do not become tracked fields.
    fn class_statement(&mut self, statement: &Stmt) -> Node {
        let at = span(statement);
        let enclosing = mem::take(&mut self.bound);
        let body = self.statement(statement).within(Kind::Maybe);
        let names = mem::replace(&mut self.bound, enclosing);
        let values = Kind::Other(names.iter().map(|name| Node::name(name, at)).collect()).at(at);
        Kind::Scope(names, Kind::Block(vec![body, values]).at(at).into()).at(at)
    }
}
