//! Perl one-liners that only substitute, select and print. Any other Perl is a program that was not read.

use automode_core::{EffectKind, Purpose, Writing};

use super::lines::WHOLE_LINE;
use super::scanner::Scanner;
use super::sed::edit_in_place;
use super::{inline_text, read_files};
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::programs::{Args, head};

/// The words that a plain one-liner may use besides its operators.
const PLAIN_WORDS: &[&str] =
    &["print", "say", "if", "unless", "next", "last", "exit", "chomp", "and", "or", "not", "while", "eof", "lc", "uc"];

pub(crate) fn perl(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let span = args.command.span;
    if !args.has("-e") {
        match (args.operands.first().filter(|file| file.known() != Some("-")), args.command.stdin) {
            (Some(file), _) => cx.emit(EffectKind::Run(Purpose::Program), cx.target(file, true), file.span),
            (None, Stream::Download(url)) => cx.run_download(url.clone(), span),
            (None, _) => cx.unknown("the Perl program on the standard input", span),
        }
        return Stream::Opaque;
    }
    let lines: Vec<&str> = args.values("-e").filter_map(|word| inline_text(cx, "Perl", word)).collect();
    let (code, mut inserts) = (lines.join("\n"), Vec::new());
    if scan(&mut Scanner::new(&code), &mut inserts).is_none() {
        cx.unknown(format!("the Perl program `{}`", automode_core::abridge(&code, 80)), span);
    }
    // Perl opens its input with a call that takes `>name` for a write and `name|` for a command.
    for file in args.operands.iter().filter(|file| head(file).contains(['|', '>', '<'])) {
        cx.unknown(format!("the file name `{}`, which Perl may run", file.shown()), file.span);
    }
    if args.has("-i") {
        let erases = WHOLE_LINE.iter().any(|pattern| code.starts_with(&format!("s/{pattern}//")));
        let keeps_most =
            if args.has("-p") { !erases } else { code.starts_with("print") && !code.starts_with("print if") };
        let writing = if keeps_most { Writing::Edit } else { Writing::Replace };
        edit_in_place(cx, &args.operands, args.value("-i"), |_, _| writing, &inserts);
    } else {
        read_files(cx, &args.operands);
    }
    Stream::Opaque
}

/// The role of the pattern that `-F` splits lines at, which Perl pastes into its code.
pub(crate) fn separator(cx: &mut Context<'_>, word: &Word) {
    if word.known().is_none_or(|pattern| pattern.len() > 5 || pattern.contains('`')) {
        cx.unknown(format!("the Perl pattern `{}`", word.shown()), word.span);
    }
}

/// Collects the replacements. `None` at the first thing that is not plain.
fn scan<'a>(text: &mut Scanner<'a>, inserts: &mut Vec<&'a str>) -> Option<()> {
    // After a value, a slash divides, and what seems a pattern is code.
    let mut follows_value = false;
    loop {
        text.take_while(char::is_whitespace);
        let word = text.identifier();
        let is_number = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
        follows_value = match word {
            "s" | "y" | "tr" => {
                let opening = text.bump()?;
                quoted(text, opening)?;
                let opening = if closing(opening)? == opening { opening } else { text.bump()? };
                inserts.push(quoted(text, opening)?);
                modifiers(text)?
            }
            "m" => text.bump().and_then(|opening| quoted(text, opening)).and_then(|_| modifiers(text))?,
            "" => match text.bump() {
                None => return Some(()),
                Some('/') if !follows_value => quoted(text, '/').and_then(|_| modifiers(text))?,
                Some(quote @ ('"' | '\'')) => quoted(text, quote).is_some().then_some(true)?,
                Some('$') => {
                    (text.eat(".") || text.eat("&") || is_plain_variable(text.identifier())).then_some(true)?
                }
                Some('&') => text.eat("&").then_some(false)?,
                Some(')' | '}' | ']') => true,
                Some(';' | ',' | '(' | '{' | '[' | '=' | '~' | '!' | '.' | '|' | '>') => false,
                Some(_) => return None,
            },
            _ if is_number => true,
            _ => PLAIN_WORDS.contains(&word).then_some(matches!(word, "eof" | "next" | "last" | "exit"))?,
        };
    }
}

/// The line, its fields and its captured groups. Other variables, such as `%ENV` and `@ARGV`, reach further.
fn is_plain_variable(name: &str) -> bool {
    matches!(name, "_" | "F") || name.parse::<u8>().is_ok()
}

fn closing(opening: char) -> Option<char> {
    match opening {
        '{' => Some('}'),
        '/' | '|' | '#' | '!' | ',' | '~' | '@' | '%' | ':' | '"' | '\'' => Some(opening),
        _ => None,
    }
}

/// Takes a pattern or a string in which no code can be interpolated.
fn quoted<'a>(text: &mut Scanner<'a>, opening: char) -> Option<&'a str> {
    let body = text.until(closing(opening)?)?;
    let mut inner = Scanner::new(body);
    while let Some(next) = inner.bump() {
        let is_code = match next {
            '\\' => inner.bump().is_none(),
            '{' => opening == '{',
            '(' => ["?{", "??{", "*{"].iter().any(|start| inner.rest.starts_with(start)),
            '$' if inner.eat("{") => inner.identifier().parse::<u8>().is_err() || !inner.eat("}"),
            '$' if inner.eat("F[") => inner.identifier().parse::<u8>().is_err() || !inner.eat("]"),
            '$' | '@' => {
                // A subscript is an expression, even after a variable whose name is a mark or has a package.
                let name = inner.take_while(|letter| !letter.is_whitespace() && !"{[\\$".contains(letter));
                let after = if name.is_empty() { inner.rest.trim_start() } else { inner.rest };
                name.contains("ENV") || after.starts_with(['{', '[']) || next == '@' && after.starts_with('$')
            }
            _ => false,
        };
        if is_code {
            return None;
        }
    }
    Some(body)
}

/// Takes the letters after a pattern, unless one of them evaluates the replacement. A value ends there.
fn modifiers(text: &mut Scanner<'_>) -> Option<bool> {
    (!text.identifier().contains('e')).then_some(true)
}
