//! Lowers JavaScript's expressions, patterns, functions and classes.

use std::mem;

use automode_core::Span;
use oxc_ast::ast::{self, Expression};
use oxc_ast_visit::walk;

use super::{Lowering, span};
use crate::code::syntax::{EXPORTS, Function, Kind, Node, Operator, THIS};

impl Lowering {
    fn with_default(&mut self, target: Node, default: Option<&Expression<'_>>) -> Node {
        match default {
            Some(default) => target.within(|target| Kind::Either(target, self.expression(default).into())),
            None => target,
        }
    }

    /// A field of a record, class or pattern. Under a computed key it is a block that ends in the bare `value`.
    fn keyed(&mut self, key: &ast::PropertyKey<'_>, value: Node) -> Node {
        match key.name() {
            Some(name) => value.field(&name),
            None => Kind::Block(vec![self.optional(key.as_expression(), span(key)), value]).at(span(key)),
        }
    }

    pub(super) fn pattern(&mut self, pattern: &ast::BindingPattern<'_>) -> Node {
        let at = span(pattern);
        let (mut parts, rest, kind): (Vec<_>, _, fn(_) -> _) = match pattern {
            ast::BindingPattern::BindingIdentifier(it) => return self.declare(it),
            ast::BindingPattern::AssignmentPattern(it) => {
                let target = self.pattern(&it.left);
                return self.with_default(target, Some(&it.right));
            }
            _ if !self.depth.enter() => return Kind::Null.at(at),
            ast::BindingPattern::ObjectPattern(it) => {
                let field = |it: &ast::BindingProperty<'_>| {
                    let target = self.pattern(&it.value);
                    self.keyed(&it.key, target)
                };
                (it.properties.iter().map(field).collect(), &it.rest, Kind::Record)
            }
            ast::BindingPattern::ArrayPattern(it) => {
                let items = it.elements.iter().map(|it| it.as_ref().map_or(Kind::Null.at(at), |it| self.pattern(it)));
                (items.collect(), &it.rest, Kind::List)
            }
        };
        parts.extend(rest.as_ref().map(|rest| self.pattern(&rest.argument).within(Kind::Spread)));
        self.depth.leave();
        kind(parts).at(at)
    }

    pub(super) fn target(&mut self, target: &ast::AssignmentTarget<'_>) -> Node {
        match target.as_simple_assignment_target() {
            Some(simple) => self.simple_target(simple),
            // Each name and object in a destructuring assignment receives a value that is not known.
            None => Kind::Other(self.parts_of(|this| walk::walk_assignment_target(this, target))).at(span(target)),
        }
    }

    fn simple_target(&mut self, target: &ast::SimpleAssignmentTarget<'_>) -> Node {
        match (target, target.as_member_expression()) {
            (ast::SimpleAssignmentTarget::AssignmentTargetIdentifier(it), _) => Node::name(&it.name, span(target)),
            (_, Some(member)) => self.member(member).at(span(target)),
            _ => self.optional(target.get_expression(), span(target)),
        }
    }

    pub(super) fn function(&mut self, it: &ast::Function<'_>) -> Node {
        let name = it.id.as_ref().map_or("", |id| &id.name);
        let body = it.body.as_ref().map_or(&[][..], |body| &body.statements);
        self.callable(name, &it.params, span(it), |this| this.statements(body))
    }

    fn callable(
        &mut self,
        name: &str,
        declared: &ast::FormalParameters<'_>,
        at: Span,
        body: impl FnOnce(&mut Self) -> Node,
    ) -> Node {
        let enclosing = (mem::take(&mut self.declared), mem::take(&mut self.variables));
        let mut parameters = Vec::new();
        for parameter in &declared.items {
            let target = self.pattern(&parameter.pattern);
            parameters.push(self.with_default(target, parameter.initializer.as_deref()));
        }
        parameters.extend(declared.rest.as_ref().map(|it| self.pattern(&it.rest.argument).within(Kind::Spread)));
        let body = body(self);
        let mut locals = mem::replace(&mut self.declared, enclosing.0);
        locals.extend(mem::replace(&mut self.variables, enclosing.1));
        Kind::Function(Function { name: name.to_owned(), parameters, locals, body }.into()).at(at)
    }

    pub(super) fn class(&mut self, it: &ast::Class<'_>) -> Node {
        let mut members: Vec<_> =
            it.heritage.iter().map(|base| self.expression(&base.expression).within(Kind::Spread)).collect();
        let mut decorators: Vec<_> = it.decorators.iter().collect();
        for element in &it.body.body {
            let at = span(element);
            let (key, value) = match element {
                ast::ClassElement::MethodDefinition(it) => {
                    decorators
                        .extend(it.decorators.iter().chain(it.value.params.items.iter().flat_map(|it| &it.decorators)));
                    let method = self.function(&it.value);
                    (&it.key, if it.kind.is_accessor() { method.untracked() } else { method })
                }
                ast::ClassElement::PropertyDefinition(it) => {
                    decorators.extend(&it.decorators);
                    (&it.key, self.optional(it.value.as_ref(), at))
                }
                ast::ClassElement::AccessorProperty(it) => {
                    decorators.extend(&it.decorators);
                    (&it.key, self.optional(it.value.as_ref(), at))
                }
                ast::ClassElement::StaticBlock(it) => {
                    members.push(self.block(&it.body));
                    continue;
                }
                ast::ClassElement::TSIndexSignature(_) => continue,
            };
            members.push(self.keyed(key, value));
        }
        members.extend(decorators.first().map(|it| Kind::Unsupported("a decorator").at(span(*it))));
        Kind::Class(members).at(span(it))
    }

    fn member(&mut self, it: &ast::MemberExpression<'_>) -> Kind {
        let object = self.expression(it.object());
        match it {
            ast::MemberExpression::StaticMemberExpression(it) => match (&object.kind, it.property.name.as_str()) {
                (Kind::Name(name), EXPORTS) if name == "module" => Kind::Name(EXPORTS.to_owned()),
                (_, name) => object.attribute(name).kind,
            },
            ast::MemberExpression::PrivateFieldExpression(it) => object.attribute(&it.field.name).kind,
            ast::MemberExpression::ComputedMemberExpression(it) => {
                Kind::Index(object.into(), self.expression(&it.expression).into())
            }
        }
    }

    fn call(&mut self, callee: &Expression<'_>, arguments: &[ast::Argument<'_>]) -> Kind {
        let lower = |argument: &ast::Argument<'_>| match argument {
            ast::Argument::SpreadElement(it) => self.expression(&it.argument).within(Kind::Spread),
            other => self.optional(other.as_expression(), span(other)),
        };
        let arguments = arguments.iter().map(lower).collect();
        Kind::Call(self.expression(callee).into(), arguments)
    }

    fn template(&mut self, it: &ast::TemplateLiteral<'_>) -> Kind {
        let mut parts = Vec::new();
        for (index, text) in it.quasis.iter().enumerate() {
            parts.push(Kind::Text(text.value.cooked.unwrap_or(text.value.raw).to_string()).at(span(text)));
            parts.extend(it.expressions.get(index).map(|part| self.expression(part)));
        }
        Kind::Template(parts)
    }

    fn property(&mut self, property: &ast::ObjectPropertyKind<'_>) -> Node {
        match property {
            ast::ObjectPropertyKind::SpreadProperty(it) => self.expression(&it.argument).within(Kind::Spread),
            ast::ObjectPropertyKind::ObjectProperty(it) => {
                let value = self.expression(&it.value);
                self.keyed(&it.key, if it.kind == ast::PropertyKind::Init { value } else { value.untracked() })
            }
        }
    }

    fn binary(&mut self, it: &ast::BinaryExpression<'_>) -> Kind {
        use ast::BinaryOperator as Is;
        let (left, right) = (self.expression(&it.left), self.expression(&it.right));
        match it.operator {
            Is::Addition => Kind::Binary(Operator::Add, left.into(), right.into()),
            Is::Equality | Is::StrictEquality => Kind::Binary(Operator::Equal, left.into(), right.into()),
            Is::Inequality | Is::StrictInequality => {
                Kind::Not(Kind::Binary(Operator::Equal, left.into(), right.into()).at(span(it)).into())
            }
            _ => Kind::Block(vec![left, right, Kind::Number(None).at(span(it))]),
        }
    }

    fn assignment(&mut self, it: &ast::AssignmentExpression<'_>) -> Kind {
        let value = self.expression(&it.right);
        let value = match it.operator {
            ast::AssignmentOperator::Assign => value.kind,
            ast::AssignmentOperator::Addition => {
                Kind::Binary(Operator::Add, self.target(&it.left).into(), value.into())
            }
            operator if operator.is_logical() => Kind::Either(self.target(&it.left).into(), value.into()),
            _ => Kind::Block(vec![value, Kind::Number(None).at(span(it))]),
        };
        self.target(&it.left).assign(value.at(span(&it.right))).kind
    }

    pub(super) fn expression(&mut self, expression: &Expression<'_>) -> Node {
        let expression = expression.get_inner_expression();
        let at = span(expression);
        if !self.depth.enter() {
            return Kind::Null.at(at);
        }
        let kind = match expression {
            Expression::StringLiteral(it) => Kind::Text(it.value.to_string()),
            Expression::NumericLiteral(it) => Kind::Number(it.raw.and_then(|raw| raw.parse().ok())),
            Expression::BooleanLiteral(it) => Kind::Bool(it.value),
            Expression::NullLiteral(_) => Kind::Null,
            Expression::TemplateLiteral(it) => self.template(it),
            Expression::Identifier(it) if it.name == "undefined" => Kind::Null,
            Expression::Identifier(it) => Kind::Name(it.name.to_string()),
            Expression::ThisExpression(_) => Kind::Name(THIS.to_owned()),
            Expression::ImportMeta(_) => Kind::Name("import.meta".to_owned()),
            Expression::ImportExpression(it) => Kind::Call(
                Node::name("import", at).into(),
                vec![self.expression(&it.source), self.optional(it.options.as_ref(), at)],
            ),
            Expression::CallExpression(it) => self.call(&it.callee, &it.arguments),
            Expression::NewExpression(it) => self.call(&it.callee, &it.arguments),
            Expression::TaggedTemplateExpression(it) => {
                let text = self.template(&it.quasi).at(at);
                Kind::Call(
                    self.expression(&it.tag).into(),
                    vec![
                        text.within(|text| Kind::List(vec![*text])),
                        Kind::Other(Vec::new()).at(at).within(Kind::Spread),
                    ],
                )
            }
            Expression::ChainExpression(it) => match &it.expression {
                ast::ChainElement::CallExpression(it) => self.call(&it.callee, &it.arguments),
                ast::ChainElement::TSNonNullExpression(it) => self.expression(&it.expression).kind,
                other => other.as_member_expression().map_or(Kind::Null, |member| self.member(member)),
            },
            Expression::ArrayExpression(it) => {
                let lower = |item: &ast::ArrayExpressionElement<'_>| match item {
                    ast::ArrayExpressionElement::SpreadElement(it) => {
                        self.expression(&it.argument).within(Kind::Spread)
                    }
                    other => self.optional(other.as_expression(), at),
                };
                Kind::List(it.elements.iter().map(lower).collect())
            }
            Expression::ObjectExpression(it) => {
                Kind::Record(it.properties.iter().map(|it| self.property(it)).collect())
            }
            Expression::FunctionExpression(it) => {
                let lower = |this: &mut Self| {
                    let function = this.function(it);
                    this.named(it.id.as_ref(), function)
                };
                self.scoped(lower).kind
            }
            Expression::ArrowFunctionExpression(it) => {
                let body = |this: &mut Self| match &it.body {
                    ast::ArrowFunctionBody::FunctionBody(body) => this.statements(&body.statements),
                    other => this.optional(other.as_expression(), at).within(Kind::Result),
                };
                self.callable("", &it.params, at, body).kind
            }
            Expression::ClassExpression(it) => self.class(it).kind,
            Expression::AssignmentExpression(it) => self.assignment(it),
            Expression::UpdateExpression(it) => self.simple_target(&it.argument).assign(Kind::Number(None).at(at)).kind,
            Expression::BinaryExpression(it) => self.binary(it),
            Expression::LogicalExpression(it) => {
                Kind::Either(self.expression(&it.left).into(), self.expression(&it.right).into())
            }
            Expression::ConditionalExpression(it) => {
                let (test, then) = (self.expression(&it.test), self.expression(&it.consequent));
                Kind::If(test.into(), then.into(), self.expression(&it.alternate).into())
            }
            Expression::UnaryExpression(it) => {
                let (operand, untracked) = (self.expression(&it.argument), Kind::Other(Vec::new()).at(at));
                match it.operator {
                    ast::UnaryOperator::LogicalNot => Kind::Not(operand.into()),
                    ast::UnaryOperator::Delete => operand.assign(untracked).kind,
                    _ => Kind::Block(vec![operand, untracked]),
                }
            }
            Expression::SequenceExpression(it) => {
                Kind::Block(it.expressions.iter().map(|it| self.expression(it)).collect())
            }
            Expression::AwaitExpression(it) => self.expression(&it.argument).kind,
            Expression::YieldExpression(it) => {
                let item = self.optional(it.argument.as_ref(), at);
                if it.delegate { item.within(Kind::Spread) } else { item }.yielded()
            }
            _ => match expression.as_member_expression() {
                Some(member) => self.member(member),
                None => Kind::Other(self.parts_of(|this| walk::walk_expression(this, expression))),
            },
        };
        self.depth.leave();
        kind.at(at)
    }
}
