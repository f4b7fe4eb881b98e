//! Lowers Python's expressions.

use automode_core::Span;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr};

use super::{Lowering, span};
use crate::code::syntax::{Kind, Node, Operator};

impl Lowering {
    pub(super) fn binary(&mut self, operator: ast::Operator, left: &Expr, right: &Expr) -> Kind {
        let (left, right) = (self.expression(left), self.expression(right));
        let operator = match operator {
            ast::Operator::Add => Operator::Add,
            ast::Operator::Div => Operator::Divide,
            ast::Operator::Mod => Operator::Remainder,
            _ => return Kind::Other(vec![left, right]),
        };
        Kind::Binary(operator, left.into(), right.into())
    }

    fn comprehension(&mut self, clauses: &[ast::Comprehension], item: &mut dyn FnMut(&mut Self) -> Node) -> Node {
        let Some((clause, inner)) = clauses.split_first() else { return item(self) };
        let at = span(clause);
        if !self.depth.enter() {
            return Kind::Null.at(at);
        }
        let (held, first) = (format!("<items {}>", at.start), self.bound.len());
        let target = self.expression(&clause.target);
        let names = self.bound.split_off(first);
        let items = self.bind(&held, at).assign(self.expression(&clause.iter));
        let mut steps: Vec<_> = clause.ifs.iter().map(|test| self.expression(test)).collect();
        let body = self.comprehension(inner, item);
        steps.push(if inner.is_empty() { body } else { body.within(Kind::Spread) });
        let each = Kind::Each(target.into(), Node::name(&held, at).into(), Kind::Block(steps).at(at).into());
        self.depth.leave();
        Kind::Block(vec![items, Kind::Scope(names, each.at(at).into()).at(at)]).at(at)
    }

    fn template(&mut self, it: &ast::ExprFString) -> Kind {
        let mut parts = Vec::new();
        for part in &it.value {
            match part {
                ast::FStringPart::Literal(text) => parts.push(Kind::Text(text.value.to_string()).at(span(text))),
                ast::FStringPart::FString(text) => parts.extend(text.elements.iter().map(|element| match element {
                    ast::InterpolatedStringElement::Literal(text) => Kind::Text(text.value.to_string()).at(span(text)),
                    ast::InterpolatedStringElement::Interpolation(it)
                        if it.format_spec.is_none() && it.debug_text.is_none() && it.conversion.is_none() =>
                    {
                        self.expression(&it.expression)
                    }
                    ast::InterpolatedStringElement::Interpolation(it) => {
                        Kind::Other(self.parts_of(|this| this.visit_interpolated_string_element(element))).at(span(it))
                    }
                })),
            }
        }
        Kind::Template(parts)
    }

