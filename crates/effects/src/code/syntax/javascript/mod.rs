//! Lowers JavaScript, TypeScript and JSX.

mod expressions;

use std::mem;

use automode_core::Span;
use oxc_allocator::Allocator;
use oxc_ast::ast::{self, Expression, Statement};
use oxc_ast_visit::Visit;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType};

use super::{Depth, EXPORTS, Kind, Node};
use crate::code::parsing::Unparsed;

pub(super) fn parse(file: &str, text: &str) -> Result<Node, Unparsed> {
    let source_type = match file.rsplit('.').next() {
        Some("ts" | "mts" | "cts") => SourceType::ts(),
        Some("tsx") => SourceType::tsx(),
        _ => SourceType::jsx(),
    };
    let allocator = Allocator::default();
    let options = ParseOptions { allow_return_outside_function: true, preserve_parens: false, ..Default::default() };
    let parsed = Parser::new(&allocator, text, source_type.with_unambiguous(true)).with_options(options).parse();
    if let Some(error) = parsed.diagnostics.iter().next() {
        let start = error.labels.iter().next().map_or(0, |label| label.offset() as usize);
        return Err(Unparsed::Invalid(error.message.to_string(), (start..start + 1).into()));
    }
    let mut lowering = Lowering::default();
    let body = lowering.block(&parsed.program.body);
    let variables = mem::take(&mut lowering.variables);
    lowering.depth.finish(body.within(|body| Kind::Scope(variables, body)))
}

fn span(node: &impl GetSpan) -> Span {
    (node.span().start as usize..node.span().end as usize).into()
}

#[derive(Default)]
struct Lowering {
    depth: Depth,
    /// The names that the current block declares, and those that the current function declares with `var`.
    declared: Vec<String>,
    variables: Vec<String>,
    /// The parts of syntax that has no form of its own.
    parts: Vec<Node>,
}

impl<'a> Visit<'a> for Lowering {
    fn visit_expression(&mut self, it: &Expression<'a>) {
        let part = self.expression(it);
        self.parts.push(part);
    }

    fn visit_identifier_reference(&mut self, it: &ast::IdentifierReference<'a>) {
        self.parts.push(Node::name(&it.name, span(it)));
    }

    fn visit_ts_type(&mut self, _: &ast::TSType<'a>) {}
}

impl Lowering {
    fn parts_of(&mut self, walk: impl FnOnce(&mut Self)) -> Vec<Node> {
        let first = self.parts.len();
        walk(self);
        self.parts.split_off(first)
    }

    fn declare(&mut self, name: &ast::BindingIdentifier<'_>) -> Node {
        self.declared.push(name.name.to_string());
        Node::name(&name.name, span(name))
    }

    fn scoped(&mut self, lower: impl FnOnce(&mut Self) -> Node) -> Node {
        let first = self.declared.len();
        let body = lower(self);
        let names = self.declared.split_off(first);
        if names.is_empty() { body } else { body.within(|body| Kind::Scope(names, body)) }
    }

