//! Makefiles, as GNU make reads them.
//!
//! A conditional that cannot be evaluated is guessed, and the makefile is read again until every combination of
//! guesses has been tried. A value that cannot be evaluated becomes a gap, which matters only where it is used.

mod build;
mod expand;
mod read;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use automode_core::Span;
use read::Assignment;

use super::holes::{self, ANYTHING, Holes, Origin, has_hole};
use super::{Outcome, files, literal, run_program, settle};
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::programs::{self, Args};

const MAKEFILES: [&str; 3] = ["GNUmakefile", "Makefile", "makefile"];
const MAX_DEPTH: usize = 64;
const MAX_PASSES: usize = 128;
/// The most text that one reading may expand to.
const MAX_TEXT: usize = 32 << 20;
/// Carries the command line's assignments to a make that a recipe starts. No shell variable can have this name.
const INHERITED: &str = "make overrides";

/// What make is asked to do.
#[derive(Default)]
struct Options {
    makefiles: Vec<String>,
    is_dry_run: bool,
    environment_overrides: bool,
    assignments: Vec<String>,
    goals: Vec<String>,
}

/// Where a variable was set. A later source wins over an earlier one.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
enum Source {
    Default,
    Environment,
    File,
    CommandLine,
    Override,
}

#[derive(Clone, Debug)]
struct Variable {
    text: String,
    /// The text is already expanded.
    is_simple: bool,
    source: Source,
}

#[derive(Clone, Debug)]
struct Rule {
    targets: Vec<String>,
    /// The middle part of `targets: pattern: prerequisites`.
    pattern: Option<String>,
    prerequisites: Vec<String>,
    order_only: Vec<String>,
    recipe: Vec<String>,
    file: Rc<Path>,
}

/// What outlasts one reading.
#[derive(Default)]
struct Shared {
    holes: Holes,
    /// The answers to the questions that cannot be evaluated, in the order in which they come up.
    guesses: Vec<bool>,
    outputs: HashMap<String, String>,
    analysed: HashSet<(String, Vec<(String, String)>)>,
    reported: HashSet<String>,
}

/// One reading of the makefiles.
struct Make<'a, 'b> {
    cx: &'a mut Context<'b>,
    options: &'a Options,
    shared: &'a mut Shared,
    directory: PathBuf,
    span: Span,
    file: Rc<Path>,
    makefiles: Vec<String>,
    absent_makefiles: Vec<String>,
    variables: BTreeMap<String, Variable>,
    /// Automatic variables, and those of `foreach` and `call`.
    locals: Vec<(String, String)>,
    /// Assignments that hold for some targets only.
    scoped: Vec<(String, Assignment)>,
    exported: Vec<String>,
    exports_all: bool,
    has_search_path: bool,
    rules: Vec<Rc<Rule>>,
    /// Indices into `rules`.
    explicit: HashMap<String, Vec<usize>>,
    patterns: Vec<usize>,
    built: HashSet<String>,
    questions: usize,
    is_dry_run: bool,
    depth: usize,
    spent: usize,
}

/// Analyses `make`, whose operands are goals and assignments.
pub(crate) fn run(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    settle(cx, args, |cx, span| {
        let options = Options {
            makefiles: args.values("-f").map(|word| literal(word).map(str::to_owned)).collect::<Result<_, _>>()?,
            is_dry_run: args.has("-n -q"),
            environment_overrides: args.has("-e"),
            ..Options::default()
        };
        // The number after `-j` or `-l` may be a word of its own.
        let is_number = |word: &Word| programs::head(word).bytes().all(|byte| byte.is_ascii_digit() || byte == 0);
        let is_count = |word: &Word| !matches!(word.value, Value::Opaque { .. } | Value::PathsIn(_)) && is_number(word);
        let operands: Vec<_> =
            args.operands.iter().filter(|it| !(args.has("-j -l") && is_count(it))).cloned().collect();
        if options.makefiles.is_empty() && is_made_by_cmake(cx) {
            // Ninja's entry stands for any build whose rules are generated.
            run_program(cx, &["ninja"], &operands, &Stream::Terminal, span);
            return Ok(());
        }
        try_every_guess(cx, options, &operands, span)
    })
}

/// Whether CMake has written the working directory's makefile, or can have done so by the time that make runs.
fn is_made_by_cmake(cx: &Context<'_>) -> bool {
    let Some(cwd) = cx.scope.cwd() else { return false };
    let has = |directory: &Path, name: &str| cx.entry(&directory.join(name)) != Entry::Missing;
    let mut above = cwd.ancestors().take_while(|at| at.starts_with(cx.workspace.project()));
    let is_generated = |text: Option<String>| text.is_none_or(|text| text.starts_with("# CMAKE generated file"));
    above.any(|directory| has(directory, "CMakeLists.txt"))
        && MAKEFILES.iter().all(|name| files::read(cx, &cwd.join(name)).is_ok_and(is_generated))
}

fn try_every_guess(cx: &mut Context<'_>, mut options: Options, operands: &[Word], span: Span) -> Outcome {
    let directory = files::cwd(cx)?.to_owned();
    let mut shared = Shared::default();
    if let Some(inherited) = cx.variable(INHERITED) {
        let inherited = inherited.known().unwrap_or_default().split('\0').filter(|text| !text.is_empty());
        options.is_dry_run |= inherited.clone().any(|text| text == "-n");
        // The gaps of the outer make mean nothing here.
        let forget = |text: &str| holes::shown(text).replace('…', ANYTHING);
        options.assignments.extend(inherited.filter(|text| *text != "-n").map(forget));
    }
    for word in operands {
        let text = match &word.value {
            Value::Opaque { prefix, splits: false } => format!("{prefix}{ANYTHING}"),
            value => shared.holes.text(value.clone()),
        };
        if text.contains('=') { &mut options.assignments } else { &mut options.goals }.push(text);
    }
    for _ in 0..MAX_PASSES {
        Make::new(cx, &options, &mut shared, &directory, span).read_and_build()?;
        while shared.guesses.pop_if(|guess| *guess).is_some() {}
        match shared.guesses.last_mut() {
            Some(guess) if !cx.is_exhausted(span) => *guess = true,
            _ => return Ok(()),
        }
    }
    Err(format!("a makefile whose conditionals can go more than {MAX_PASSES} ways"))
}