    pub(super) fn expression(&mut self, expr: &Expr) -> Node {
        let at = span(expr);
        if !self.depth.enter() {
            return Kind::Null.at(at);
        }
        let kind = match expr {
            Expr::StringLiteral(it) => Kind::Text(it.value.to_str().to_owned()),
            Expr::BytesLiteral(it) => {
                String::from_utf8(it.value.bytes().collect()).map_or(Kind::Other(Vec::new()), Kind::Text)
            }
            Expr::NumberLiteral(it) => Kind::Number(it.value.as_int().and_then(ast::Int::as_i64)),
            Expr::BooleanLiteral(it) => Kind::Bool(it.value),
            Expr::NoneLiteral(_) => Kind::Null,
            Expr::FString(it) => self.template(it),
            Expr::Name(it) if it.ctx.is_store() => self.bind(&it.id, at).kind,
            Expr::Name(it) => Kind::Name(it.id.to_string()),
            Expr::Attribute(it) => self.expression(&it.value).attribute(&it.attr).kind,
            Expr::Subscript(it) if it.slice.is_slice_expr() && it.ctx.is_load() => {
                let bounds = match &*it.slice {
                    Expr::Slice(ast::ExprSlice { lower: Some(lower), upper: None, step: None, .. }) => lower,
                    other => other,
                };
                Kind::Call(self.expression(&it.value).attribute("slice").into(), vec![self.expression(bounds)])
            }
            Expr::Subscript(it) => Kind::Index(self.expression(&it.value).into(), self.expression(&it.slice).into()),
            Expr::Call(it) => {
                let mut arguments: Vec<_> =
                    it.arguments.args.iter().map(|argument| self.expression(argument)).collect();
                arguments.extend(it.arguments.keywords.iter().map(|keyword| match &keyword.arg {
                    Some(name) => self.expression(&keyword.value).field(name),
                    None => self.expression(&keyword.value).untracked().within(Kind::Spread),
                }));
                Kind::Call(self.expression(&it.func).into(), arguments)
            }
            Expr::Starred(it) => Kind::Spread(self.expression(&it.value).into()),
            Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. }) => {
                Kind::List(elts.iter().map(|item| self.expression(item)).collect())
            }
            Expr::Dict(it) => Kind::Record(it.items.iter().map(|item| self.entry(item)).collect()),
            Expr::BinOp(it) => self.binary(it.op, &it.left, &it.right),
            Expr::UnaryOp(it) if it.op == ast::UnaryOp::Not => Kind::Not(self.expression(&it.operand).into()),
            Expr::BoolOp(it) => self.alternatives(&it.values, at).kind,
            Expr::Compare(it) => self.comparison(it),
            Expr::If(it) => {
                let (test, body) = (self.expression(&it.test), self.expression(&it.body));
                Kind::If(test.into(), body.into(), self.expression(&it.orelse).into())
            }
            Expr::Named(it) => self.expression(&it.target).assign(self.expression(&it.value)).kind,
            Expr::Lambda(it) => {
                let body = |this: &mut Self| this.expression(&it.body).within(Kind::Result);
                self.function("", it.parameters.as_deref(), false, at, body).kind
            }
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Expr::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                self.comprehension(generators, &mut |this| this.expression(elt)).kind
            }
            Expr::DictComp(it) => {
                let mut entry = |this: &mut Self| {
                    Kind::Other(vec![this.optional(it.key.as_deref(), at), this.expression(&it.value)]).at(at)
                };
                self.comprehension(&it.generators, &mut entry).untracked().kind
            }
            Expr::Await(it) => self.expression(&it.value).kind,
            Expr::Yield(it) => self.optional(it.value.as_deref(), at).yielded(),
            Expr::YieldFrom(it) => self.expression(&it.value).within(Kind::Spread).yielded(),
            _ => Kind::Other(self.parts_of(|this| visitor::walk_expr(this, expr))),
        };
        self.depth.leave();
        kind.at(at)
    }

    /// `a or b or c`, as a balanced tree.
    fn alternatives(&mut self, values: &[Expr], at: Span) -> Node {
        if values.len() < 2 {
            return self.optional(values.first(), at);
        }
        let (first, second) = values.split_at(values.len() / 2);
        Kind::Either(self.alternatives(first, at).into(), self.alternatives(second, at).into()).at(at)
    }

    fn entry(&mut self, item: &ast::DictItem) -> Node {
        let value = self.expression(&item.value);
        match &item.key {
            Some(Expr::StringLiteral(key)) => value.field(key.value.to_str()),
            Some(key) => Kind::Block(vec![self.expression(key).untracked(), value]).at(span(key)),
            None => value.within(Kind::Spread),
        }
    }

    fn comparison(&mut self, it: &ast::ExprCompare) -> Kind {
        let left = self.expression(&it.left);
        let mut rest: Vec<_> = it.comparators.iter().map(|right| self.expression(right)).collect();
        let (operator, is_negated) = match *it.ops {
            [ast::CmpOp::Eq] => (Operator::Equal, false),
            [ast::CmpOp::NotEq] => (Operator::Equal, true),
            [ast::CmpOp::In] => (Operator::In, false),
            [ast::CmpOp::NotIn] => (Operator::In, true),
            _ => {
                rest.insert(0, left);
                rest.push(Kind::Number(None).at(span(it)));
                return Kind::Block(rest);
            }
        };
        let test = Kind::Binary(operator, left.into(), Kind::Block(rest).at(span(it)).into());
        if is_negated { Kind::Not(test.at(span(it)).into()) } else { test }
    }
}
