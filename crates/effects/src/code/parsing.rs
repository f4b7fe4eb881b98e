//! Limits that every parser of code runs under.

use automode_core::Span;

use crate::context::Context;

const MAX_TOKENS: usize = 100_000;
const MAX_BRACKETS: usize = 250;

/// Stack for one level of recursion that a bracket or another token starts, as an unoptimised build needs it.
const STACK_PER_BRACKET: usize = 16 << 10;
const STACK_PER_TOKEN: usize = 4 << 10;
const STACK_BASE: usize = 256 << 10;

/// Why code has no tree. Reads as the end of a sentence about the code.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
pub(super) enum Unparsed {
    #[error("is over the limit of {MAX_TOKENS} words and marks")]
    TooLong,
    #[error("is nested deeper than the limit of {0} levels")]
    TooDeep(usize),
    #[cfg(any(feature = "javascript", feature = "python", feature = "sql"))]
    #[error("does not parse ({0})")]
    Invalid(String, Span),
    #[cfg(not(all(feature = "javascript", feature = "python", feature = "sql")))]
    #[error("is in a language that this build leaves out")]
    NotBuilt,
}

impl Unparsed {
    /// Reports this about `what`, the text that spans refer to.
    pub(super) fn report(&self, cx: &mut Context<'_>, what: &str) {
        let span = match self {
            Self::TooLong | Self::TooDeep(_) => return cx.past_limit(format!("{what} {self}"), Span::default()),
            #[cfg(any(feature = "javascript", feature = "python", feature = "sql"))]
            Self::Invalid(_, span) => *span,
            #[cfg(not(all(feature = "javascript", feature = "python", feature = "sql")))]
            Self::NotBuilt => Span::default(),
        };
        cx.unknown(format!("{what}, which {self}"), span);
    }
}

/// Runs `parse`, which must also drop its tree, on a stack that no arrangement of the tokens in `text` can overflow.
///
/// The parsers recurse without a limit, but take at least one token at each level. Stack that is not used is never
/// touched, so it costs only address space.
pub(super) fn with_stack<T>(text: &str, parse: impl FnOnce() -> Result<T, Unparsed>) -> Result<T, Unparsed> {
    let (mut tokens, mut brackets, mut depth, mut in_word) = (0, 0, 0_usize, false);
    for byte in text.bytes() {
        let is_word = byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
        tokens += usize::from(!(byte.is_ascii_whitespace() || is_word && in_word));
        in_word = is_word;
        match byte {
            b'(' | b'[' | b'{' => (brackets, depth) = (brackets + 1, depth + 1),
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b'<' => brackets += 1,
            _ => {}
        }
        if depth > MAX_BRACKETS {
            return Err(Unparsed::TooDeep(MAX_BRACKETS));
        }
        if tokens > MAX_TOKENS {
            return Err(Unparsed::TooLong);
        }
    }
    let stack = STACK_BASE + brackets * STACK_PER_BRACKET + tokens * STACK_PER_TOKEN;
    stacker::maybe_grow(stack, stack, parse)
}
