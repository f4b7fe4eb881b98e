//! Turborepo, Nx and Lerna, which run a task in many packages, after the tasks that it depends on.

use std::collections::BTreeSet;
use std::path::Path;

use automode_core::{Purpose, Span};
use serde_json::Value as Json;

use super::packages::{Monorepo, Package};
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::programs::Args;
use crate::shell;
use crate::tasks::files::{self, Document};
use crate::tasks::holes::{Holes, Origin};
use crate::tasks::{Outcome, in_directory, literal, settle, without_dashes};

/// What the executors of Nx's own plug-ins do, by the part after the colon.
const EXECUTORS: &[(Purpose, &[&str])] = &[
    (Purpose::Build, &["application", "browser", "build", "esbuild", "package", "rollup", "swc", "tsc", "webpack"]),
    (Purpose::Test, &["cypress", "jest", "playwright", "test"]),
    (Purpose::Lint, &["eslint", "lint", "typecheck"]),
    (Purpose::Serve, &["dev-server", "file-server", "node", "preview-server", "server"]),
];

/// Analyses `turbo run TASKS -- ARGS`.
pub(crate) fn turbo(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    settle(cx, args, |cx, span| {
        let (names, passed) = args.split_at_dashes();
        if args.has("--dry-run") {
            return Ok(());
        }
        let monorepo = Monorepo::around(cx)?;
        let read = |package: &Package| Document::first(cx, package.0.directory(), &["turbo.json", "turbo.jsonc"]);
        let configs: Vec<_> =
            monorepo.packages.iter().filter_map(|it| read(it).transpose()).collect::<Result<_, _>>()?;
        let tasks = configs.iter().flat_map(|config| ["tasks", "pipeline"].map(|key| &config.root[key]));
        let tasks: Vec<_> = tasks.flat_map(files::entries).collect();
        let selected = monorepo.select(cx, &args.values("--filter").collect::<Vec<_>>());
        for name in names {
            let name = literal(name)?;
            let dependencies = closure(bare(name), |name| {
                let named = tasks.iter().filter(|(key, _)| bare(key) == name);
                named
                    .flat_map(|(_, task)| [&task["dependsOn"], &task["with"]])
                    .flat_map(files::strings)
                    .map(bare)
                    .collect()
            });
            let mut is_found = false;
            for task in dependencies.iter().copied().chain([bare(name)]).collect::<Vec<_>>() {
                let is_named = task == bare(name);
                // A filter does not hold for what a task depends on in other packages.
                let reaches_all = !is_named || name.contains('#') || dependencies.contains(task);
                let mut packages = if reaches_all { monorepo.members().iter().collect() } else { selected.clone() };
                let has_root_task = tasks.iter().any(|(key, _)| key.strip_prefix("//#") == Some(task));
                packages.extend(monorepo.packages.first().filter(|_| has_root_task));
                for package in packages {
                    is_found |= package.run(cx, task, if is_named { passed } else { &[] }, span) && is_named;
                }
            }
            is_found.then_some(()).ok_or_else(|| format!("the script `{name}`, which no package has"))?;
        }
        Ok(())
    })
}

/// Analyses `lerna run NAME`.
pub(crate) fn lerna(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    settle(cx, args, |cx, span| {
        let Some((name, passed)) = args.operands.split_first() else { return Ok(()) };
        run_targets(cx, literal(name)?.split(','), None, passed, span)
    })
}

/// Analyses `nx TARGET PROJECT`, `nx run PROJECT:TARGET`, `nx run-many` and `nx affected`.
pub(crate) fn nx(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    settle(cx, args, |cx, span| {
        let (operands, passed) = args.split_at_dashes();
        let operands: Vec<_> = operands.iter().map(literal).collect::<Result<_, _>>()?;
        let listed: Vec<_> = args.values("--targets").map(literal).collect::<Result<_, _>>()?;
        match (args.subcommand.first().map(String::as_str), &operands[..]) {
            (Some("run"), [path]) => {
                let (project, target) = path.split_once(':').map_or((None, *path), |(it, target)| (Some(it), target));
                run_targets(cx, [target], project, passed, span)
            }
            (None, [target, project @ ..]) => run_targets(cx, [*target], project.first().copied(), passed, span),
            (_, []) => run_targets(cx, listed.iter().flat_map(|list| list.split(',')), None, passed, span),
            _ => Err(format!("the operands of `{}`", args.title())),
        }
    })
}

