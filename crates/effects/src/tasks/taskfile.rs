//! Taskfiles, as `task` reads them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use automode_core::Span;
use serde_json::Value as Json;

use super::files::{self, Document};
use super::holes::{self, ANYTHING, Holes, Origin, has_hole};
use super::{MAX_TASK_DEPTH, Outcome, dotenv, path_of, settle, too_deep};
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::disk::platform;
use crate::programs::Args;
use crate::shell;

const NAMES: &[&str] =
    &["Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml", "Taskfile.dist.yml", "Taskfile.dist.yaml"];

/// A longer value is taken to be unknown.
const MAX_VALUE: usize = 1 << 14;
/// The most variables of one table, which take quadratic time to put in order.
const MAX_VARIABLES: usize = 1_000;

/// The variables of templates.
type Variables = BTreeMap<String, String>;

/// A Taskfile, with the directory in which its tasks run.
#[derive(Clone, Copy)]
struct Taskfile<'a> {
    document: &'a Document,
    directory: &'a Path,
}

struct Runner<'a> {
    root: Taskfile<'a>,
    holes: Holes,
    /// The variables of the command line.
    given: Variables,
    span: Span,
}

/// Analyses `task`, whose operands are tasks and assignments, and after `--` the arguments for them.
pub(crate) fn run(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let (operands, passed) = args.split_at_dashes();
    settle(cx, args, |cx, span| match args.has("--list --list-all") {
        true => Ok(()),
        false => run_tasks(cx, path_of(cx, args, "--taskfile")?, operands, passed, span),
    })
}

fn run_tasks(cx: &mut Context<'_>, file: Option<PathBuf>, operands: &[Word], args: &[Word], span: Span) -> Outcome {
    let document = match file {
        Some(path) => open(cx, &path)?,
        None => Document::nearest(cx, NAMES)?,
    };
    let document = document.ok_or("a Taskfile, which was not found")?;
    let root = Taskfile { document: &document, directory: document.directory() };
    let mut runner = Runner { root, holes: Holes::default(), given: Variables::new(), span };
    let mut names = Vec::new();
    for word in operands {
        let text = runner.holes.text(word.value.clone());
        match text.split_once('=') {
            Some((name, value)) => drop(runner.given.insert(name.to_owned(), value.to_owned())),
            None => names.push(text),
        }
    }
    let args = runner.holes.append("", args).trim_start().to_owned();
    let (here, base) = (files::cwd(cx)?.display().to_string(), root.directory.display().to_string());
    let special = [("CLI_ARGS", args), ("ROOT_DIR", base), ("USER_WORKING_DIR", here)];
    runner.given.extend(special.map(|(name, value)| (name.to_owned(), value)));
    names.extend(names.is_empty().then(|| "default".to_owned()));
    names.iter().try_for_each(|name| runner.run_task(cx, root, name, &Variables::new(), 0))
}

/// Reads a Taskfile that is named by its own path or by its directory.
fn open(cx: &Context<'_>, path: &Path) -> Result<Option<Document>, String> {
    if path.extension().is_some_and(|extension| extension == "yml" || extension == "yaml") {
        return Document::read(cx, path);
    }
    Document::first(cx, path, NAMES)
}

