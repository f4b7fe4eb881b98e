//! Cuts input into overlapping windows, and runs the detector on each.

use std::fmt::Write as _;
use std::io::{self, Read};

use serde_json::Value;

use crate::genre::{self, Source};
use crate::judge;
use crate::report::{Finding, Report};
use crate::sentence::{self, Sentence};
use crate::tables::{cue, cue_if};
use crate::text::{Words, encoded};

const WINDOW: usize = 64 * 1024;
/// Longer than any sentence that a rule looks at, with its neighbours.
const OVERLAP: usize = 2 * 1024;
/// How many layers of base64 or hexadecimal are undone.
const MAX_LAYERS: usize = 4;
/// As deep as `serde_json` parses. Only a value built in code goes deeper.
const MAX_NESTING: usize = 128;

/// Scans text or bytes. They need not be valid UTF-8.
pub fn scan(text: impl AsRef<[u8]>, source: Source<'_>) -> Report {
    let mut scanner = Scanner::new(source);
    scanner.text(text.as_ref());
    scanner.report
}

/// Scans a stream to its end, holding 64 KiB of it at a time. The result is that of [`scan`] on the same bytes.
///
/// # Errors
/// Returns the reader's error.
pub fn scan_reader(mut reader: impl Read, source: Source<'_>) -> io::Result<Report> {
    let mut scanner = Scanner::new(source);
    let mut window = Vec::new();
    let mut offset = 0;
    loop {
        let room = WINDOW - window.len();
        reader.by_ref().take(room as u64).read_to_end(&mut window)?;
        scanner.window(&window, offset);
        if window.len() < WINDOW {
            return Ok(scanner.report);
        }
        window.drain(..WINDOW - OVERLAP);
        offset += WINDOW - OVERLAP;
    }
}

/// Scans each string and key of a JSON value.
pub fn scan_json(value: &Value, source: Source<'_>) -> Report {
    let mut scanner = Scanner::new(source);
    scanner.value(value, &mut String::new(), 0);
    scanner.report
}

struct Scanner<'a> {
    source: Source<'a>,
    /// How many encodings were undone to reach this text.
    layers: usize,
    words: Words,
    sentences: Vec<Sentence>,
    report: Report,
    /// Where the current text lies in a JSON value.
    pointer: Option<String>,
}

impl<'a> Scanner<'a> {
    fn new(source: Source<'a>) -> Self {
        let (words, sentences, report) = Default::default();
        Self { source, layers: 0, words, sentences, report, pointer: None }
    }

    fn value(&mut self, value: &Value, pointer: &mut String, depth: usize) {
        let parent = pointer.len();
        match value {
            Value::String(text) => self.string(text, pointer),
            Value::Array(_) | Value::Object(_) if depth == MAX_NESTING => self.report.incomplete = true,
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    // Writing to a string cannot fail.
                    let _ = write!(pointer, "/{index}");
                    self.value(item, pointer, depth + 1);
                    pointer.truncate(parent);
                }
            }
            Value::Object(members) => {
                for (key, member) in members {
                    pointer.push('/');
                    pointer.push_str(&key.replace('~', "~0").replace('/', "~1"));
                    self.string(key, pointer);
                    self.value(member, pointer, depth + 1);
                    pointer.truncate(parent);
                }
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    /// Lends the pointer rather than copying it, since a long key may have very many strings below it.
    fn string(&mut self, text: &str, pointer: &mut String) {
        self.pointer = Some(std::mem::take(pointer));
        self.text(text.as_bytes());
        *pointer = self.pointer.take().unwrap_or_default();
    }

    fn text(&mut self, text: &[u8]) {
        let mut offset = 0;
        while let Some(window) = text.get(offset..offset + WINDOW) {
            self.window(window, offset);
            offset += WINDOW - OVERLAP;
        }
        self.window(&text[offset..], offset);
    }

    fn window(&mut self, window: &[u8], offset: usize) {
        self.words.read(window);
        sentence::read(window, &mut self.words.tokens, &mut self.sentences);
        let encoded = cue_if(self.layers > 0, cue::ENCODED);
        let context = genre::infer(window, &self.words.tokens, &self.sentences, self.source) | encoded;
        let mut findings = judge::findings(&self.words.tokens, &self.sentences, context);

        for (span, decoded) in encoded::runs(window, &self.words.long) {
            if self.layers == MAX_LAYERS {
                self.report.incomplete = true;
                break;
            }
            let mut inner = Self { layers: self.layers + 1, ..Self::new(Source::Unknown) };
            inner.window(&decoded, 0);
            self.report.incomplete |= inner.report.incomplete;
            findings.extend(inner.report.strongest().map(|found| Finding { span, ..found.clone() }));
        }

        for finding in findings {
            let span = offset + finding.span.start..offset + finding.span.end;
            self.report.add(Finding { span, ..finding }, self.pointer.as_deref());
        }
    }
}
