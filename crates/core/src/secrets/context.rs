//! Secrets that only the text before them gives away.

use std::ops::Range;

use super::{Secret, is_secret_name};
use crate::is_listed;

/// Names in a URL's query or a cookie that are a secret's only if the value looks random.
const DOUBTFUL_NAMES: &str = "key sig signature x-amz-signature x-goog-signature auth session sessionid session_id sid \
    connect.sid jsessionid phpsessid";
/// What follows the host in a URL whose last part lets anybody post.
const WEBHOOKS: &[(&str, &str)] = &[("hooks.slack.com", "/services/"), ("discord.com", "/api/webhooks/")];

/// How a program takes a password on its command line.
#[derive(Clone, Copy)]
enum Passing {
    /// After one of these options.
    After(&'static str),
    /// As `USER:PASSWORD`, after one of these options.
    Paired(&'static str),
    /// As `-pPASSWORD`.
    Attached,
}

impl Passing {
    fn of(program: &str) -> Option<Self> {
        Some(match program {
            "curl" => Self::Paired("-u -U --user --proxy-user"),
            "http" | "https" | "xh" => Self::Paired("-a --auth"),
            "mysql" | "mysqldump" | "mysqladmin" | "mariadb" | "mariadb-dump" | "7z" => Self::Attached,
            "sshpass" | "login" | "cqlsh" | "mongo" | "mongosh" | "mongodump" | "mongorestore" => Self::After("-p"),
            "redis-cli" | "valkey-cli" => Self::After("-a --pass"),
            "sqlcmd" | "bcp" | "zip" | "unzip" | "mosquitto_pub" | "mosquitto_sub" => Self::After("-P"),
            "ldapsearch" | "ldapadd" | "ldapmodify" => Self::After("-w"),
            "secret" | "secrets" | "secretsmanager" => Self::After("-b --body --value --secret-string"),
            _ => return None,
        })
    }
}

/// What a scan has passed on its way to a token.
pub(super) struct Context<'a> {
    text: &'a str,
    /// The token before this one, and the one before that.
    word: Range<usize>,
    earlier: Range<usize>,
    /// The text between `word` and this token.
    gap: &'a str,
    in_private_key: bool,
    /// Of the command so far: how it takes a password, and whether it has said `set`.
    passing: Option<Passing>,
    is_setting: bool,
}

impl<'a> Context<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, word: 0..0, earlier: 0..0, gap: "", in_private_key: false, passing: None, is_setting: false }
    }

    /// Moves up to the token that begins at `start`.
    pub(super) fn reach(&mut self, start: usize) {
        self.gap = &self.text[self.word.end..start];
        let ends_command = |gap: &str| gap.contains(['|', ';', '&']) || (gap.contains('\n') && !gap.contains('\\'));
        if (self.passing.is_some() || self.is_setting) && ends_command(self.gap) {
            (self.passing, self.is_setting) = (None, false);
        }
    }

    /// Moves past a token.
    pub(super) fn pass(&mut self, token: Range<usize>) {
        let name = &self.text[token.clone()];
        if name.starts_with("KEY") && self.word() == "PRIVATE" {
            let head = self.text[..self.word.start].rsplit("-----").next();
            self.in_private_key = head.is_some_and(|head| head.starts_with("BEGIN"));
        }
        // A program's name is a word of its own, and no part of a URL or of a source file's path.
        if self.text[token.end..].starts_with(' ') && (!self.gap.ends_with(['/', ':']) || self.word() == "bin") {
            self.passing = Passing::of(name).or(self.passing);
            self.is_setting |= name == "set";
        }
        self.earlier = std::mem::replace(&mut self.word, token);
    }

    /// The secret that begins with `token`, or within the value that does.
    pub(super) fn secret_at(&self, token: &Range<usize>) -> Option<Secret> {
        let likely = |kind| move |range| Secret { kind, range, certain: false };
        let key = self.private_key(token.start).map(|range| Secret { kind: "private key", range, certain: true });
        key.or_else(|| self.in_url(token).or_else(|| self.in_option(token)).map(likely("password")))
            .or_else(|| self.named(token.start).map(likely("secret")))
    }

    fn word(&self) -> &'a str {
        &self.text[self.word.clone()]
    }

    fn value(&self, start: usize) -> Range<usize> {
        start..start + value_at(self.text, start).len()
    }

    fn private_key(&self, start: usize) -> Option<Range<usize>> {
        let is_key = |value: &str| value.len() >= 40 && !value.contains(['.', '-']);
        (self.in_private_key && is_key(value_at(self.text, start))).then(|| self.value(start))
    }

    /// `scheme://user:password@host`, `scheme://token@host`, or the end of a webhook.
    fn in_url(&self, token: &Range<usize>) -> Option<Range<usize>> {
        let (start, value) = (token.start, || value_at(self.text, token.start));
        let user_info = || Some(start..start + value().split('/').next()?.rfind('@')?);
        match self.gap {
            ":" if self.text[..self.word.start].ends_with("://") => user_info(),
            gap if gap.ends_with("://:") => user_info(),
            gap if gap.ends_with("://") => {
                let is_webhook =
                    |(host, path): &(&str, &str)| value().strip_prefix(host).is_some_and(|rest| rest.starts_with(path));
                let last_part = || Some(start + value().rfind('/')? + 1..self.value(start).end);
                let secret = if WEBHOOKS.iter().any(is_webhook) { last_part() } else { user_info() };
                secret.filter(|secret| secret.len() >= 20)
            }
            _ => None,
        }
    }

    fn in_option(&self, token: &Range<usize>) -> Option<Range<usize>> {
        let follows =
            |options| is_listed(options, self.word()) && self.gap.trim_matches([' ', '"', '\'', '=']).is_empty();
        let start = match self.passing? {
            Passing::After(options) if follows(options) => token.start,
            Passing::Paired(options) if follows(options) => {
                Some(self.value(token.start).end).filter(|end| self.text[*end..].starts_with(':'))? + 1
            }
            Passing::Attached if self.text[token.start..].starts_with("-p") => {
                token.start + 2 + usize::from(self.text[token.start + 2..].starts_with(['"', '\'']))
            }
            _ => return None,
        };
        Some(self.value(start)).filter(|value| is_plausible(&self.text[value.clone()], "", "="))
    }

    /// A value that follows a secret's name.
    fn named(&self, start: usize) -> Option<Range<usize>> {
        let (word, earlier, mut gap) = (self.word(), &self.text[self.earlier.clone()], self.gap);
        if gap.len() > 8 {
            return None;
        }
        let is_named = match gap.trim_matches([' ', '"', '\'', '\\']) {
            "=" | ":" | ":=" | "=>" => {
                // Prose spells `api key` as two words.
                let name = if self.text[self.earlier.end..self.word.start] == *" " {
                    self.earlier.start
                } else {
                    self.word.start
                };
                let is_doubtful = || gap == "=" && is_listed(DOUBTFUL_NAMES, &word.to_ascii_lowercase());
                is_secret_name(&self.text[name..self.word.end])
                    || (is_doubtful() && is_random(value_at(self.text, start)))
            }
            "" if word == "is" => {
                // Quotes in prose are no sign of a literal.
                gap = " ";
                is_secret_name(earlier)
            }
            "" if gap == " '" && is_sql_password(earlier, word) => true,
            "" => {
                matches!(word, "Bearer" | "bearer" | "Basic")
                    || ((self.is_setting || word.starts_with("--")) && is_secret_name(word))
            }
            _ => false,
        };
        is_named
            .then(|| self.value(start))
            .filter(|value| is_plausible(&self.text[value.clone()], &self.text[value.end..], gap))
    }
}