    fn block(&mut self, body: &[Statement<'_>]) -> Node {
        self.scoped(|this| this.statements(body))
    }

    /// Imports and function declarations take effect before the other statements.
    fn statements(&mut self, body: &[Statement<'_>]) -> Node {
        let is_hoisted = |statement: &&Statement<'_>| match statement {
            Statement::ExportDeclaration(it) => matches!(it.declaration, ast::Declaration::FunctionDeclaration(_)),
            other => matches!(other, Statement::FunctionDeclaration(_) | Statement::ImportDeclaration(_)),
        };
        let ordered = body.iter().filter(is_hoisted).chain(body.iter().filter(|statement| !is_hoisted(statement)));
        Kind::Block(ordered.map(|statement| self.statement(statement)).collect())
            .at(body.first().map(span).unwrap_or_default())
    }

    fn optional(&mut self, expression: Option<&Expression<'_>>, at: Span) -> Node {
        expression.map_or(Kind::Null.at(at), |expression| self.expression(expression))
    }

    fn statement(&mut self, statement: &Statement<'_>) -> Node {
        let at = span(statement);
        if !self.depth.enter() {
            return Kind::Null.at(at);
        }
        let repeat = |steps| Kind::Block(steps).at(at).within(Kind::Repeat);
        let kind = match statement {
            Statement::ExpressionStatement(it) => self.expression(&it.expression).kind,
            Statement::BlockStatement(it) => self.block(&it.body).kind,
            Statement::IfStatement(it) => {
                let (test, then) = (self.expression(&it.test), self.statement(&it.consequent));
                let otherwise = it.alternate.as_ref().map_or(Kind::Null.at(at), |it| self.statement(it));
                Kind::If(test.into(), then.into(), otherwise.into())
            }
            Statement::WhileStatement(it) => repeat(vec![self.expression(&it.test), self.statement(&it.body)]).kind,
            Statement::DoWhileStatement(it) => {
                repeat(vec![self.statement(&it.body).within(Kind::Maybe), self.expression(&it.test)]).kind
            }
            Statement::ForStatement(it) => {
                let lower = |this: &mut Self| {
                    let first = match &it.init {
                        Some(ast::ForStatementInit::VariableDeclaration(it)) => this.variables(it).at(at),
                        other => this.optional(other.as_ref().and_then(|it| it.as_expression()), at),
                    };
                    let (test, body) = (this.optional(it.test.as_ref(), at), this.statement(&it.body));
                    let pass = vec![test, body.within(Kind::Maybe), this.optional(it.update.as_ref(), at)];
                    Kind::Block(vec![first, repeat(pass)]).at(at)
                };
                self.scoped(lower).kind
            }
            Statement::ForOfStatement(it) => {
                let items = self.expression(&it.right);
                self.each(&it.left, items, &it.body)
            }
            Statement::ForInStatement(it) => {
                let keys = self.expression(&it.right).untracked();
                self.each(&it.left, keys, &it.body)
            }
            Statement::SwitchStatement(it) => {
                let mut steps = vec![self.expression(&it.discriminant)];
                let lower = |this: &mut Self| {
                    for case in &it.cases {
                        steps.push(this.optional(case.test.as_ref(), at).within(Kind::Maybe));
                        steps.push(this.statements(&case.consequent).within(Kind::Maybe));
                    }
                    Kind::Block(steps).at(at)
                };
                self.scoped(lower).kind
            }
            Statement::TryStatement(it) => {
                let mut steps = vec![self.block(&it.block.body)];
                steps.extend(it.handler.as_ref().map(|handler| {
                    self.scoped(|this| {
                        let error = handler.param.as_ref().map(|it| this.pattern(&it.pattern));
                        let error = error.map(|error| error.assign(Kind::Other(Vec::new()).at(at)));
                        Kind::Block(error.into_iter().chain([this.block(&handler.body.body)]).collect()).at(at)
                    })
                }));
                steps.extend(it.finalizer.as_ref().map(|finalizer| self.block(&finalizer.body)));
                Kind::Block(steps.into_iter().map(|step| step.within(Kind::Maybe)).collect())
            }
            Statement::LabeledStatement(it) => Kind::Maybe(self.statement(&it.body).into()),
            Statement::ReturnStatement(it) => self.optional(it.argument.as_ref(), at).returned(),
            Statement::ThrowStatement(it) => {
                Kind::Block(vec![self.expression(&it.argument).untracked(), Kind::Leave.at(at)])
            }
            Statement::BreakStatement(_) | Statement::ContinueStatement(_) => Kind::Leave,
            Statement::EmptyStatement(_) | Statement::DebuggerStatement(_) => Kind::Null,
            Statement::WithStatement(_) => Kind::Unsupported("a `with` statement"),
            _ => match statement.as_declaration() {
                Some(declaration) => self.declaration(declaration),
                None => self.module_statement(statement),
            },
        };
        self.depth.leave();
        kind.at(at)
    }

    fn each(&mut self, left: &ast::ForStatementLeft<'_>, items: Node, body: &Statement<'_>) -> Kind {
        let at = items.span;
        let lower = |this: &mut Self| {
            let target = match left {
                ast::ForStatementLeft::VariableDeclaration(it) => {
                    it.declarations.first().map(|first| this.declarator(it, first))
                }
                other => other.as_assignment_target().map(|target| this.target(target)),
            };
            Kind::Each(target.unwrap_or(Kind::Null.at(at)).into(), items.into(), this.statement(body).into()).at(at)
        };
        self.scoped(lower).kind
    }

    fn declarator(&mut self, all: &ast::VariableDeclaration<'_>, one: &ast::VariableDeclarator<'_>) -> Node {
        let first = self.declared.len();
        let pattern = self.pattern(&one.id);
        if all.kind.is_var() {
            self.variables.extend(self.declared.drain(first..));
        }
        pattern
    }

    fn variables(&mut self, it: &ast::VariableDeclaration<'_>) -> Kind {
        let lower = |one: &ast::VariableDeclarator<'_>| {
            let pattern = self.declarator(it, one);
            // `var x;` leaves an earlier value in place.
            (one.init.is_some() || !it.kind.is_var())
                .then(|| pattern.assign(self.optional(one.init.as_ref(), span(one))))
        };
        Kind::Block(it.declarations.iter().filter_map(lower).collect())
    }

