//! Turns a parsed command into effects, by what its entry says.

use automode_core::{EffectKind, Purpose, Span};

use super::args::{Args, Flag};
use super::notation::{self, PathRole, Role};
use super::parser::Parsed;
use super::roles::{self, Subject};
use super::strays;
use super::table::{Behaviour, Entry, matches};
use crate::command::{Command, Stream, Value, Word};
use crate::context::Context;

include!(concat!(env!("OUT_DIR"), "/functions.rs"));

/// One run of one entry.
struct Run<'a> {
    args: &'a Args<'a>,
    entry: &'a Entry<'a>,
    /// What the wrapped command prints, once there has been one.
    output: Option<Stream>,
    reads_files: bool,
    /// Whether the program builds, tests or lints, and so can load code.
    runs_code: bool,
}

pub(super) fn apply(cx: &mut Context<'_>, parsed: &Parsed<'_>) -> Stream {
    let Parsed { args, chain, rest } = parsed;
    let Some((entry, ancestors)) = chain.split_last() else { return Stream::Opaque };
    let changes_directory = args.all_flags().any(|flag| flag.roles == "chdir");
    // Listed paths are mostly relative, so they name other files in another directory.
    if let Some(word) = args.operands.iter().find(|word| changes_directory && matches!(word.value, Value::PathsIn(_))) {
        cx.unknown(format!("the listed paths that `{}` takes to another directory", args.title()), word.span);
    }
    let mut run = Run { args, entry, output: None, reads_files: false, runs_code: false };

    run.apply_flags(cx);
    for (depth, ancestor) in ancestors.iter().enumerate() {
        let visible = || args.all_flags().filter(|flag| flag.owner.is_none_or(|owner| owner == depth + 1));
        for (_, when) in ancestor.whens.iter().filter(|(key, _)| holds(key, visible()) != Some(false)) {
            run.apply_effects(cx, when.adds);
        }
    }
    let whens = entry.whens.iter().map(|(key, when)| (holds(key, args.flags.iter()), when));
    let whens: Vec<_> = whens.filter(|(holds, _)| *holds != Some(false)).collect();
    for effects in chosen(entry, &whens, |behaviour| behaviour.effects) {
        run.apply_effects(cx, effects);
    }
    for (_, when) in &whens {
        run.apply_effects(cx, when.adds);
    }
    for roles in chosen(entry, &whens, |behaviour| behaviour.operands) {
        run.apply_operands(cx, roles);
    }
    for flag in args.all_flags().filter(|_| run.runs_code) {
        strays::check_flag(cx, args.command.name, flag);
    }
    let called = match (entry.delegate, entry.handler) {
        (Some(delegate), _) => call_delegate(delegate, cx, Command { args: rest, ..args.command }),
        (None, Some(handler)) => call_handler(handler, cx, args),
        (None, None) => None,
    };
    let output = match chosen(entry, &whens, |behaviour| behaviour.prints)[..] {
        [Some("tokens")] => Stream::Tokens,
        [Some("paths")] => cx.scope.cwd().map_or(Stream::Opaque, |cwd| Stream::PathsIn(cwd.to_owned())),
        [Some("lines")] if !run.reads_files => some_lines(args.command.stdin),
        [None] => called.or(run.output).unwrap_or_default(),
        _ => Stream::Opaque,
    };
    match (output, args.command.stdin) {
        (Stream::Opaque, download @ Stream::Download(_)) => download.clone(),
        (output, _) => output,
    }
}

/// What is known of a selection of the lines of `input`, in any order.
pub(crate) fn some_lines(input: &Stream) -> Stream {
    match input {
        Stream::PathsIn(_) | Stream::Tokens | Stream::Download(_) => input.clone(),
        _ => Stream::Opaque,
    }
}

fn runs_code(role: PathRole) -> bool {
    matches!(role, PathRole::Build | PathRole::Test | PathRole::Lint | PathRole::Install)
}