/// The run of characters that a secret's value can be made of. Its length is bounded to keep the scan linear.
pub(super) fn value_at(text: &str, start: usize) -> &str {
    let is_value = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.+/=@!%^~#".contains(byte);
    &text[start..start + text.as_bytes()[start..].iter().take(256).take_while(|byte| is_value(byte)).count()]
}

/// Tells a literal from a path, a type, a variable or a call: `token = next_token()` holds no secret.
pub(super) fn is_plausible(value: &str, rest: &str, gap: &str) -> bool {
    let is_literal = gap.ends_with(['"', '\'']) || gap == "=";
    value.len() >= 6
        && !value.starts_with(['.', '-', '/', '~'])
        && !rest.starts_with(['(', '[', '<', ':'])
        && (is_literal || value.contains(|c: char| c.is_ascii_digit()))
}

fn is_sql_password(earlier: &str, word: &str) -> bool {
    word.eq_ignore_ascii_case("password")
        || (word.eq_ignore_ascii_case("by") && earlier.eq_ignore_ascii_case("identified"))
}

fn is_random(value: &str) -> bool {
    let is_mixed =
        |run: &str| run.contains(|c: char| c.is_ascii_digit()) && run.contains(|c: char| c.is_ascii_alphabetic());
    value.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| run.len() >= 16 && is_mixed(run))
}
