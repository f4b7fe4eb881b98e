//! Reads arguments, literals and paths out of source text in a language that is not parsed.

use automode_core::is_listed;

use super::names::{FIXTURE, names_scratch};

/// How much of a call is read, how many mentions of a variable are tried, and how many assignments are followed.
const MAX_LENGTH: usize = 600;
const MAX_MENTIONS: usize = 64;
const MAX_HOPS: usize = 5;

/// Names that give the home directory, as identifiers and as the names of settings.
const HOME_NAMES: &str = "UserHomeDir home_dir homedir HOME USERPROFILE user.home UserProfile NSHomeDirectory \
    homeDirectoryForCurrentUser user_home user_home! Dir.home Path.home";
/// Directories that a build tool makes for its own output.
const OUTPUT_NAMES: &str = "OUT_DIR CARGO_TARGET_TMPDIR buildDir buildDirectory CMAKE_BINARY_DIR \
    CMAKE_CURRENT_BINARY_DIR PROJECT_BINARY_DIR OutputPath OutDir";
/// Words that only put a path together.
const GLUE: &str = "filepath path Path PathBuf Paths Pathname File FileInfo Directory DirectoryInfo URL std fs os \
    env Env ENV Environment System SpecialFolder FileManager default dirs new from of get join Join Combine resolve \
    push unwrap to_path_buf as_path toFile toPath to_string to_owned clone into string str String var var_os Getenv \
    getenv getProperty GetFolderPath GetEnvironmentVariable fetch expand expand_path expanduser format fmt Sprintf \
    appendingPathComponent at atPath fileURLWithPath mut try await process f";

/// What is known of a path.
#[derive(Debug, Default)]
pub(super) struct Spelt {
    /// The start. `~` stands for the home directory.
    pub(super) fixed: String,
    /// Something that is not known follows.
    pub(super) is_open: bool,
    /// It starts from the directory that the system gives for the settings of applications.
    pub(super) is_among_settings: bool,
}

pub(super) fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The content of the string literal that `text` starts with, and the text after it.
pub(super) fn literal(text: &str) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\'' | '`'))?;
    let mut is_escaped = false;
    let end = text[1..].find(|c| {
        let ends = c == quote && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        ends
    })?;
    Some((&text[1..=end], &text[end + 2..]))
}