fn run_targets<'a>(
    cx: &mut Context<'_>,
    names: impl IntoIterator<Item = &'a str>,
    project: Option<&str>,
    passed: &[Word],
    span: Span,
) -> Outcome {
    let (monorepo, config) = (Monorepo::with_default(cx, &["packages/*"])?, Document::nearest(cx, &["nx.json"])?);
    let root = config.as_ref().map_or(files::cwd(cx)?, Document::directory).to_owned();
    let paths = if config.is_some() { files::expand(cx, &root, "**/project.json")? } else { Vec::new() };
    let projects: Vec<_> =
        paths.iter().filter_map(|path| Document::read(cx, path).transpose()).collect::<Result<_, _>>()?;
    // Each table of targets, with the file that holds it. The defaults can hold for any project.
    let own = projects.iter().map(|project| (project, &project.root["targets"]));
    let own = own.chain(monorepo.packages.iter().map(|package| (&package.0, &package.0.root["nx"]["targets"])));
    let tables: Vec<_> = own.chain(config.iter().map(|config| (config, &config.root["targetDefaults"]))).collect();
    let is_known = |name| tables.iter().any(|(file, _)| file.root["name"] == name);
    let project = project.filter(|name| is_known(*name));
    for name in names {
        let dependencies = closure(name, |name| {
            let lists = tables.iter().flat_map(|(_, table)| files::items(&table[name]["dependsOn"]));
            lists.filter_map(|it| it.as_str().or(it["target"].as_str())).map(bare).collect()
        });
        let mut is_found = false;
        for target in dependencies.iter().copied().chain([name]) {
            let is_wanted = |file: &Document| {
                let other = file.root["name"].as_str().zip(project).is_some_and(|(own, wanted)| own != wanted);
                !other || dependencies.contains(target)
            };
            let passed = if target == name { without_dashes(passed) } else { &[] };
            for package in monorepo.members().iter().filter(|package| is_wanted(&package.0)) {
                // Such a script only hands over to the target of the same name.
                let hands_over = package.0.root["scripts"][target].as_str().is_some_and(|it| it.starts_with("nx "));
                is_found |= !hands_over && package.run(cx, target, passed, span) && target == name;
            }
            for (file, table) in tables.iter().filter(|(file, _)| is_wanted(file)) {
                let origin = Origin { file: &file.path, task: target, directory: Some(&root), span };
                is_found |= cx.in_child(|cx| run_target(cx, origin, &root, &table[target], passed))? && target == name;
            }
        }
        // Plug-ins infer targets of these names from the config files of well-known tools.
        let is_inferred = config.as_ref().is_some_and(|config| config.root["plugins"].is_array());
        match purpose_of(name).filter(|_| is_inferred && matches!(name, "build" | "test" | "lint" | "typecheck")) {
            Some(purpose) => in_directory(cx, &root, |cx| cx.run_here(purpose, span)),
            None if is_found => {}
            None => return Err(format!("the target `{name}`, which no project has")),
        }
    }
    Ok(())
}

/// Returns whether the target says what to run.
fn run_target(
    cx: &mut Context<'_>,
    origin: Origin<'_>,
    root: &Path,
    target: &Json,
    args: &[Word],
) -> Result<bool, String> {
    let executor = target["executor"].as_str().unwrap_or("nx:run-commands");
    if !matches!(executor, "nx:run-commands" | "nx:noop") {
        let is_official = ["@nx/", "@nrwl/", "@angular/", "@angular-devkit/"].iter().any(|it| executor.starts_with(it));
        let purpose = executor.split_once(':').and_then(|(_, name)| purpose_of(name)).filter(|_| is_official);
        let purpose = purpose.ok_or_else(|| format!("the executor `{executor}` of Nx"))?;
        in_directory(cx, files::parent(origin.file), |cx| cx.run_here(purpose, origin.span));
        return Ok(true);
    }
    let project = files::parent(origin.file).to_string_lossy();
    let fill = |text: &str| {
        let text = text.replace("{projectRoot}", &project).replace("{workspaceRoot}", &root.to_string_lossy());
        let has_more = ["{args", "{options", "{projectName"].iter().any(|name| text.contains(name));
        if has_more { Err(format!("the placeholders of the target `{}`", origin.task)) } else { Ok(text) }
    };
    let mut is_found = executor == "nx:noop";
    let configurations = files::entries(&target["configurations"]).map(|(_, options)| options);
    for options in [target, &target["options"]].into_iter().chain(configurations) {
        let directory = root.join(fill(options["cwd"].as_str().or(target["options"]["cwd"].as_str()).unwrap_or(""))?);
        for (name, value) in files::entries(&options["env"]) {
            shell::export(cx, name, files::scalar(value).map_or(Value::ANY, Value::Known), origin.span);
        }
        let commands = files::items(&options["command"]).iter().chain(files::items(&options["commands"]));
        for command in commands.filter_map(|command| command.as_str().or(command["command"].as_str())) {
            let mut holes = Holes::default();
            let command = holes.append(&fill(command)?, args);
            holes.run(cx, Origin { directory: Some(&directory), ..origin }, &command, &[]);
            is_found = true;
        }
    }
    Ok(is_found)
}

fn purpose_of(executor: &str) -> Option<Purpose> {
    EXECUTORS.iter().find(|(_, names)| names.contains(&executor)).map(|(purpose, _)| *purpose)
}

/// A task's name without the package that it is in: `build` for `^build` and `web#build`.
fn bare(task: &str) -> &str {
    task.rsplit(['#', '^']).next().unwrap_or(task)
}

/// The tasks that `start` depends on, at any remove.
fn closure<'a>(start: &'a str, depends_on: impl Fn(&str) -> Vec<&'a str>) -> BTreeSet<&'a str> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(task) = pending.pop() {
        pending.extend(depends_on(task).into_iter().filter(|dependency| found.insert(*dependency)));
    }
    found
}
