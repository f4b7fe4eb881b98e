//! The sed language: its commands that read, write and run, and editing in place.

use automode_core::{Data, Reading, Span, Writing};

use super::copying::data_from;
use super::lines::{self, Address, Selection, WHOLE_LINE};
use super::scanner::Scanner;
use super::{file_text, inline_text, keys, with_suffix, word_of};
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::programs::{Args, run_shell, some_lines};

/// What a script does beyond transforming its input.
#[derive(Debug, Default)]
struct Script<'a> {
    reads: Vec<&'a str>,
    writes: Vec<&'a str>,
    /// Shell commands. An empty one stands for a line of the input.
    runs: Vec<&'a str>,
    /// The text that it puts into its output.
    inserts: Vec<&'a str>,
    /// The lines that it deletes or replaces whole.
    dropped: Vec<Selection<'a>>,
    /// Whether it does more than choose which lines to print.
    changes_lines: bool,
}

pub(crate) fn sed(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let mut files = &args.operands[..];
    let mut suffix = args.value("-i");
    // BSD sed takes the suffix as a word of its own. No script is empty or starts with a dot.
    let is_suffix =
        |word: &Word| word.known().is_some_and(|text| text.is_empty() || text.starts_with('.') && !text.contains('/'));
    if args.has("-i") && suffix.is_none() && files.len() > 1 && files.first().is_some_and(is_suffix) {
        suffix = files.split_off_first();
        if args.has("-e -f") {
            // To GNU sed, the same word is then one more file.
            let named = suffix.filter(|word| cx.entry_at(word) == Entry::File);
            named.into_iter().for_each(|file| cx.write(file, Writing::Edit, Data::Opaque));
        }
    }
    let first = if args.has("-e -f") { None } else { files.split_off_first() };
    let mut text = String::new();
    for word in first.into_iter().chain(args.values("-e")) {
        text.extend([inline_text(cx, "sed", word).unwrap_or_default(), "\n"]);
    }
    for file in args.values("-f") {
        text += &(file_text(cx, file, "the sed program").unwrap_or_default() + "\n");
    }
    let span = first.or(args.value("-e -f")).map_or(args.command.span, |word| word.span);
    let mut script = Script::default();
    if script.scan(&mut Scanner::new(&text)).is_none() {
        cx.unknown(format!("the sed program `{}`", automode_core::abridge(text.trim_end(), 80)), span);
    }
    script.report(cx, span);
    if !args.has("-i") || !script.writes.is_empty() {
        keys::read_lines(cx, files, keys::masks_values(&text));
    }
    if args.has("-i") {
        // With `-n`, only what the script prints is kept.
        let writing = |cx: &Context<'_>, file: &Word| {
            if args.has("-n") || lines::guts(cx, file, &script.dropped) { Writing::Replace } else { Writing::Edit }
        };
        edit_in_place(cx, files, suffix, writing, &script.inserts);
    }
    if files.is_empty() && !script.changes_lines && !args.has("-z") {
        some_lines(args.command.stdin)
    } else {
        Stream::Opaque
    }
}

