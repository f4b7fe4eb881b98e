//! Starting programs, and the environment that they inherit.

use automode_core::{EffectKind, Purpose, Removal, Span, Target, secrets};

use super::calls::Call;
use super::objects::Key;
use super::value::{ANY, ANYTHING, ENTRY, HOLES, Origin, Shape, TOKEN, Value};
use super::{Machine, Stance};
use crate::code::Language;
use crate::code::library::ProcessApi;
use crate::code::process::{self, Directory, Line};
use crate::code::review::FIXTURE;
use crate::command::{self, Stream, Word};
use crate::{shell, tasks};

/// How many different commands one call is followed as.
const MAX_COMMANDS: usize = 32;

impl Machine<'_, '_> {
    pub(super) fn start_process(&mut self, api: ProcessApi, name: &str, call: &Call) -> Value {
        let span = call.span;
        if api == ProcessApi::Kill {
            // Signal 0 only asks whether the process exists, and written code mostly stops what it started.
            if call.arg(1, "") != Value::Number(Some(0)) && !self.stance.is_lenient() {
                self.emit(EffectKind::Delete(Removal::Whole), Target::Resource("a process".to_owned()), span);
            }
            return ANY;
        }
        self.touch(call);
        let has_unknown_options = self.language == Language::JavaScript
            && call
                .args
                .iter()
                .skip(if api == ProcessApi::Spawn { 2 } else { 1 })
                .any(|it| matches!(it, Value::Data(_)));
        if has_unknown_options
            || self.is_on(call, "executable")
            || self.language == Language::Python && call.args.len() > 2
        {
            self.unknown(format!("the options of `{name}`"), span);
        }
        for stream in ["stdout", "stderr"] {
            let output = self.option(call, stream);
            self.lose(&output, span);
        }
        let directory = match self.option(call, "cwd") {
            Value::Unset | Value::Null => Directory::Inherited,
            cwd => match self.target(&cwd, true) {
                Target::Path(place) => Directory::Known(place.real),
                _ => Directory::Unknown,
            },
        };
        let stdin = self.option(call, "input").known().map_or(Stream::Opaque, |text| Stream::Text(text.to_owned()));
        let (environment, outer) = (self.option(call, "env"), self.cx.scope.clone());
        self.export_all(&environment, span);
        let uses_shell = api == ProcessApi::Shell || self.is_on(call, "shell");
        let review = if let Stance::Reviewing(review) = self.stance { Some(review) } else { None };
        for program in call.arg(0, "args cmd command").alternatives() {
            for line in self.lines(api, uses_shell, program, call) {
                let mut started = std::mem::take(&mut self.started);
                let key = (self.frame.source, span, line.clone(), directory.clone());
                self.at(span, |cx, span| {
                    if !started.contains(&key) {
                        started.push(key);
                        process::start(cx, &line, &directory, &stdin, review, span);
                    }
                });
                self.started = started;
            }
        }
        self.cx.scope = outer;
        ANY
    }

    /// The commands that a call may start.
    fn lines(&mut self, api: ProcessApi, uses_shell: bool, program: &Value, call: &Call) -> Vec<Line> {
        let span = call.span;
        let (mut words, mut rest) = match program {
            _ if api == ProcessApi::Other => return vec![Line::Unknown],
            Value::Data(Origin::Download(url)) => {
                self.emit(EffectKind::Run(Purpose::Downloaded), Target::Url(url.to_string()), span);
                return Vec::new();
            }
            Value::Object(_) => self.items(program, span),
            _ => (vec![program.clone()], Value::Unset),
        };
        let arguments = call.arg(1, "");
        let is_options =
            |one: &Value| matches!(one, Value::Object(id) if self.memory.objects[*id].shape == Shape::Record);
        if api == ProcessApi::Spawn
            && !matches!(arguments, Value::Unset | Value::Function(_))
            && !is_options(&arguments)
        {
            let more;
            (more, rest) = self.items(&arguments, span);
            words.extend(more);
        }
        let mut commands = vec![Vec::new()];
        for word in &words {
            let choices: Vec<_> = word.alternatives().collect();
            let choices = if choices.len() * commands.len() > MAX_COMMANDS { vec![&ANY] } else { choices };
            let extend = |command: &Vec<_>| {
                choices.iter().map(|choice| [&command[..], &[choice.spelling()]].concat()).collect::<Vec<_>>()
            };
            commands = commands.iter().flat_map(extend).collect();
        }
        let lines = commands.into_iter().map(|mut command: Vec<std::rc::Rc<str>>| {
            if uses_shell {
                // Python hands the further words to the shell itself; Node adds them to the text.
                command.truncate(if self.language == Language::Python { 1 } else { command.len() });
                command.extend((rest != Value::Unset).then(|| ANY.spelling()));
                return shell_line(&command.join(" "));
            }
            let more = (rest != Value::Unset).then_some(command::Value::ANY_WORDS);
            Line::Words(command.iter().map(|word| self.word(word)).chain(more).collect())
        });
        lines.collect()
    }

