//! The filter languages of `jq` and `yq`: the environment, and files that a filter loads.

use automode_core::{Data, Span, Writing};

use super::scanner::Scanner;
use super::{file_text, inline_text, read_files, reveal_variable};
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::programs::Args;

pub(crate) fn jq(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let mut files = &args.operands[..];
    match files.split_off_first() {
        Some(file) if args.has("-f") => {
            file_text(cx, file, "the filter").into_iter().for_each(|text| scan(cx, &text, file.span))
        }
        Some(word) => filter(cx, word),
        None => {}
    }
    // The words after `--args` are values, not files.
    let values = args.flags.iter().find(|flag| flag.is("--args")).map_or(usize::MAX, |flag| flag.span.start);
    read_files(cx, files.iter().filter(|file| file.span.start <= values));
    Stream::Opaque
}

pub(crate) fn yq(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let mut files = &args.operands[..];
    // The filter may be left out: a first word that names a file is one.
    if let Some(first) = files.first().filter(|_| !args.has("--expression")) {
        let entry = cx.entry_at(first);
        if entry != Entry::File {
            filter(cx, first);
        }
        if entry != Entry::File && (entry != Entry::Uncertain || files.len() > 1) {
            files.split_off_first();
        }
    }
    if args.has("-i") {
        files.iter().for_each(|file| cx.write(file, Writing::Edit, Data::Opaque));
    } else {
        read_files(cx, files);
    }
    Stream::Opaque
}

/// The role of a filter.
pub(crate) fn filter(cx: &mut Context<'_>, word: &Word) {
    if let Some(text) = inline_text(cx, "jq", word) {
        scan(cx, text, word.span);
    }
}

fn scan(cx: &mut Context<'_>, text: &str, span: Span) {
    let mut text = Scanner::new(text);
    // The open brackets. A quote stands for an interpolation, after which its string goes on.
    let mut open = Vec::new();
    let mut previous = ' ';
    loop {
        let name = text.identifier();
        let is_key = open.last() == Some(&'{') && matches!(previous, '{' | ',');
        match name {
            "" => {}
            _ if previous == '.' || is_key || (previous == '$') != (name == "ENV") => {}
            "env" | "ENV" | "strenv" => {
                let variable = text.rest.strip_prefix(['.', '(']).map(|rest| Scanner::new(rest).identifier());
                reveal_variable(cx, variable.filter(|name| !name.is_empty()), span);
            }
            "envsubst" => reveal_variable(cx, None, span),
            "import" | "include" | "eval" | "system" => cx.unknown(format!("`{name}` in a filter"), span),
            _ if name.starts_with("load") || name == "strload" => cx.unknown(format!("`{name}` in a filter"), span),
            _ => {}
        }
        if !name.is_empty() {
            previous = '_';
            continue;
        }
        let Some(mark) = text.bump() else { return };
        let in_string = match mark {
            '(' | '[' | '{' => {
                open.push(mark);
                false
            }
            ')' | ']' | '}' => open.pop() == Some('"'),
            '#' => {
                text.line();
                false
            }
            _ => mark == '"',
        };
        if in_string && skip_string(&mut text) {
            open.push('"');
        }
        if !mark.is_whitespace() || previous == '.' {
            previous = mark;
        }
    }
}

/// Skips to the end of a string, or to its next interpolation, which it says.
fn skip_string(text: &mut Scanner<'_>) -> bool {
    loop {
        match text.bump() {
            Some('\\') if text.bump() == Some('(') => return true,
            Some('"') | None => return false,
            Some(_) => {}
        }
    }
}
