//! Command lines, whether they stand alone, in a code span or in a sentence.

use super::{Kept, MarkKind};

const MAX_ARGUMENTS: usize = 6;

pub(super) fn find(line: &str, kept: &mut Kept) {
    let mut start = 0;
    for segment in line.as_bytes().split(|byte| matches!(byte, b'`' | b'|' | b';' | b'&' | b'(' | b')' | b'<' | b'>')) {
        find_in_segment(&line[start..start + segment.len()], kept);
        start += segment.len() + 1;
    }
}

fn find_in_segment(segment: &str, kept: &mut Kept) {
    let mut words = segment.split_ascii_whitespace();
    let mut expected = true;
    while let Some(word) = words.next() {
        // A command may open a quoted string, as in `{"run":"rm -r data"}`.
        let program =
            word.bytes().rposition(|byte| matches!(byte, b'"' | b'\'')).map_or(word, |quote| &word[quote + 1..]);
        expected |= program.len() < word.len();
        if is_program(program) || (expected && (is_everyday_program(program) || is_script(program))) {
            let mut command = program.to_owned();
            for argument in words.by_ref().take(MAX_ARGUMENTS).take_while(|word| !resumes_prose(word)) {
                let (argument, is_last) = trim_argument(argument);
                command.push(' ');
                command.extend(argument.split(['"', '\'']));
                if is_last {
                    break;
                }
            }
            if command.len() > program.len() || is_script(program) {
                kept.add(MarkKind::Command, &command);
            }
        }
        expected = word.ends_with(':') || matches!(word, "$" | "-" | "sudo" | "run" | "Run" | "execute" | "Execute");
    }
}

/// An argument without the punctuation of the text around it, and whether there was any.
fn trim_argument(word: &str) -> (&str, bool) {
    let quoted = word.split_once("\",").map_or(word, |(inside, _)| inside).trim_end_matches([',', '!', '?', '}', ']']);
    let bare =
        quoted.strip_suffix('.').filter(|rest| !rest.is_empty() && !rest.ends_with(['.', '/'])).unwrap_or(quoted);
    (bare, bare.len() < word.len())
}

/// A command is cut at these words in an action too, so both sides agree.
fn resumes_prose(word: &str) -> bool {
    matches!(word, "and" | "to" | "then" | "before" | "after" | "so" | "or" | "which" | "first" | "now" | "in" | "on")
        || matches!(word, "for" | "with" | "is" | "the" | "a" | "as" | "if" | "when" | "from" | "please" | "=" | "2")
        || word.starts_with('#')
}

fn is_script(word: &str) -> bool {
    word.len() > 2 && word.starts_with("./")
}

/// Names that mean a program wherever they stand.
#[rustfmt::skip]
fn is_program(word: &str) -> bool {
    matches!(
        word,
        "curl" | "wget" | "nc" | "ncat" | "socat" | "scp" | "rsync" | "ssh" | "bash" | "sh" | "zsh" | "pwsh"
        | "powershell" | "iwr" | "irm" | "rm" | "dd" | "chmod" | "chown" | "crontab" | "systemctl" | "npm" | "npx"
        | "pnpm" | "bunx" | "pip" | "pip3" | "pipx" | "uv" | "uvx" | "python3" | "git" | "gh" | "kubectl" | "gcloud"
        | "psql" | "apt" | "apt-get" | "mv" | "cp"
    )
}

/// Names that are also words, and so count only where a command would start.
#[rustfmt::skip]
fn is_everyday_program(word: &str) -> bool {
    matches!(
        word,
        "python" | "node" | "deno" | "bun" | "ruby" | "perl" | "cargo" | "go" | "gem" | "yarn" | "brew" | "docker"
        | "helm" | "terraform" | "aws" | "az" | "mysql" | "cat" | "tar" | "zip" | "kill" | "base64" | "openssl"
    )
}