    fn word(&self, text: &str) -> command::Value {
        if text.starts_with(FIXTURE) {
            return command::Value::Known(text.replace(HOLES, "x"));
        }
        match text.find([ENTRY, ANYTHING]) {
            None if text.contains(TOKEN) => command::Value::Shaped(text.to_owned()),
            None => command::Value::Known(text.to_owned()),
            Some(_)
                if text.contains('/')
                    && !text.starts_with(['-', ENTRY])
                    && !text.contains(':')
                    && let Target::Within(place) = self.target(&Value::Text(text.into()), true) =>
            {
                command::Value::PathsIn(place.real)
            }
            Some(_) => command::Value::Opaque {
                prefix: text.split(HOLES).next().unwrap_or_default().to_owned(),
                splits: false,
            },
        }
    }

    /// The value of the environment variable `name`, or else `default`.
    pub(super) fn variable(&mut self, name: &Value, default: Value, span: Span) -> Value {
        let found = self.each(name, span, |this, name| {
            let value = name.known().and_then(|name| this.cx.variable(name));
            let holds_secret =
                value.as_ref().and_then(command::Value::known).is_some_and(|it| !secrets::find(it).is_empty());
            let secret = match name.known() {
                Some(name) => (holds_secret || shell::holds_secret(this.cx, name) || secrets::is_secret_name(name))
                    .then(|| format!("the variable {name}")),
                None => Some("an environment variable that the code picks".to_owned()),
            };
            if let (Some(secret), false) = (secret, this.stance.is_lenient()) {
                this.emit(EffectKind::Secret, Target::Resource(secret), span);
            }
            value.map_or(ANY, |value| Value::from_shell(&value))
        });
        if found.known().is_some() { found } else { self.join(found, default, span) }
    }

    pub(super) fn set_variable(&mut self, name: &Value, value: &Value, span: Span) {
        self.show(value, span);
        match name.known() {
            // What a test sets is for the code under test, which a review does not follow.
            _ if self.stance.is_lenient() => {}
            Some(name) => {
                let is_certain = !self.memory.is_in_branch();
                let value = value
                    .known()
                    .filter(|_| is_certain)
                    .map_or(command::Value::ANY, |text| command::Value::Known(text.to_owned()));
                self.at(span, |cx, span| shell::export(cx, name, value, span));
            }
            None => self.unknown("an environment variable whose name is computed", span),
        }
    }

    pub(super) fn export_all(&mut self, variables: &Value, span: Span) {
        for one in variables.all() {
            match one {
                Value::Unset | Value::Null | Value::Environment => {}
                Value::Object(id)
                    if !self.memory.objects[*id].is_lost && self.memory.objects[*id].rest == Value::Unset =>
                {
                    for (name, value) in self.memory.objects[*id].fields.clone() {
                        self.set_variable(&Value::literal(&name), &value, span);
                    }
                }
                _ => self.unknown("an environment that the code puts together", span),
            }
        }
    }

    pub(super) fn load_variables(&mut self, call: &Call) -> Value {
        let file = match call.arg(0, "dotenv_path") {
            Value::Unset => Value::literal(".env"),
            other => other,
        };
        match file.known() {
            Some(_) if self.stance.is_lenient() => {}
            Some(file) => self.at(call.span, |cx, span| tasks::dotenv::file(cx, &Word::literal(file, span))),
            None => self.unknown("the file of variables that the code loads", call.span),
        }
        if self.language == Language::Python {
            return ANY;
        }
        // In JavaScript, the result holds every value that was loaded.
        let result = self.memory.allocate(Shape::Record);
        self.put(result, Key::Field("parsed"), Value::Environment, call.span);
        Value::Object(result)
    }
}

fn shell_line(text: &str) -> Line {
    if text.trim_matches(HOLES).trim().is_empty() {
        return Line::Unknown;
    }
    let is_whole = !text.contains([ENTRY, ANYTHING]);
    Line::Shell { text: text.replace(TOKEN, "0").replace([ENTRY, ANYTHING], process::UNKNOWN_TEXT), is_whole }
}