    fn declaration(&mut self, declaration: &ast::Declaration<'_>) -> Kind {
        let at = span(declaration);
        let (name, value) = match declaration {
            _ if declaration.declare() => return Kind::Null,
            ast::Declaration::VariableDeclaration(it) => return self.variables(it),
            ast::Declaration::FunctionDeclaration(it) if it.body.is_some() => (it.id.as_ref(), self.function(it)),
            ast::Declaration::ClassDeclaration(it) => (it.id.as_ref(), self.class(it)),
            ast::Declaration::TSEnumDeclaration(it) => {
                (Some(&it.id), Kind::Other(self.parts_of(|this| this.visit_ts_enum_declaration(it))).at(at))
            }
            ast::Declaration::TSImportEqualsDeclaration(_) | ast::Declaration::TSNamespaceDeclaration(_) => {
                return Kind::Unsupported("a TypeScript namespace or `import =`");
            }
            _ => return Kind::Null,
        };
        self.named(name, value).kind
    }

    fn named(&mut self, name: Option<&ast::BindingIdentifier<'_>>, value: Node) -> Node {
        match name {
            Some(name) => self.declare(name).assign(value),
            None => value,
        }
    }

    fn module_statement(&mut self, statement: &Statement<'_>) -> Kind {
        let at = span(statement);
        let export = |name: &str, value: Node| Node::name(EXPORTS, at).attribute(name).assign(value);
        let module = |source: &ast::StringLiteral<'_>| Kind::Import(source.value.to_string()).at(at);
        let mut steps = Vec::new();
        match statement {
            Statement::ImportDeclaration(it) if it.import_kind.is_value() => {
                steps.push(module(&it.source));
                for specifier in it.specifiers.iter().flatten() {
                    let value = match specifier {
                        ast::ImportDeclarationSpecifier::ImportSpecifier(one) if one.import_kind.is_type() => continue,
                        ast::ImportDeclarationSpecifier::ImportSpecifier(one) => {
                            module(&it.source).attribute(&one.imported.name())
                        }
                        ast::ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => {
                            module(&it.source).attribute("default")
                        }
                        ast::ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => module(&it.source),
                    };
                    steps.push(self.declare(specifier.local()).assign(value));
                }
            }
            Statement::ExportDeclaration(it) => {
                let first = (self.declared.len(), self.variables.len());
                steps.push(self.declaration(&it.declaration).at(at));
                let names = self.declared[first.0..].iter().chain(&self.variables[first.1..]);
                // An importer sees later assignments to an exported variable, which one stored value would hide.
                let is_live =
                    matches!(&it.declaration, ast::Declaration::VariableDeclaration(it) if !it.kind.is_const());
                let value = |name: &str| if is_live { Node::name(name, at).untracked() } else { Node::name(name, at) };
                steps.extend(names.map(|name| export(name, value(name))));
            }
            Statement::ExportNamedDeclaration(it) if it.export_kind.is_value() => {
                let values = it.specifiers.iter().filter(|one| one.export_kind.is_value());
                steps.extend(values.map(|one| export(&one.exported.name(), Node::name(&one.local.name(), at))));
            }
            Statement::ExportFromDeclaration(it) if it.export_kind.is_value() => {
                steps.push(module(&it.source));
                let value = |one: &ast::ExportSpecifier<'_>| module(&it.source).attribute(&one.local.name());
                steps.extend(it.specifiers.iter().map(|one| export(&one.exported.name(), value(one))));
            }
            Statement::ExportAllDeclaration(it) if it.export_kind.is_value() => steps.push(match &it.exported {
                Some(name) => export(&name.name(), module(&it.source)),
                None => {
                    let both = [Node::name(EXPORTS, at), module(&it.source)].map(|part| part.within(Kind::Spread));
                    Node::name(EXPORTS, at).assign(Kind::Record(both.into()).at(at))
                }
            }),
            Statement::ExportDefaultDeclaration(it) => {
                let (name, value) = match &it.declaration {
                    ast::ExportDefaultDeclarationKind::FunctionDeclaration(it) => (it.id.as_ref(), self.function(it)),
                    ast::ExportDefaultDeclarationKind::ClassDeclaration(it) => (it.id.as_ref(), self.class(it)),
                    other => (None, self.optional(other.as_expression(), at)),
                };
                steps.push(export("default", self.named(name, value)));
            }
            Statement::TSExportAssignment(it) => {
                steps.push(Node::name(EXPORTS, at).assign(self.expression(&it.expression)))
            }
            _ => {}
        }
        Kind::Block(steps)
    }
}
