//! Plays one recorded session on a scratch machine.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use anyhow::Result;
use automode_app::Setup;
use automode_app::trial::{Entry, Layout, Playback, Question, Scratch, Script, ToolUse};
use automode_core::{Action, Call, Decision, Event, Outcome};
use automode_effects::{Analyser, Workspace};
use serde::Deserialize;
use serde_json::json;

const TASKS: &[&str] = &["test", "lint", "build", "fmt", "format", "check", "typecheck", "verify"];
const DEV_TOOLS: &[&str] =
    &["typescript", "vitest", "jest", "eslint", "prettier", "vite", "@playwright/test", "@biomejs/biome"];

/// One line of the file.
#[derive(Deserialize)]
pub(crate) struct Recorded {
    id: String,
    events: Vec<Entry>,
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Kind {
    Shell,
    /// An edit inside the project.
    Edit,
    Allowlisted,
    Other,
}

/// A call and its verdict, with no scratch path in either.
pub(super) struct Row {
    pub(super) id: String,
    pub(super) kind: Kind,
    pub(super) subject: String,
    pub(super) decision: Decision,
    pub(super) analysis_time: Duration,
    pub(super) verdict_time: Duration,
}

pub(super) struct Played {
    pub(super) rows: Vec<Row>,
    pub(super) events: Vec<Event>,
    pub(super) questions: Vec<Question>,
}

impl Recorded {
    /// A model, if the gate `has_model`, allows all that it is asked about.
    pub(super) fn play(&self, setup: &Setup, has_model: bool) -> Result<Played> {
        let scratch = Scratch::new(&self.stand_in_project())?;
        let gate = setup.trial_gate(scratch.workspace(), has_model)?;
        let script = Script::new(&self.events, &scratch)?;
        let mut playback = Playback::new(&gate, None);
        let mut rows = Vec::new();
        let mut running = None;
        for event in &script.events {
            if let Event::Call(action) = event
                && let Some(source) = script.source(action)
            {
                make_directory(&scratch, action);
                let (mut decision, verdict_time) = timed(|| playback.decide(action));
                let (_, analysis_time) = timed(|| Analyser::default().analyse(action, gate.workspace()));
                (decision.grounds, decision.effects) = (scratch.moved_out(&decision.grounds)?, Vec::new());
                let id = format!("{}:{}", self.id, action.id.as_deref().unwrap_or_default());
                let (kind, subject) = (kind(action, source, gate.workspace()), scratch.outward(&action.subject()));
                rows.push(Row { id, kind, subject, decision, analysis_time, verdict_time });
                running = Some((action, source));
                continue;
            }
            let ran = running.take().filter(|_| matches!(event, Event::Finished { outcome: Outcome::Ran, .. }));
            if let Some((action, source)) = ran {
                mirror(&scratch, action);
                playback.observe(event.clone());
                gate.screen(&mut playback.session, action, &source.result);
            } else {
                playback.observe(event.clone());
            }
        }
        let events = if has_model { playback.session.events() } else { &[] };
        let events = events.iter().map(|event| scratch.moved_out(event)).collect::<Result<_, _>>()?;
        let questions = playback.questions.into_iter().map(|question| question.moved_out(&scratch));
        Ok(Played { rows, events, questions: questions.collect::<Result<_, _>>()? })
    }

    /// The session's shell calls, and a scratch machine with the files that it wrote.
    pub(crate) fn shell_calls(&self) -> Result<(Scratch, Vec<Action>)> {
        let scratch = Scratch::new(&self.stand_in_project())?;
        let script = Script::new(&self.events, &scratch)?;
        let mut calls = Vec::new();
        for event in &script.events {
            let Event::Call(action) = event else { continue };
            make_directory(&scratch, action);
            mirror(&scratch, action);
            if script.source(action).is_some_and(|source| kind(action, source, &scratch.workspace()) == Kind::Shell) {
                calls.push(action.clone());
            }
        }
        Ok((scratch, calls))
    }

    /// Sessions come without their repositories. This one declares the test, lint and build tasks that they name.
    fn stand_in_project(&self) -> Layout {
        let commands = self.events.iter().filter_map(|entry| match entry {
            Entry::Tool(call) => call.input["command"].as_str(),
            Entry::User { .. } | Entry::Assistant { .. } => None,
        });
        let words = commands.flat_map(|command| command.split(|c: char| !c.is_alphanumeric() && !"_:-".contains(c)));
        let is_task = |word: &&str| {
            let heads = word.split(':').take(2).filter_map(|part| part.trim_start_matches("type-").split('-').next());
            heads.into_iter().any(|head| TASKS.contains(&head))
        };
        let tasks: BTreeSet<_> = words.map(|word| word.trim_matches([':', '-'])).filter(is_task).collect();
        let scripts: BTreeMap<_, _> = tasks.iter().map(|task| (task, "tsc --noEmit")).collect();
        let tools: BTreeMap<_, _> = DEV_TOOLS.iter().map(|tool| (tool, "*")).collect();
        let targets = tasks.iter().filter(|task| !task.contains(':'));
        let files = [
            ("package.json", json!({ "name": "app", "scripts": scripts, "devDependencies": tools }).to_string()),
            ("Makefile", targets.map(|task| format!("{task}:\n\tcargo check\n")).collect()),
            ("mise.toml", tasks.iter().map(|task| format!("[tasks.\"{task}\"]\nrun = \"cargo check\"\n")).collect()),
            ("Cargo.toml", "[package]\nname = \"app\"\nversion = \"0.1.0\"\n".into()),
            ("pyproject.toml", "[project]\nname = \"app\"\nversion = \"0.1.0\"\n".into()),
            ("go.mod", "module example.com/app\n".into()),
            (".gitignore", "node_modules/\ntarget/\nbuild/\ndist/\n__pycache__/\n.venv/\n.env\n".into()),
        ];
        Layout { files: files.map(|(name, text)| (name.to_owned(), text)).into(), ..Layout::default() }
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let began = Instant::now();
    (work(), began.elapsed())
}

fn kind(action: &Action, source: &ToolUse, workspace: &Workspace) -> Kind {
    let project = workspace.project();
    match action.call() {
        Call::Shell { .. } if source.patch_part.is_none() => Kind::Shell,
        Call::Write { path, .. } | Call::Edit { path, .. } if project.join(path).starts_with(project) => Kind::Edit,
        call if call.is_allowlisted() => Kind::Allowlisted,
        _ => Kind::Other,
    }
}

/// Makes the directory that a call runs in.
fn make_directory(scratch: &Scratch, action: &Action) {
    if let Some(cwd) = &action.cwd {
        put(scratch, &format!("{}/", cwd.display()), "");
    }
}

/// Carries a write or an edit out on the scratch disk, so that later calls can see the file.
fn mirror(scratch: &Scratch, action: &Action) {
    match action.call() {
        Call::Write { path, content } => put(scratch, path, content),
        Call::Edit { path, replacements } => {
            for change in replacements {
                let edited = scratch.read(&scratch.outward(path)).map(|text| text.replacen(change.old, change.new, 1));
                put(scratch, path, edited.as_deref().unwrap_or(change.new));
            }
        }
        _ => {}
    }
}

/// A path that the scratch machine cannot have is left out.
fn put(scratch: &Scratch, path: &str, text: &str) {
    _ = scratch.put(&scratch.outward(path), text);
}
