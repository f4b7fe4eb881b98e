//! The bodies of here-documents.

use std::borrow::Cow;

use super::lexer::Lexer;
use super::words::Mode;
use super::{Fault, Part};

/// A here-document whose body starts on the next line.
pub(super) struct Document {
    pub(super) item: usize,
    pub(super) delimiter: String,
    pub(super) is_quoted: bool,
    pub(super) strips_tabs: bool,
}

impl<'a> Lexer<'a> {
    pub(super) fn document(&mut self, document: &Document, is_nested: bool) -> Result<Vec<Part>, Fault> {
        let (start, mut body) = (self.at, String::new());
        while !self.rest().is_empty() {
            let line_start = self.at;
            let mut line = Cow::Borrowed(self.line());
            let mut last = &self.text[line_start..self.at];
            while !document.is_quoted && is_continued(last) {
                last = self.line();
                let kept = line.len() - 2;
                line.to_mut().replace_range(kept.., last);
            }
            let text = if document.strips_tabs { line.trim_start_matches('\t') } else { &line };
            match text.strip_prefix(&document.delimiter) {
                Some("" | "\n") => break,
                // Inside a substitution, Bash also ends the document at `EOF)`, and reads on from there.
                Some(after) if is_nested && after.contains(')') => {
                    self.at -= after.len();
                    // Zsh would read on to a later line that is just the delimiter.
                    let is_ambiguous = self.rest().lines().any(|later| later == document.delimiter);
                    if is_ambiguous || self.at - line_start + after.len() != line.len() {
                        return Err(self.fault());
                    }
                    break;
                }
                _ => body.push_str(text),
            }
        }
        if document.is_quoted {
            return Ok(vec![Part::Quoted(body)]);
        }
        Ok(self.inner(&body, start).word(Mode::Document)?.parts)
    }

    fn line(&mut self) -> &'a str {
        let line = self.rest().split_inclusive('\n').next().unwrap_or_default();
        self.at += line.len();
        line
    }
}

/// Whether a line ends in a backslash that is not itself escaped.
fn is_continued(line: &str) -> bool {
    line.strip_suffix('\n').is_some_and(|line| line.bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1)
}
