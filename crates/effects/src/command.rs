//! A simple command once the shell has expanded it.

use std::path::PathBuf;

use automode_core::Span;

/// What is known of an argument or a variable.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) enum Value {
    /// Exactly this text.
    Known(String),
    /// Any number of paths of files at or below this absolute directory, as `find` or `git ls-files` prints them.
    PathsIn(PathBuf),
    /// One argument of this shape, where each `\0` stands for a number, hash, date or the like: text that has no
    /// slash or white space, does not start with a dash, is not `..` and carries no content of any file.
    Shaped(String),
    /// Anything that starts with `prefix`. If it `splits`, it may be several arguments, options among them.
    Opaque { prefix: String, splits: bool },
}

/// One argument.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) struct Word {
    pub(crate) value: Value,
    pub(crate) span: Span,
}

/// What flows through a pipe or a substitution.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub(crate) enum Stream {
    /// Nothing is connected.
    Terminal,
    /// Exactly this text.
    Text(String),
    /// The content of the file at this absolute path.
    File(PathBuf),
    /// One path a line, of files at or below this absolute directory.
    PathsIn(PathBuf),
    /// Numbers, hashes, dates or the like; see [`Value::Shaped`].
    Tokens,
    /// What this URL serves, or something made from it.
    Download(String),
    /// Anything.
    #[default]
    Opaque,
}

/// A program with its arguments.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Command<'a> {
    /// The program's name, without its directory.
    pub(crate) name: &'a str,
    pub(crate) args: &'a [Word],
    pub(crate) stdin: &'a Stream,
    /// The whole command.
    pub(crate) span: Span,
}

impl Value {
    pub(crate) const ANY: Self = Self::Opaque { prefix: String::new(), splits: false };

    /// Text of which nothing is known, not even that it is one word.
    pub(crate) const ANY_WORDS: Self = Self::Opaque { prefix: String::new(), splits: true };

    /// A number, a hash, a date or the like.
    pub(crate) fn token() -> Self {
        Self::Shaped("\0".to_owned())
    }

    /// Whether it may stand for several arguments.
    pub(crate) fn may_be_many(&self) -> bool {
        matches!(self, Self::PathsIn(_) | Self::Opaque { splits: true, .. })
    }

    /// Whether it may stand for several arguments of which nothing is known.
    pub(crate) fn splits(&self) -> bool {
        matches!(self, Self::Opaque { splits: true, .. })
    }

    /// About how much memory it takes.
    pub(crate) fn size(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Known(text) | Self::Shaped(text) | Self::Opaque { prefix: text, .. } => text.len(),
                Self::PathsIn(directory) => directory.as_os_str().len(),
            }
    }

    pub(crate) fn known(&self) -> Option<&str> {
        match self {
            Self::Known(text) => Some(text),
            _ => None,
        }
    }
}

impl Stream {
    /// What is known of the output of a program that may pass this on, changed in any way.
    pub(crate) fn passed_on(&self) -> Self {
        if matches!(self, Self::Download(_)) { self.clone() } else { Self::Opaque }
    }
}

impl Word {
    pub(crate) fn literal(text: impl Into<String>, span: Span) -> Self {
        Self { value: Value::Known(text.into()), span }
    }

    pub(crate) fn known(&self) -> Option<&str> {
        self.value.known()
    }

    /// Whether a word whose value is not known could turn out to be an option.
    pub(crate) fn may_hide_option(&self) -> bool {
        match &self.value {
            Value::Known(_) | Value::PathsIn(_) => false,
            Value::Shaped(shape) => shape.starts_with('-'),
            Value::Opaque { prefix, splits } => *splits || prefix.is_empty() || prefix.starts_with('-'),
        }
    }

    /// The word for a person to read, with `…` for what is not known.
    pub(crate) fn shown(&self) -> String {
        match &self.value {
            Value::Known(text) => text.clone(),
            Value::PathsIn(directory) => directory.join("…").display().to_string(),
            Value::Shaped(shape) => shape.replace('\0', "…"),
            Value::Opaque { prefix, .. } => format!("{prefix}…"),
        }
    }
}