/// Whether the key of a `when` table holds. `None` if it may: a value is not known, or the flag is given twice.
fn holds<'a>(key: &str, flags: impl Iterator<Item = &'a Flag<'a>> + Clone) -> Option<bool> {
    let mut outcome = Some(false);
    for (names, values) in notation::conditions(key) {
        let fits = |flag: &Flag<'_>| match (values, &flag.value) {
            (None, _) => Some(true),
            (Some(values), value) => {
                let text = value.as_ref().map_or(Some(""), Word::known)?;
                Some(values.split('|').any(|pattern| matches(pattern, text)))
            }
        };
        let given = flags.clone().filter(|flag| flag.is(names)).map(fits);
        match given.reduce(|one, other| one.filter(|_| one == other)) {
            Some(Some(true)) => return Some(true),
            Some(None) => outcome = None,
            Some(Some(false)) | None => {}
        }
    }
    outcome
}

/// The values of one key that apply: that of each `when` that may hold, and the entry's own unless one surely does.
fn chosen<'a>(
    entry: &Entry<'a>,
    whens: &[(Option<bool>, &Behaviour<'a>)],
    key: fn(&Behaviour<'a>) -> Option<&'a str>,
) -> Vec<Option<&'a str>> {
    let mut values: Vec<_> = whens.iter().map(|(_, when)| key(when)).filter(Option::is_some).collect();
    if !whens.iter().any(|(holds, when)| holds.is_some() && key(when).is_some()) {
        values.push(key(&entry.base));
    }
    values.dedup();
    values
}

impl Run<'_> {
    fn apply_flags(&mut self, cx: &mut Context<'_>) {
        // A change of directory holds for the paths of the other flags, wherever it stands among them.
        for is_chdir in [true, false] {
            for flag in
                self.args.all_flags().filter(|flag| !flag.roles.is_empty() && (flag.roles == "chdir") == is_chdir)
            {
                if let Some(value) = &flag.value {
                    self.apply_roles(cx, flag.roles, value);
                }
            }
        }
    }

    fn apply_effects(&mut self, cx: &mut Context<'_>, list: Option<&str>) {
        for (names, template) in notation::effects(list.unwrap_or_default()) {
            for role in names.split('+').filter_map(Role::parse) {
                let span = self.args.command.span;
                match role {
                    Role::Resource(role) => {
                        let phrase = if template.is_empty() {
                            format!("`{}`", self.args.title())
                        } else {
                            self.fill(template).0
                        };
                        roles::apply_to_resource(cx, role, Subject::Phrase(phrase), span);
                    }
                    Role::Path(role) => {
                        let (template, is_within) =
                            template.strip_suffix("/**").map_or((template, false), |at| (at, true));
                        let word = self.path(cx, template, span);
                        self.runs_code |= runs_code(role);
                        roles::apply_to_path(cx, role, &word, is_within, self.args.command.name);
                    }
                    role => {
                        let word = self.path(cx, template, span);
                        self.apply_role(cx, role, &word);
                    }
                }
            }
        }
    }

    fn apply_operands(&mut self, cx: &mut Context<'_>, roles: Option<&str>) {
        let (before, after) = match self.entry.after_dashes {
            Some(_) => self.args.split_at_dashes(),
            None => (&self.args.operands[..], &[][..]),
        };
        if roles.is_some() || self.entry.handler.is_none() {
            let roles = roles.unwrap_or_default();
            match self.entry.default.filter(|_| before.len() < roles.split(' ').count()) {
                Some(default) => {
                    let default = Word::literal(default, self.args.command.span);
                    self.distribute(cx, roles, &[before, &[default]].concat());
                }
                None => self.distribute(cx, roles, before),
            }
        }
        self.distribute(cx, self.entry.after_dashes.unwrap_or_default(), after);
    }

    /// Gives each word its role. A role that repeats takes what the others leave.
    fn distribute(&mut self, cx: &mut Context<'_>, list: &str, mut words: &[Word]) {
        let mut list = list.split_ascii_whitespace();
        while let Some(roles) = list.next() {
            if roles == "command" {
                return self.run_command(cx, words);
            }
            let (roles, count) = match roles.strip_suffix("...") {
                Some(roles) => (roles, words.len().saturating_sub(list.clone().count())),
                None if roles == "args" => (roles, words.len()),
                None => (roles, words.len().min(1)),
            };
            let taken = words.split_off(..count).unwrap_or_default();
            for word in taken {
                self.apply_roles(cx, roles, word);
            }
            // One word that stands for many also fills the places after its own.
            if let [word] = taken
                && word.value.may_be_many()
            {
                for later in list.clone() {
                    self.apply_roles(cx, later.trim_end_matches("..."), word);
                }
            }
        }
        if let Some(word) = words.first() {
            cx.unknown(format!("`{} {}`", self.args.title(), automode_core::abridge(&word.shown(), 80)), word.span);
        }
    }

    fn apply_roles(&mut self, cx: &mut Context<'_>, roles: &str, word: &Word) {
        for role in roles.split('+').filter_map(Role::parse) {
            self.apply_role(cx, role, word);
        }
    }

    fn apply_role(&mut self, cx: &mut Context<'_>, role: Role<'_>, word: &Word) {
        let command = self.args.command;
        match role {
            Role::Text if self.runs_code => strays::check_value(cx, command.name, word),
            Role::Text | Role::Args => {}
            Role::Command => self.run_command(cx, std::slice::from_ref(word)),
            Role::Shell => {
                self.output = Some(self.at_place(cx, |cx| roles::run_shell(cx, command.name, word, command.stdin)));
            }
            Role::Sql => {
                let database = self.entry.on.map_or_else(|| "the database".to_owned(), |on| self.fill(on).0);
                match word.known() {
                    Some(sql) => crate::code::run_sql(cx, command.name, &database, sql, word.span),
                    None => cx.unknown(format!("the SQL that `{}` is given", command.name), word.span),
                }
            }
            Role::Chdir => roles::change_directory(cx, word),
            Role::Env => roles::set_variable(cx, word),
            // By convention a dash is the standard input or output.
            Role::Path(role) if word.known() == Some("-") && roles::takes_dash(role) => {}
            Role::Path(role) => {
                self.reads_files = true;
                self.runs_code |= runs_code(role);
                roles::apply_to_path(cx, role, word, false, command.name);
            }
            Role::Resource(role) => roles::apply_to_resource(cx, role, Subject::Word(word), word.span),
            Role::Function(name) => {
                let first = cx.effects().len();
                call_role(name, cx, word);
                self.runs_code |= cx.effects().iter().skip(first).any(|it| it.kind == EffectKind::Run(Purpose::Test));
            }
        }
    }

    fn run_command(&mut self, cx: &mut Context<'_>, words: &[Word]) {
        if !words.is_empty() {
            self.output = Some(self.at_place(cx, |cx| roles::run_command(cx, words, self.args.command.stdin)));
        }
    }

    fn at_place(&self, cx: &mut Context<'_>, analyse: impl FnOnce(&mut Context<'_>) -> Stream) -> Stream {
        match self.entry.on {
            Some(on) => {
                cx.on_remote(&self.fill(on).0, analyse);
                Stream::Opaque
            }
            None => analyse(cx),
        }
    }

    /// The word that a template stands for. `~/` leads home, and an empty template is the working directory.
    fn path(&self, cx: &Context<'_>, template: &str, span: Span) -> Word {
        let (text, is_known) = self.fill(if template.is_empty() { "." } else { template });
        match text.strip_prefix("~/").filter(|_| template.starts_with('~')) {
            _ if !is_known => Word { value: Value::ANY, span },
            Some(relative) => Word::literal(cx.workspace.home().join(relative).to_string_lossy(), span),
            None => Word::literal(text, span),
        }
    }

    /// Replaces `{1}`, `{*}`, `{--flag}` and `{subcommand}`, and says whether every value was given and known.
    fn fill(&self, template: &str) -> (String, bool) {
        let (mut text, mut is_known, mut rest) = (String::new(), true, template);
        while let Some((before, (name, after))) =
            rest.split_once('{').and_then(|(before, inner)| Some((before, inner.split_once('}')?)))
        {
            let (name, fallback) = name.split_once(':').map_or((name, None), |(name, text)| (name, Some(text)));
            let words: Vec<&Word> = match name.parse::<usize>() {
                Ok(number) => self.args.operands.get(number.wrapping_sub(1)).into_iter().collect(),
                Err(_) if name == "*" => self.args.operands.iter().collect(),
                Err(_) => self.args.value(name).into_iter().collect(),
            };
            text += before;
            if name == "subcommand" {
                text += &self.args.subcommand.join(" ");
            } else if words.is_empty() {
                is_known &= fallback.is_some();
                text += fallback.unwrap_or_default();
            } else {
                is_known &= words.len() == 1 && words.iter().all(|word| word.known().is_some());
                text += &words.iter().map(|word| word.shown()).collect::<Vec<_>>().join(" ");
            }
            rest = after;
        }
        ((text + rest).trim_end().to_owned(), is_known)
    }
}
