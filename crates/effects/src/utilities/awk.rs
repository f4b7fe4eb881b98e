//! The awk language: commands, pipes, redirections and the environment.

use automode_core::{Data, Reading, Span, Writing};

use super::scanner::Scanner;
use super::{file_text, inline_text, keys, reveal_variable, word_of};
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::programs::{Args, assigned_name, run_shell};

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
enum Token<'a> {
    /// A name or a number.
    Name(&'a str),
    String(&'a str),
    Regex,
    /// `||`, `==`, `++` or `--`.
    Doubled(char),
    Mark(char),
}

pub(crate) fn awk(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let mut operands = &args.operands[..];
    let first = if args.has("-e -f") { None } else { operands.split_off_first() };
    for word in first.into_iter().chain(args.values("-e")) {
        if let Some(text) = inline_text(cx, "awk", word) {
            analyse(cx, text, word.span);
        }
    }
    for file in args.values("-f") {
        if let Some(text) = file_text(cx, file, "the awk program") {
            analyse(cx, &text, file.span);
        }
    }
    let files = || operands.iter().filter(|operand| assigned_name(operand).is_none());
    for socket in files().filter(|file| file.shown().starts_with("/inet")) {
        cx.unknown(format!("the socket `{}`", socket.shown()), socket.span);
    }
    let body = first.and_then(Word::known).map(|program| program.trim_matches(['{', '}', ' ', ';']));
    let field = body.and_then(|body| body.strip_prefix("print $")?.parse::<u8>().ok());
    let splits_at_equals = args.value("-F").and_then(Word::known) == Some("=") && args.flags.len() == 1;
    keys::read_lines(cx, files(), field == Some(1) && splits_at_equals && operands.len() == files().count());
    for library in args.values("-i") {
        if library.known() == Some("inplace") {
            // Only what the program prints is kept. A final `1` prints every line, and `!` starts a test for the few to drop.
            let keeps_most =
                |text: &str| text.contains("print") || text.starts_with('!') || text.replace(' ', "").ends_with("}1");
            let prints = first.and_then(Word::known).is_none_or(keeps_most);
            files()
                .for_each(|file| cx.write(file, if prints { Writing::Edit } else { Writing::Replace }, Data::Opaque));
        } else {
            cx.unknown(format!("the awk library `{}`", library.shown()), library.span);
        }
    }
    if field.is_some() && operands.is_empty() && *args.command.stdin == Stream::Tokens {
        Stream::Tokens
    } else {
        Stream::Opaque
    }
}

fn analyse(cx: &mut Context<'_>, text: &str, span: Span) {
    use Token::{Mark, Name, String};
    let Some(tokens) = tokens(text) else {
        return cx.unknown(format!("the awk program `{}`", automode_core::abridge(text, 80)), span);
    };
    // The nesting at which a `print` or a `getline` stands, until its statement ends.
    let (mut depth, mut print, mut getline) = (0_usize, None, None);
    let (mut rest, mut previous) = (&tokens[..], Mark('\n'));
    while let Some(&token) = rest.split_off_first() {
        match (token, rest) {
            (Mark('(' | '['), _) => depth += 1,
            (Mark(')' | ']'), _) => {
                depth = depth.saturating_sub(1);
                getline = getline.filter(|&start| start <= depth);
            }
            (Mark('\n'), _) if matches!(previous, Mark(',' | '&' | '?' | ':' | '\n') | Token::Doubled('|')) => {}
            (Mark(';' | '\n' | '{' | '}'), _) => (print, getline) = (None, None),
            (Name("print" | "printf"), _) => print = Some(depth),
            (Name("getline"), _) => getline = Some(depth),
            (Name("system"), [Mark('('), String(command), Mark(')'), ..]) => run(cx, Some(command), span),
            (Name("system"), _) => run(cx, None, span),
            (Mark('|'), _) if print.is_some() => run(cx, whole_string(rest), span),
            (Mark('|'), _) => run(cx, None, span),
            (Mark('>'), _) if print == Some(depth) => {
                let appends = rest.first() == Some(&Mark('>')) && rest.split_off_first().is_some();
                let writing = if appends { Writing::Append } else { Writing::Replace };
                match whole_string(rest) {
                    Some("/dev/stderr" | "/dev/stdout") => {}
                    Some(file) => cx.write(&word_of(file, span), writing, Data::Opaque),
                    None => cx.unknown("the file that an awk program writes", span),
                }
            }
            (Mark('<'), _) if getline == Some(depth) => match whole_string(rest) {
                Some(file) => cx.read(&word_of(file, span), Reading::Content),
                None => cx.unknown("the file that an awk program reads", span),
            },
            (Name("ENVIRON"), [Mark('['), String(name), Mark(']'), ..]) => reveal_variable(cx, Some(name), span),
            (Name("ENVIRON"), _) => reveal_variable(cx, None, span),
            (Name("ARGV"), [Mark('['), Name(_), Mark(']'), next, ..])
                if *next != Mark('=') && !matches!(previous, Mark(',') | Name("getline")) => {}
            // These choose other input files, reach variables by name, load code or call a function by name.
            (Name("ARGV" | "SYMTAB") | Mark('@'), _) => {
                cx.unknown("an awk program that chooses its own files or functions", span);
            }
            _ => {}
        }
        previous = token;
    }
}

fn run(cx: &mut Context<'_>, command: Option<&str>, span: Span) {
    match command.filter(|command| !command.contains('\\')) {
        Some(command) => drop(run_shell(cx, "awk", &word_of(command, span), &Stream::Opaque)),
        None => cx.unknown("the command that an awk program runs", span),
    }
}

/// The string that `tokens` start with, if it is the whole expression and names no network connection.
fn whole_string<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    match tokens {
        [Token::String(text)] | [Token::String(text), Token::Mark(';' | '\n' | '}' | ')'), ..] => {
            Some(*text).filter(|text| !text.contains('\\') && !text.starts_with("/inet"))
        }
        _ => None,
    }
}

fn tokens(text: &str) -> Option<Vec<Token<'_>>> {
    let mut text = Scanner::new(text);
    let mut tokens = Vec::new();
    // For each open parenthesis, whether it holds a condition, after which a statement starts.
    let mut parentheses = Vec::new();
    let mut expects_operand = true;
    loop {
        text.blanks();
        let name = text.identifier();
        let token = match if name.is_empty() { text.bump() } else { Some('_') } {
            None => return Some(tokens),
            Some('_') => Token::Name(name),
            Some('#') => {
                text.line();
                continue;
            }
            Some('\\') => {
                text.eat("\r");
                text.eat("\n").then_some(())?;
                continue;
            }
            Some('"') => Token::String(text.until('"')?),
            Some('/') if expects_operand => text.regex('/').map(|_| Token::Regex)?,
            Some(mark @ ('|' | '+' | '-' | '=')) if text.peek() == Some(mark) => Token::Doubled(text.bump()?),
            Some(mark) => Token::Mark(mark),
        };
        expects_operand = match token {
            Token::Name(name) => matches!(name, "print" | "printf" | "return" | "else" | "do" | "case" | "exit"),
            Token::Mark('(') => {
                parentheses.push(matches!(tokens.last(), Some(Token::Name("if" | "while" | "for"))));
                true
            }
            Token::Mark(')') => parentheses.pop()?,
            Token::String(_) | Token::Regex | Token::Mark(']' | '.') | Token::Doubled('+' | '-') => false,
            Token::Doubled(_) | Token::Mark(_) => true,
        };
        tokens.push(token);
    }
}