impl Runner<'_> {
    fn run_task(
        &mut self,
        cx: &mut Context<'_>,
        file: Taskfile<'_>,
        name: &str,
        passed: &Variables,
        depth: usize,
    ) -> Outcome {
        if depth >= MAX_TASK_DEPTH || cx.is_exhausted(self.span) {
            return Err(too_deep(name));
        }
        if let Some(name) = name.strip_prefix(':') {
            return self.run_task(cx, self.root, name, passed, depth + 1);
        }
        let root = &file.document.root;
        let origin = Origin { file: &file.document.path, task: name, directory: Some(file.directory), span: self.span };
        let is_called =
            |(key, item): &(&str, &Json), name| *key == name || files::strings(&item["aliases"]).any(|it| it == name);
        cx.in_child(|cx| {
            let mut variables = self.given.clone();
            variables.insert("TASK".to_owned(), name.to_owned());
            variables.insert("TASKFILE_DIR".to_owned(), file.document.directory().display().to_string());
            self.enter(cx, origin, root, &mut variables, true)?;
            variables.extend(passed.clone());
            if let Some((_, task)) = files::entries(&root["tasks"]).find(|entry| is_called(entry, name)) {
                return self.run_steps(cx, file, origin, task, variables, depth);
            }
            let missing = || format!("the task `{}`, which was not found", holes::shown(name));
            let (namespace, inner) = name.split_once(':').unwrap_or((name, "default"));
            let (_, include) =
                files::entries(&root["includes"]).find(|it| is_called(it, namespace)).ok_or_else(missing)?;
            let path = include["taskfile"].as_str().or(include.as_str()).ok_or_else(missing)?;
            let document = open(cx, &file.document.directory().join(path))?.ok_or_else(missing)?;
            let directory = file.directory.join(include["dir"].as_str().filter(|it| !it.contains("{{")).unwrap_or(""));
            if include["dir"].as_str().is_some_and(|directory| directory.contains("{{")) {
                return Err(format!("the directory of the task `{name}`"));
            }
            variables.extend(self.evaluate(cx, origin, &include["vars"], &variables));
            variables.retain(|name, _| !name.starts_with("TASK"));
            self.run_task(cx, Taskfile { document: &document, directory: &directory }, inner, &variables, depth + 1)
        })
    }

    fn run_steps(
        &mut self,
        cx: &mut Context<'_>,
        file: Taskfile<'_>,
        origin: Origin<'_>,
        task: &Json,
        mut variables: Variables,
        depth: usize,
    ) -> Outcome {
        let directory = self.render(cx, task["dir"].as_str().unwrap_or_default(), &variables);
        let directory =
            (!has_hole(&directory) && !directory.contains(['~', '$'])).then(|| file.directory.join(directory));
        let origin = Origin { directory: directory.as_deref(), ..origin };
        self.enter(cx, origin, task, &mut variables, false)?;
        let lists = ["if", "preconditions", "status", "cmd", "cmds"].map(|key| &task[key]);
        let commands = if task.is_object() { lists.to_vec() } else { vec![task] };
        let dependencies = files::items(&task["deps"]).iter().map(|step| (step, true));
        for (step, is_task) in dependencies.chain(commands.into_iter().flat_map(files::items).map(|it| (it, false))) {
            let mut variables = variables.clone();
            let item = step["for"]["as"].as_str().unwrap_or("ITEM");
            let values: Vec<_> = step["for"].as_array().into_iter().flatten().filter_map(files::scalar).collect();
            let step = step.get("defer").unwrap_or(step);
            for value in if values.is_empty() { vec![ANYTHING.to_owned()] } else { values } {
                variables.insert(item.to_owned(), value);
                if let Some(name) = step["task"].as_str().or(step.as_str().filter(|_| is_task)) {
                    let (name, passed) =
                        (self.render(cx, name, &variables), self.evaluate(cx, origin, &step["vars"], &variables));
                    self.run_task(cx, file, &name, &passed, depth + 1)?;
                }
                let texts = [&step["if"], &step["cmd"], &step["sh"], step].into_iter().filter_map(Json::as_str);
                for text in texts.filter(|_| !is_task) {
                    let command = self.render(cx, text, &variables);
                    self.holes.run(cx, origin, &command, &[]);
                }
            }
        }
        Ok(())
    }

    /// Applies the `vars`, `dotenv` and `env` of a file or a task. Those of a file yield to the command line.
    fn enter(
        &mut self,
        cx: &mut Context<'_>,
        origin: Origin<'_>,
        table: &Json,
        variables: &mut Variables,
        is_file: bool,
    ) -> Outcome {
        let own = self.evaluate(cx, origin, &table["vars"], variables);
        variables.extend(own);
        if is_file {
            variables.extend(self.given.clone());
        }
        for (name, value) in self.evaluate(cx, origin, &table["env"], variables) {
            if cx.workspace.variable(&name).is_none() {
                shell::export(cx, &name, self.holes.value(&value), self.span);
            }
        }
        for file in files::strings(&table["dotenv"]) {
            let file = self.render(cx, file, variables);
            let directory = origin.directory.filter(|_| !has_hole(&file)).ok_or("a .env file of a Taskfile")?;
            dotenv::load(cx, &directory.join(file), false, self.span);
        }
        Ok(())
    }

    /// Evaluates a table of variables, which may refer to each other.
    fn evaluate(&mut self, cx: &mut Context<'_>, origin: Origin<'_>, table: &Json, outer: &Variables) -> Variables {
        let mut pending: Vec<_> = files::entries(table).collect();
        if pending.len() > MAX_VARIABLES {
            cx.past_limit(format!("the Taskfile sets more than {MAX_VARIABLES} variables at once"), self.span);
            return Variables::new();
        }
        let (mut known, mut own) = (outer.clone(), Variables::new());
        while !pending.is_empty() && !cx.is_exhausted(self.span) {
            let is_ready = |(name, value): &(&str, &Json)| {
                let text = value["sh"].as_str().or(value.as_str()).unwrap_or_default();
                !pending.iter().any(|(other, _)| other != name && text.contains(&format!(".{other}")))
            };
            let (name, value) = pending.remove(pending.iter().position(is_ready).unwrap_or_default());
            let text = match (value["sh"].as_str(), files::scalar(value)) {
                (Some(command), _) => {
                    let command = self.render(cx, command, &known);
                    self.holes.capture(cx, origin, &command)
                }
                (None, Some(text)) => self.render(cx, &text, &known),
                (None, None) => ANYTHING.to_owned(),
            };
            known.insert(name.to_owned(), self.given.get(name).unwrap_or(&text).clone());
            own.insert(name.to_owned(), text);
        }
        own
    }

    /// Fills in `{{.NAME}}` and `{{.NAME | default "text"}}`. Any other template leaves a gap.
    fn render(&mut self, cx: &Context<'_>, text: &str, variables: &Variables) -> String {
        holes::fill(text, |inside| {
            let (reference, default) = inside.split_once('|').unwrap_or((inside, r#"default """#));
            let name =
                reference.trim().strip_prefix('.').filter(|it| it.chars().all(|c| c.is_alphanumeric() || c == '_'));
            let default = default.trim().strip_prefix("default").and_then(|it| serde_json::from_str::<String>(it).ok());
            let (Some(name), Some(default)) = (name, default) else {
                return if inside == "exeExt" { platform::EXE_SUFFIX } else { ANYTHING }.to_owned();
            };
            let value = variables.get(name).cloned().or_else(|| self.holes.variable(cx, name));
            let is_special =
                ["TASK", "ROOT_", "CLI_", "MATCH", "ALIAS", "KEY", "EXIT_CODE"].iter().any(|it| name.starts_with(it));
            match value {
                Some(value) if value.len() > MAX_VALUE => ANYTHING.to_owned(),
                Some(value) if !value.is_empty() => value,
                None if is_special => ANYTHING.to_owned(),
                _ => default,
            }
        })
    }
}
