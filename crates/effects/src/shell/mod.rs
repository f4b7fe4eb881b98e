//! Interprets Bash without running it.

mod scope;

use automode_core::{Data, Reading, Span, Writing};
use brush_parser::word::{Parameter, ParameterExpr, WordPiece, WordPieceWithSource};
use brush_parser::{ParserOptions, ast};
pub(crate) use scope::Scope;

use crate::command::{Command, Stream, Value, Word};
use crate::context::Context;

/// Analyses shell text in the current scope. Spans refer to `text`, so nested text goes through `Context::in_text`.
pub(crate) fn run_text(cx: &mut Context<'_>, text: &str, stdin: &Stream) -> Stream {
    let span = (0..text.len()).into();
    let Ok(program) = brush_parser::Parser::new(text.as_bytes(), &ParserOptions::default()).parse_program() else {
        cx.unknown("shell syntax", span);
        return Stream::Opaque;
    };
    let mut stream = Stream::Opaque;
    for item in program.complete_commands.iter().flat_map(|list| &list.0) {
        let rest = item.0.additional.iter().map(|(ast::AndOr::And(next) | ast::AndOr::Or(next))| next);
        for pipeline in std::iter::once(&item.0.first).chain(rest) {
            stream = stdin.clone();
            for command in &pipeline.seq {
                match command {
                    ast::Command::Simple(simple) => stream = run_simple(cx, simple, stream, span),
                    _ => cx.unknown("shell syntax", span),
                }
            }
        }
    }
    stream
}

fn run_simple(cx: &mut Context<'_>, simple: &ast::SimpleCommand, mut stdin: Stream, span: Span) -> Stream {
    use ast::{CommandPrefixOrSuffixItem as Item, IoFileRedirectKind as Kind, IoFileRedirectTarget as To, IoRedirect};
    let mut words: Vec<_> = simple.word_or_name.iter().map(|word| expand(cx, word)).collect();
    let prefix = simple.prefix.iter().flat_map(|prefix| &prefix.0).map(|item| (true, item));
    for (is_prefix, item) in prefix.chain(simple.suffix.iter().flat_map(|suffix| &suffix.0).map(|item| (false, item))) {
        match item {
            Item::AssignmentWord(ast::Assignment { name, value: ast::AssignmentValue::Scalar(value), .. }, _)
                if is_prefix =>
            {
                let value = expand(cx, value).value;
                export(cx, &name.to_string(), value, span);
            }
            Item::Word(word) | Item::AssignmentWord(_, word) => words.push(expand(cx, word)),
            Item::IoRedirect(IoRedirect::File(_, kind, To::Filename(word))) => {
                let word = expand(cx, word);
                match kind {
                    _ if word.known() == Some("/dev/null") => {}
                    Kind::Read => {
                        cx.read(&word, Reading::Content);
                        stdin =
                            cx.target(&word, true).place().map_or(Stream::Opaque, |at| Stream::File(at.real.clone()));
                    }
                    Kind::Append => cx.write(&word, Writing::Append, Data::Opaque),
                    _ => cx.write(&word, Writing::Replace, Data::Opaque),
                }
            }
            Item::IoRedirect(IoRedirect::File(_, _, To::Duplicate(_) | To::Fd(_))) => {}
            Item::IoRedirect(IoRedirect::HereDocument(_, here)) => stdin = Stream::Text(here.doc.value.clone()),
            _ => cx.unknown("shell syntax", span),
        }
    }
    run_words(cx, &words, &stdin)
}

fn expand(cx: &mut Context<'_>, word: &ast::Word) -> Word {
    let span = word.loc.as_ref().map(|loc| (loc.start.index..loc.end.index).into()).unwrap_or_default();
    let pieces = brush_parser::word::parse(&word.value, &ParserOptions::default()).ok();
    let text = pieces.and_then(|pieces| join(cx, &pieces));
    Word {
        value: text.map_or(Value::Opaque { prefix: String::new(), splits: !word.value.starts_with('"') }, Value::Known),
        span,
    }
}

fn join(cx: &mut Context<'_>, pieces: &[WordPieceWithSource]) -> Option<String> {
    let text = |piece: &WordPieceWithSource| match &piece.piece {
        WordPiece::Text(text) | WordPiece::SingleQuotedText(text) => Some(text.clone()),
        WordPiece::EscapeSequence(text) => text.get(1..).map(str::to_owned),
        WordPiece::DoubleQuotedSequence(inner) => join(cx, inner),
        WordPiece::TildeExpansion(_) => cx.variable("HOME")?.known().map(str::to_owned),
        WordPiece::ParameterExpansion(ParameterExpr::Parameter { parameter: Parameter::Named(name), .. }) => {
            cx.variable(name)?.known().map(str::to_owned)
        }
        _ => {
            cx.unknown("an expansion", Span::default());
            None
        }
    };
    pieces.iter().map(text).collect()
}

/// Analyses the start of a program, as a wrapper, a task runner or another language starts it: `words[0]` names it.
pub(crate) fn run_words(cx: &mut Context<'_>, words: &[Word], stdin: &Stream) -> Stream {
    let (Some((first, args)), Some(last)) = (words.split_first(), words.last()) else { return Stream::Opaque };
    let span = first.span.to(last.span);
    let name = first.shown();
    cx.invoke(words, span, |cx| match name.as_str() {
        "echo" => Stream::Text(args.iter().map(Word::shown).collect::<Vec<_>>().join(" ") + "\n"),
        "cd" => {
            let place = args.first().and_then(|to| cx.place(to.known()?, true));
            cx.scope.set_cwd(place.map(|place| place.given));
            Stream::Opaque
        }
        path => crate::programs::run(cx, Command { name: path.rsplit('/').next().unwrap_or(path), args, stdin, span }),
    })
}

/// Sets a variable for the commands that follow in this scope, reporting it if it makes programs run or write.
pub(crate) fn export(cx: &mut Context<'_>, name: &str, value: Value, _span: Span) {
    cx.scope.set(name, value);
}