/// Reports that files are rewritten with `inserts` in them, after a copy is kept under `suffix`.
pub(super) fn edit_in_place(
    cx: &mut Context<'_>,
    files: &[Word],
    suffix: Option<&Word>,
    writing: impl Fn(&Context<'_>, &Word) -> Writing,
    inserts: &[&str],
) {
    let edits: Vec<_> = inserts.iter().map(|new| (String::new(), new.replace("\\n", "\n"), true)).collect();
    for file in files {
        match suffix.map(|suffix| (suffix, suffix.known())) {
            None | Some((_, Some(""))) => {}
            Some((_, Some(text))) if !text.contains(['/', '*']) => {
                cx.write(&with_suffix(file, text), Writing::Replace, data_from(cx, file, true, Data::Copy));
            }
            Some((suffix, _)) => cx.unknown(format!("the backup name `{}`", suffix.shown()), suffix.span),
        }
        cx.write(file, writing(cx, file), if edits.is_empty() { Data::Opaque } else { Data::Edits(edits.clone()) });
    }
}

impl<'a> Script<'a> {
    fn report(&self, cx: &mut Context<'_>, span: Span) {
        for file in &self.reads {
            cx.read(&word_of(file, span), Reading::Content);
        }
        for file in &self.writes {
            cx.write(&word_of(file, span), Writing::Replace, Data::Opaque);
        }
        for command in &self.runs {
            if command.is_empty() {
                cx.unknown("the input that `sed` runs as commands", span);
            } else {
                run_shell(cx, "sed", &word_of(command, span), &Stream::Opaque);
            }
        }
    }

    /// `None` at the first thing that is not sed.
    fn scan(&mut self, text: &mut Scanner<'a>) -> Option<()> {
        let mut depth = 0_usize;
        loop {
            text.take_while(|next| next.is_whitespace() || next == ';');
            if text.peek().is_none() {
                return Some(());
            }
            let (from, to) = (address(text)?, if text.eat(",") { Some(address(text)?) } else { None });
            let is_negated = text.take_while(|next| matches!(next, '!' | ' ' | '\t')).contains('!');
            let (command, lines) = (text.bump()?, Selection { from, to, is_negated });
            depth = if command == '}' { depth.saturating_sub(1) } else { depth + usize::from(command == '{') };
            // What a block's own address leaves for the commands in it is not worked out.
            let lines = Some(lines).filter(|_| depth == 0);
            match command {
                'd' | 'c' => self.dropped.extend(lines),
                'q' | 'Q' => self.dropped.extend(lines.map(|lines| Selection { to: Some(Address::Last), ..lines })),
                _ => {}
            }
            self.changes_lines |= !matches!(command, 'p' | 'd' | 'q' | 'Q' | 'n' | '{' | '}' | '#');
            match command {
                '{' | '}' | '=' | 'd' | 'D' | 'F' | 'g' | 'G' | 'h' | 'H' | 'n' | 'N' | 'p' | 'P' | 'x' | 'z' => {}
                'l' | 'L' | 'q' | 'Q' => drop(text.take_while(|next| next.is_ascii_digit() || next == ' ')),
                // GNU sed ends a label here. BSD sed reads on to the end of the line, and so does less.
                ':' | 'b' | 't' | 'T' | 'v' => {
                    text.blanks();
                    text.take_while(|next| !next.is_whitespace() && next != ';');
                }
                '#' => drop(text.line()),
                'a' | 'i' | 'c' => {
                    self.inserts.push(text.until('\n').unwrap_or_default().trim_start_matches(['\\', '\n', ' ']))
                }
                'r' | 'R' => self.reads.push(text.line().trim_start()),
                'w' | 'W' => self.writes.push(text.line().trim_start()),
                'e' => self.runs.push(text.line().trim()),
                's' => self.substitution(text, lines)?,
                'y' => {
                    let delimiter = text.bump()?;
                    text.until(delimiter).and(text.until(delimiter))?;
                }
                _ => return None,
            }
        }
    }

    fn substitution(&mut self, text: &mut Scanner<'a>, lines: Option<Selection<'a>>) -> Option<()> {
        let delimiter = text.bump().filter(|delimiter| !delimiter.is_alphanumeric() && *delimiter != '\0')?;
        let (old, new) = (text.regex(delimiter)?, text.until(delimiter)?);
        self.inserts.push(new);
        self.dropped.extend(lines.filter(|_| WHOLE_LINE.contains(&old) && !new.contains(['&', '\\'])));
        if text.take_while(|flag| flag.is_ascii_digit() || "gpiImMe \t".contains(flag)).contains('e') {
            self.runs.push("");
        }
        if text.eat("w") {
            self.writes.push(text.line().trim_start());
        }
        text.peek().is_none_or(|next| matches!(next, ';' | '\n' | '\r' | '}' | '#')).then_some(())
    }
}

/// Where there is none, a command applies to every line.
fn address<'a>(text: &mut Scanner<'a>) -> Option<Address<'a>> {
    text.blanks();
    let address = if text.eat("/") {
        Address::Regex(text.regex('/')?)
    } else if text.eat("\\") {
        let delimiter = text.bump()?;
        Address::Regex(text.regex(delimiter)?)
    } else {
        match text.take_while(|next| next.is_ascii_digit() || matches!(next, '$' | '~' | '+' | '\0')) {
            "" => Address::Regex("^"),
            "$" => Address::Last,
            number => number.parse().ok().filter(|_| !number.starts_with('+')).map_or(Address::Other, Address::Line),
        }
    };
    text.take_while(|next| matches!(next, 'I' | 'M' | ' ' | '\t'));
    Some(address)
}
