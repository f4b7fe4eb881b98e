//! Builds arguments from the pieces that the parts of a word expand to.

use std::path::PathBuf;

use super::glob::MAX_WORDS;
use super::pattern;
use crate::command::Value;
use crate::context::MAX_TEXT_BYTES;

/// How a piece takes part in splitting and globbing.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Quoting {
    Quoted,
    /// Typed without quotes: it can be a pattern, but is not split.
    Typed,
    /// The result of an expansion without quotes.
    Expanded,
}

/// One argument before globbing.
#[derive(Default)]
pub(super) struct Field {
    /// What is known of it so far, with `\0` for a token.
    text: String,
    /// The same as a pattern, once it has an unquoted wildcard.
    pattern: Option<String>,
    rest: Rest,
    is_started: bool,
}

#[derive(Default)]
enum Rest {
    #[default]
    Nothing,
    /// The field is a listed path, followed by its text.
    AfterPath(PathBuf),
    Opaque {
        splits: bool,
    },
}

/// The fields of one word.
pub(super) struct Fields {
    done: Vec<Field>,
    current: Field,
    /// The characters that split, or `None` where they are not known.
    separators: Option<String>,
}

impl Field {
    fn push(&mut self, text: &str, is_quoted: bool) {
        self.is_started = true;
        if self.text.len() + text.len() > MAX_TEXT_BYTES {
            self.text.clear();
            self.make_opaque(true);
        }
        if matches!(self.rest, Rest::Opaque { .. }) {
            if !is_quoted && pattern::is_special(text) {
                self.make_opaque(true);
            }
            return;
        }
        if self.pattern.is_none() && !is_quoted && pattern::is_special(text) {
            pattern::push_literal(self.pattern.insert(String::new()), &self.text);
        }
        match &mut self.pattern {
            Some(pattern) if is_quoted => pattern::push_literal(pattern, text),
            Some(pattern) => pattern.push_str(text),
            None => {}
        }
        self.text.push_str(text);
    }

    fn make_opaque(&mut self, splits: bool) {
        let is_glob = self.pattern.take().is_some();
        let known = self.text.find(|c| c == '\0' || (is_glob && "*?[(".contains(c))).unwrap_or(self.text.len());
        self.text.truncate(if matches!(self.rest, Rest::AfterPath(_)) { 0 } else { known });
        self.rest = Rest::Opaque { splits: splits || is_glob || matches!(self.rest, Rest::Opaque { splits: true }) };
        self.is_started = true;
    }

    /// The pattern, with `\0` for a token, if the field is one.
    pub(super) fn pattern(&self) -> Option<&str> {
        self.pattern.as_deref().filter(|_| matches!(self.rest, Rest::Nothing))
    }

    /// The directory, if the field is a listed path with more text after it.
    pub(super) fn altered_paths(&self) -> Option<&PathBuf> {
        if let Rest::AfterPath(directory) = &self.rest
            && !self.text.is_empty()
        {
            Some(directory)
        } else {
            None
        }
    }

    pub(super) fn into_value(self) -> Value {
        match self.rest {
            Rest::Nothing if self.text.contains('\0') => Value::Shaped(self.text),
            Rest::Nothing => Value::Known(self.text),
            Rest::AfterPath(_) if self.text.contains("..") || self.text.contains(char::is_whitespace) => Value::ANY,
            Rest::AfterPath(directory) => Value::PathsIn(directory),
            Rest::Opaque { splits } => Value::Opaque { prefix: self.text, splits },
        }
    }
}

impl Fields {
    pub(super) fn new(separators: Option<String>) -> Self {
        Self { done: Vec::new(), current: Field::default(), separators }
    }

    /// For a word that is never split.
    pub(super) fn whole() -> Self {
        Self::new(Some(String::new()))
    }

    pub(super) fn is_split(&self) -> bool {
        self.separators.as_deref() != Some("")
    }

    pub(super) fn push_text(&mut self, text: &str, quoting: Quoting) {
        if quoting != Quoting::Expanded {
            return self.current.push(text, quoting == Quoting::Quoted);
        }
        let Some(separators) = self.separators.take() else { return self.current.make_opaque(true) };
        let mut follows_blank = false;
        for piece in text.split_inclusive(|c| separators.contains(c)) {
            let separator = piece.chars().next_back().filter(|c| separators.contains(*c));
            let body = &piece[..piece.len() - separator.map_or(0, char::len_utf8)];
            if !body.is_empty() {
                self.current.push(body, false);
                follows_blank = false;
            }
            if let Some(separator) = separator {
                let is_blank = separator.is_ascii_whitespace();
                // A separator that is not white space ends a field even if that is empty.
                self.current.is_started |= !is_blank && !follows_blank;
                follows_blank = is_blank && (follows_blank || self.current.is_started);
                self.end_field();
            }
        }
        self.separators = Some(separators);
    }

    pub(super) fn push(&mut self, value: &Value, quoting: Quoting) {
        let splits = quoting == Quoting::Expanded && self.is_split();
        let has_odd_separators =
            splits && self.separators.as_ref().is_none_or(|separators| !separators.trim().is_empty());
        match value {
            Value::Known(text) => self.push_text(text, quoting),
            _ if has_odd_separators => self.current.make_opaque(true),
            Value::Shaped(shape) => self.push_text(shape, quoting),
            Value::PathsIn(directory) if self.current.text.is_empty() && matches!(self.current.rest, Rest::Nothing) => {
                (self.current.rest, self.current.is_started) = (Rest::AfterPath(directory.clone()), true);
            }
            Value::PathsIn(_) => self.current.make_opaque(splits),
            Value::Opaque { prefix, .. } => {
                self.push_text(prefix, quoting);
                self.current.make_opaque(splits);
            }
        }
    }

    /// Adds any number of arguments of which nothing is known.
    pub(super) fn push_several(&mut self) {
        self.current.make_opaque(true);
    }

    pub(super) fn end_field(&mut self) {
        let field = std::mem::take(&mut self.current);
        // One field past the limit is enough to tell that it is passed.
        if field.is_started && self.done.len() <= MAX_WORDS + 1 {
            self.done.push(field);
        }
    }

    pub(super) fn finish(mut self) -> Vec<Field> {
        self.end_field();
        self.done
    }

    pub(super) fn into_field(self) -> Field {
        self.current
    }
}
