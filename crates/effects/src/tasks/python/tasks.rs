//! The tasks that pyproject.toml and Pipfile declare.

use automode_core::Span;
use serde_json::Value as Json;

use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::programs::Args;
use crate::shell;
use crate::tasks::files::{self, Document};
use crate::tasks::holes::{Holes, Origin, quote};
use crate::tasks::{Outcome, dotenv, literal, run_program, settle, without_dashes};

struct Runner {
    /// What runs another task.
    command: &'static str,
    /// The file that declares the tasks, and a JSON pointer to their table.
    file: &'static str,
    table: &'static str,
    /// Whether a name that is no task is taken for a program.
    runs_programs: bool,
}

/// Analyses `poe TASK`.
pub(crate) fn poe(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    run_declared(
        cx,
        args,
        &Runner { command: "poe", file: "pyproject.toml", table: "/tool/poe/tasks", runs_programs: false },
    )
}

/// Analyses `pdm run`, which runs a script of that name or else a program.
pub(crate) fn pdm_run(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    run_declared(
        cx,
        args,
        &Runner { command: "pdm run", file: "pyproject.toml", table: "/tool/pdm/scripts", runs_programs: true },
    )
}

/// Analyses `rye run`.
pub(crate) fn rye_run(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    run_declared(
        cx,
        args,
        &Runner { command: "rye run", file: "pyproject.toml", table: "/tool/rye/scripts", runs_programs: true },
    )
}

/// Analyses `hatch run`, in the default environment.
pub(crate) fn hatch_run(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    run_declared(
        cx,
        args,
        &Runner {
            command: "hatch run",
            file: "pyproject.toml",
            table: "/tool/hatch/envs/default/scripts",
            runs_programs: true,
        },
    )
}

/// Analyses `pipenv run`.
pub(crate) fn pipenv_run(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    run_declared(cx, args, &Runner { command: "pipenv run", file: "Pipfile", table: "/scripts", runs_programs: true })
}

fn run_declared(cx: &mut Context<'_>, args: &Args<'_>, runner: &Runner) -> Stream {
    settle(cx, args, |cx, span| {
        let Some((name, rest)) = args.operands.split_first() else { return Ok(()) };
        let (name, manifest) = (literal(name)?, Document::nearest(cx, &[runner.file])?);
        let tasks = manifest.as_ref().and_then(|manifest| Some((manifest, manifest.root.pointer(runner.table)?)));
        let Some((manifest, tasks)) = tasks.filter(|(_, tasks)| !tasks[name].is_null()) else {
            runner.runs_programs.then_some(()).ok_or_else(|| format!("the task `{name}`, which was not found"))?;
            let leading: &[&str] = if name.ends_with(".py") { &["python"] } else { &[] };
            run_program(cx, leading, &args.operands, args.command.stdin, span);
            return Ok(());
        };
        // Poe keeps shared settings beside its tasks, and PDM among them.
        let shared =
            runner.table.strip_suffix("/tasks").and_then(|at| manifest.root.pointer(at)).unwrap_or(&tasks["_"]);
        set_variables(cx, manifest, shared, span);
        let hooks = [(format!("pre_{name}"), &[][..]), (name.to_owned(), rest), (format!("post_{name}"), &[])];
        for (name, args) in hooks.iter().filter(|(own, _)| own == name || runner.command.starts_with("pdm")) {
            let origin = Origin { file: &manifest.path, task: name, directory: Some(manifest.directory()), span };
            cx.in_child(|cx| run_task(cx, manifest, origin, runner.command, &tasks[name], without_dashes(args)))?;
        }
        Ok(())
    })
}

fn run_task(
    cx: &mut Context<'_>,
    manifest: &Document,
    origin: Origin<'_>,
    runner: &str,
    task: &Json,
    args: &[Word],
) -> Outcome {
    set_variables(cx, manifest, task, origin.span);
    let moved = task["cwd"].as_str().or(task["working_dir"].as_str()).map(|to| manifest.directory().join(to));
    let origin = Origin { directory: moved.as_deref().or(origin.directory), ..origin };
    let mut holes = Holes::default();
    let is_opaque =
        ["call", "script", "expr", "switch", "uses", "args", "interpreter"].iter().any(|it| !task[it].is_null());
    if is_opaque || moved.as_ref().is_some_and(|path| path.to_string_lossy().contains('$')) {
        return Err(format!("the task `{}`, which is more than a command", origin.task));
    }
    for dependency in files::strings(&task["deps"]) {
        holes.run(cx, origin, &format!("{runner} {dependency}"), &[]);
    }
    let lists = [task, &task["sequence"], &task["parallel"], &task["composite"], &task["chain"]];
    for step in lists.into_iter().filter_map(Json::as_array).flatten().chain([&task["ref"]]) {
        match step.as_str() {
            Some(step) => run_task(cx, manifest, origin, runner, &format!("{runner} {step}").into(), args)?,
            None if step.is_null() => {}
            None => cx.in_child(|cx| run_task(cx, manifest, origin, runner, step, args))?,
        }
    }
    let words = task["cmd"].as_array().map(|_| files::strings(&task["cmd"]).map(quote).collect::<Vec<_>>().join(" "));
    if let Some(command) = words.as_deref().or([task, &task["cmd"], &task["shell"]].into_iter().find_map(Json::as_str))
    {
        let command = match command.split_once("{args").and_then(|(before, it)| Some((before, it.split_once('}')?))) {
            Some((before, (default, after))) if args.is_empty() => {
                [before, default.trim_start_matches(':'), after].concat()
            }
            Some((before, (_, after))) => holes.append(before, args) + after,
            None => holes.append(command, args),
        };
        holes.run(cx, origin, &command, &[]);
    }
    Ok(())
}

fn set_variables(cx: &mut Context<'_>, manifest: &Document, table: &Json, span: Span) {
    cx.scope.set("POE_ROOT", Value::Known(manifest.directory().display().to_string()));
    for file in ["envfile", "env_file", "env-file"].iter().flat_map(|key| files::strings(&table[key])) {
        dotenv::load(cx, &manifest.directory().join(file), false, span);
    }
    for (name, value) in files::entries(&table["env"]) {
        let text = files::scalar(value).filter(|text| !text.contains('$'));
        shell::export(cx, name, text.map_or(Value::ANY, Value::Known), span);
    }
}