impl Options {
    fn inherited(&self) -> String {
        let dry_run = self.is_dry_run.then_some("-n");
        self.assignments.iter().map(String::as_str).chain(dry_run).collect::<Vec<_>>().join("\0")
    }
}

impl Source {
    fn name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Environment => "environment",
            Self::File => "file",
            Self::CommandLine => "command line",
            Self::Override => "override",
        }
    }
}

impl Variable {
    fn simple(text: String) -> Self {
        Self { text, is_simple: true, source: Source::File }
    }
}

impl<'a, 'b> Make<'a, 'b> {
    fn new(
        cx: &'a mut Context<'b>,
        options: &'a Options,
        shared: &'a mut Shared,
        directory: &Path,
        span: Span,
    ) -> Self {
        let variables = [("CURDIR", directory.display().to_string()), ("MAKECMDGOALS", options.goals.join(" "))];
        Self {
            cx,
            options,
            shared,
            directory: directory.to_owned(),
            span,
            file: directory.join("Makefile").into(),
            makefiles: Vec::new(),
            absent_makefiles: Vec::new(),
            variables: variables.map(|(name, text)| (name.to_owned(), Variable::simple(text))).into(),
            locals: Vec::new(),
            scoped: Vec::new(),
            exported: Vec::new(),
            exports_all: false,
            has_search_path: false,
            rules: Vec::new(),
            explicit: HashMap::new(),
            patterns: Vec::new(),
            built: HashSet::new(),
            questions: 0,
            is_dry_run: false,
            depth: 0,
            spent: 0,
        }
    }

    fn read_and_build(mut self) -> Outcome {
        let options = self.options;
        for text in &options.assignments {
            let assignment = Assignment::parse(text, Source::CommandLine).ok_or("an argument of `make`")?;
            self.assign(&assignment);
        }
        if options.makefiles.is_empty() && !MAKEFILES.iter().any(|it| self.read_file(it)) {
            return Err("a Makefile, which was not found".to_owned());
        }
        if let Some(name) = options.makefiles.iter().find(|name| !self.read_file(name)) {
            return Err(format!("the makefile `{name}`, which was not found"));
        }
        self.build_goals();
        Ok(())
    }

    fn add_rule(&mut self, rule: Rule) {
        let index = self.rules.len();
        if rule.targets.iter().any(|target| target.contains('%')) {
            self.patterns.push(index);
        }
        for target in rule.targets.iter().filter(|target| !target.contains('%')) {
            self.explicit.entry(target.clone()).or_default().push(index);
        }
        self.rules.push(Rc::new(rule));
    }

    fn are_equal(&mut self, left: &str, right: &str) -> bool {
        if !has_hole(left) && !has_hole(right) {
            return left == right;
        }
        // Two gaps that look alike need not hold the same text, so each comparison is a question of its own.
        self.guess()
    }

    fn guess(&mut self) -> bool {
        self.questions += 1;
        if self.shared.guesses.len() < self.questions {
            self.shared.guesses.push(false);
        }
        self.shared.guesses.get(self.questions - 1).is_some_and(|guess| *guess)
    }

    /// Analyses `$(shell …)`, and returns what it prints.
    fn shell(&mut self, command: &str) -> String {
        if let Some(output) = self.shared.outputs.get(command) {
            return output.clone();
        }
        let origin = Origin { file: &self.file, task: "$(shell)", directory: Some(&self.directory), span: self.span };
        let output = self.shared.holes.capture(self.cx, origin, command).replace('\n', " ");
        self.shared.outputs.insert(command.to_owned(), output.clone());
        output
    }

    fn with_locals<T>(
        &mut self,
        locals: impl IntoIterator<Item = (String, String)>,
        analyse: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.locals.len();
        self.locals.extend(locals);
        let result = analyse(self);
        self.locals.truncate(outer);
        result
    }

    fn nested<T: Default>(&mut self, analyse: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= MAX_DEPTH {
            self.stop(format!("the makefile nests more than {MAX_DEPTH} deep"));
        }
        if self.has_stopped() {
            return T::default();
        }
        self.depth += 1;
        let result = analyse(self);
        self.depth -= 1;
        result
    }

    /// Accounts for expanded text. Returns whether reading may go on.
    fn spend(&mut self, bytes: usize) -> bool {
        if self.spent.saturating_add(bytes) > MAX_TEXT {
            self.stop(format!("the makefile expands past the limit of {} MiB", MAX_TEXT >> 20));
        }
        self.spent = self.spent.saturating_add(bytes);
        self.spent <= MAX_TEXT
    }

    fn stop(&mut self, limit: String) {
        if self.spent <= MAX_TEXT {
            self.cx.past_limit(limit, self.span);
        }
        self.spent = usize::MAX;
    }

    fn has_stopped(&mut self) -> bool {
        self.spent > MAX_TEXT || self.cx.is_exhausted(self.span)
    }

    fn unknown(&mut self, what: String) {
        if self.shared.reported.insert(what.clone()) {
            self.cx.unknown(what, self.span);
        }
    }
}