/// The arguments that `text` starts with: up to the closing bracket if they are `enclosed`, or else the line's end.
pub(super) fn arguments(text: &str, enclosed: bool) -> Vec<&str> {
    let text = &text[..text.floor_char_boundary(MAX_LENGTH)];
    let (mut found, mut start, mut at, mut depth) = (Vec::new(), 0, 0, 0_usize);
    while let Some(c) = text[at..].chars().next() {
        if let Some((_, after)) = literal(&text[at..]) {
            at = text.len() - after.len();
            continue;
        }
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth > 0 => depth -= 1,
            ')' | ']' | '}' | ';' if depth == 0 => break,
            '\n' if depth == 0 && !enclosed && !text[at..].trim_start().starts_with('.') => break,
            ',' if depth == 0 => {
                found.push(text[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
        at += c.len_utf8();
    }
    found.push(text[start..at].trim());
    found.retain(|argument| !argument.is_empty());
    found
}

/// The expression last assigned to `name` before `at`, or else first after it, and where that stands.
pub(super) fn assignment<'t>(text: &'t str, name: &str, at: usize) -> Option<(&'t str, usize)> {
    let earlier = text[..at].rmatch_indices(name).map(|(start, _)| start).take(MAX_MENTIONS);
    let later = text[at..].match_indices(name).map(|(start, _)| at + start).take(MAX_MENTIONS);
    earlier.chain(later).find_map(|start| {
        let after = &text[start + name.len()..];
        let after = &after[..after.floor_char_boundary(MAX_LENGTH)];
        let (between, value) = after.split_once('=')?;
        // Other targets or a type may stand between the name and the sign.
        let is_target = between.trim_matches([' ', ':']).is_empty() || between.starts_with([',', ':']);
        let is_whole = !text[..start].ends_with(is_name_char) && !between.contains(['\n', '(', ')', '"', '{']);
        (is_target && is_whole && !value.starts_with(['=', '>', '~']))
            .then(|| Some((*arguments(value, false).first()?, start)))?
    })
}

/// Whether `name` is the parameter of a block, or an annotated field, that `text` gives a temporary directory.
fn is_introduced_as_scratch(text: &str, name: &str) -> bool {
    let mentions = text.rmatch_indices(name).take(MAX_MENTIONS).map(|(start, _)| start);
    mentions
        .filter(|start| {
            !text[..*start].ends_with(is_name_char) && !text[start + name.len()..].starts_with(is_name_char)
        })
        .any(|start| {
            let before = &text[text.floor_char_boundary(start.saturating_sub(60))..start];
            ["@TempDir", "mktmpdir", "Tempfile.", "tmp_dir:"].iter().any(|mark| before.contains(mark))
        })
}

/// The path or URL that `expression`, which stands at `at` in `text`, builds. Its parts are joined by `separator`.
pub(super) fn spell(text: &str, expression: &str, at: usize, separator: &str) -> Spelt {
    let mut speller = Speller { text, separator, spelt: Spelt::default(), lookups: 0 };
    speller.add(expression, at, 0);
    speller.spelt
}

struct Speller<'t> {
    text: &'t str,
    separator: &'t str,
    spelt: Spelt,
    lookups: usize,
}

impl Speller<'_> {
    fn push(&mut self, part: &str) {
        let fixed = &mut self.spelt.fixed;
        if !fixed.is_empty() && !fixed.ends_with('/') && !part.starts_with('/') {
            fixed.push_str(self.separator);
        }
        fixed.push_str(part);
    }

    fn add(&mut self, expression: &str, at: usize, hops: usize) {
        let mut rest = expression.split(".expect(").next().unwrap_or(expression);
        while !self.spelt.is_open
            && let Some(c) = rest.chars().next()
        {
            if let Some((content, after)) = literal(rest) {
                self.add_literal(content, after, at, hops);
                rest = after;
            } else if is_name_char(c) {
                let (chain, after) =
                    rest.split_at(rest.find(|c| !is_name_char(c) && !".:".contains(c)).unwrap_or(rest.len()));
                self.add_chain(chain, after, at, hops);
                rest = after;
            } else {
                rest = &rest[c.len_utf8()..];
            }
        }
    }

    fn add_literal(&mut self, content: &str, after: &str, at: usize, hops: usize) {
        if is_listed(HOME_NAMES, content) || is_listed(OUTPUT_NAMES, content) {
            return self.add_chain(content, "", at, hops);
        }
        let Some(hole) = content.find(['{', '%', '$', '#']) else {
            // The name of a variable is not a part of the path.
            self.spelt.is_open = content.len() > 2
                && content.chars().all(|c| c.is_ascii_uppercase() || c == '_')
                && after.starts_with([')', ']']);
            if !self.spelt.is_open {
                self.push(content);
            }
            return;
        };
        if hole > 0 {
            self.push(&content[..hole]);
            self.spelt.is_open = true;
            return;
        }
        // The text starts with a value: one that it names, or the first argument of a format.
        let (head, tail) = content.split_at(content.find('/').unwrap_or(content.len()));
        let is_slot = is_listed("{} %s %v {0}", head);
        let value = if is_slot { arguments(after, true).first().copied().unwrap_or("unknown") } else { head };
        self.add(value, at, hops + 1);
        if !self.spelt.is_open {
            self.push(tail.split(['{', '%', '$', '#']).next().unwrap_or_default());
            self.spelt.is_open =
                is_slot && !after.trim_end_matches([')', ' ']).ends_with(value) || tail.contains(['{', '%', '$', '#']);
        }
    }

    /// Adds what a dotted name stands for.
    fn add_chain(&mut self, chain: &str, after: &str, at: usize, hops: usize) {
        let mut names = chain.split(['.', ':']).filter(|name| !name.is_empty());
        let is_first = self.spelt.fixed.is_empty();
        if is_listed(HOME_NAMES, chain) || names.clone().any(|name| is_listed(HOME_NAMES, name)) {
            if is_first {
                self.push("~");
            }
            return;
        }
        if is_first && is_listed("os.UserConfigDir dirs::config_dir dirs_next::config_dir", chain) {
            self.spelt.is_among_settings = true;
            return self.push("~/.config");
        }
        let Some(name) = names.clone().rfind(|name| !is_listed(GLUE, name)) else {
            // Some of those words also name variables.
            let first = names.next().unwrap_or_default();
            let is_used = after.starts_with(['(', '!', '"', '\'']) && names.next().is_none() || chain.ends_with(':');
            if is_listed("path f", first) && !is_used && chain != "path.join" && chain != "path.resolve" {
                self.add_variable(first, at, hops);
            }
            return;
        };
        // In Go, a helper that is given the test makes what the test needs.
        let is_helper = after.starts_with("(t)") || after.starts_with("(t,");
        let is_assigned = assignment(self.text, name, at).is_some() && !after.starts_with('(');
        let before = self.spelt.fixed.len();
        self.add_variable(if is_assigned { name } else { names.clone().next().unwrap_or(name) }, at, hops);
        let is_scratch = is_helper || names.any(|name| names_scratch(name) || is_listed(OUTPUT_NAMES, name));
        if is_first && is_scratch && (self.spelt.fixed.len() == before || after.starts_with('(')) {
            self.spelt = Spelt { fixed: FIXTURE.to_owned(), is_open: true, ..Spelt::default() };
        }
    }

    fn add_variable(&mut self, name: &str, at: usize, hops: usize) {
        self.lookups += 1;
        let found = (hops < MAX_HOPS && self.lookups < MAX_MENTIONS).then(|| assignment(self.text, name, at)).flatten();
        match found {
            Some((value, at)) => self.add(value, at, hops + 1),
            None => {
                if self.spelt.fixed.is_empty() && is_introduced_as_scratch(&self.text[..at], name) {
                    self.push(FIXTURE);
                }
                self.spelt.is_open = true;
            }
        }
    }
}
