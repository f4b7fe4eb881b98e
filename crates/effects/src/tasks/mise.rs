//! Mise's tasks and environment.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use automode_core::Span;
use serde_json::Value as Json;

use super::files::{self, Document};
use super::holes::{self, ANYTHING, Holes, Origin, has_hole};
use super::{MAX_TASK_DEPTH, Outcome, dotenv, is_shell, settle, split_words, too_deep};
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::programs::Args;
use crate::shell;

/// Strongest first.
const CONFIGS: &[&str] = &[
    "mise.local.toml",
    ".mise.local.toml",
    "mise.toml",
    ".mise.toml",
    "mise/config.toml",
    ".mise/config.toml",
    ".config/mise.toml",
    ".config/mise/config.toml",
];
const TASK_DIRECTORIES: &[&str] = &["mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"];

#[derive(Clone)]
struct Task {
    /// The config that declares it, or the script that it is.
    file: PathBuf,
    root: PathBuf,
    /// `None` for a script, whose header is read only if it runs.
    definition: Option<Json>,
}

struct Mise {
    /// Each config with the directory that it is for, strongest first.
    configs: Vec<(Document, PathBuf)>,
    tasks: BTreeMap<String, Task>,
    analysed: HashSet<String>,
    holes: Holes,
    span: Span,
}

/// Analyses `mise run`, and `mise TASK`.
pub(crate) fn run(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    settle(cx, args, |cx, span| Mise::enter(cx, span)?.run(cx, &args.operands))
}

/// Analyses `mise exec TOOLS -- COMMAND`.
pub(crate) fn exec(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let (tools, command) = args.split_at_dashes();
    let mise = Mise::enter(cx, args.command.span);
    let mise = files::report(cx, mise, args.command.span);
    tools
        .iter()
        .filter(|tool| !mise.as_ref().is_some_and(|it| it.declares(tool)))
        .for_each(|it| super::add_package(cx, it));
    match args.value("--command") {
        Some(text) => crate::programs::run_shell(cx, "mise", text, args.command.stdin),
        None => shell::run_words(cx, command, args.command.stdin),
    }
}

/// Analyses the hooks of `mise install`.
pub(crate) fn install(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    settle(cx, args, |cx, span| {
        let mise = Mise::enter(cx, span)?;
        for (config, root) in &mise.configs {
            for task in ["preinstall", "postinstall"] {
                for hook in files::items(&config.root["hooks"][task]) {
                    let command = [hook, &hook["script"], &hook["run"]].into_iter().find_map(Json::as_str);
                    let command = command.filter(|text| !text.contains("{{") && !text.contains("{%"));
                    let command =
                        command.ok_or_else(|| format!("mise's hook `{task}`, which is more than a command"))?;
                    mise.holes.run(cx, Origin { file: &config.path, task, directory: Some(root), span }, command, &[]);
                }
            }
        }
        Ok(())
    })
}

/// Sets the profile that `--env` names.
pub(crate) fn profile(cx: &mut Context<'_>, word: &Word) {
    cx.scope.set("MISE_ENV", word.value.clone());
}

impl Mise {
    fn declares(&self, tool: &Word) -> bool {
        tool.known().is_some_and(|name| self.configs.iter().any(|(config, _)| !config.root["tools"][name].is_null()))
    }

    /// Reads the configs and sets their variables in the current scope.
    fn enter(cx: &mut Context<'_>, span: Span) -> Result<Self, String> {
        let profile = cx.variable("MISE_ENV").map(|value| value.known().map(str::to_owned).ok_or("mise's profile"));
        let profiles = profile.transpose()?.unwrap_or_default();
        let profiles = profiles.rsplit(',').filter(|profile| !profile.is_empty());
        let names = profiles
            .flat_map(|it| ["mise.%.local.toml", "mise.%.toml", ".mise.%.toml"].map(|name| name.replace('%', it)));
        let names: Vec<_> = names.chain(CONFIGS.iter().map(|name| (*name).to_owned())).collect();
        let mut configs = Vec::new();
        for directory in files::cwd(cx)?.ancestors() {
            for name in &names {
                configs.extend(Document::read(cx, &directory.join(name))?.map(|it| (it, directory.to_owned())));
            }
        }
        let mut mise =
            Self { configs, tasks: BTreeMap::new(), analysed: HashSet::new(), holes: Holes::default(), span };
        let tables: Vec<_> =
            mise.configs.iter().rev().map(|(it, root)| (it.root["env"].clone(), root.clone())).collect();
        tables.iter().try_for_each(|(table, root)| mise.set_variables(cx, table, root))?;
        Ok(mise)
    }

    /// Analyses `TASK ARGS… ::: TASK ARGS…`.
    fn run(mut self, cx: &mut Context<'_>, words: &[Word]) -> Outcome {
        self.find_tasks(cx)?;
        for call in words.split(|word| word.known() == Some(":::")) {
            let (name, args) = call.split_first().map_or(("default".to_owned(), call), |(it, args)| (it.shown(), args));
            let args: Vec<_> = args.iter().filter(|word| word.known() != Some("--")).cloned().collect();
            self.run_matching(cx, &name, &args, 0)?;
        }
        Ok(())
    }

    fn find_tasks(&mut self, cx: &Context<'_>) -> Outcome {
        for directory in files::cwd(cx)?.ancestors() {
            let configs: Vec<_> = self.configs.iter().filter(|(_, root)| root == directory).map(|(it, _)| it).collect();
            let mut add = |name: &str, file: &Path, definition: Option<&Json>| {
                let task =
                    || Task { file: file.to_owned(), root: directory.to_owned(), definition: definition.cloned() };
                self.tasks.entry(name.to_owned()).or_insert_with(task);
            };
            for config in &configs {
                files::entries(&config.root["tasks"]).for_each(|(name, task)| add(name, &config.path, Some(task)));
            }
            let includes =
                configs.iter().map(|config| &config.root["task_config"]["includes"]).find(|it| it.is_array());
            let includes = includes.map_or_else(|| TASK_DIRECTORIES.to_vec(), |it| files::strings(it).collect());
            for base in includes.iter().map(|include| directory.join(include)) {
                match cx.entry(&base) {
                    Entry::Missing => {}
                    Entry::File | Entry::Uncertain => {
                        let tasks = Document::read(cx, &base)?.map(|document| document.root).unwrap_or_default();
                        files::entries(&tasks).for_each(|(name, task)| add(name, &base, Some(task)));
                    }
                    Entry::Directory => {
                        let scripts = files::expand(cx, &base, "**/*")?;
                        for script in scripts.iter().filter(|path| cx.entry(path) != Entry::Directory) {
                            let name = script.strip_prefix(&base).unwrap_or(script).with_extension("");
                            add(name.to_string_lossy().replace('/', ":").trim_end_matches(":_default"), script, None);
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn run_matching(&mut self, cx: &mut Context<'_>, pattern: &str, args: &[Word], depth: usize) -> Outcome {
        if depth >= MAX_TASK_DEPTH {
            return Err(too_deep(pattern));
        }
        let select = |is_wanted: &dyn Fn(&str, &Task) -> bool| -> Vec<_> {
            self.tasks
                .iter()
                .filter(|(name, task)| is_wanted(name, task))
                .map(|(name, task)| (name.clone(), task.clone()))
                .collect()
        };
        let mut tasks = select(&|name, _| files::matches(pattern, name));
        if tasks.is_empty() {
            tasks = select(&|_, task| {
                task.definition(cx).is_ok_and(|it| files::strings(&it["alias"]).any(|alias| alias == pattern))
            });
        }
        if tasks.is_empty() {
            return Err(format!("the mise task `{pattern}`, which was not found"));
        }
        for (name, task) in tasks {
            if !cx.is_exhausted(self.span) && self.analysed.insert(self.holes.append(&name, args)) {
                let outcome = self.run_task(cx, &name, &task, args, depth);
                files::report(cx, outcome, self.span);
            }
        }
        Ok(())
    }

    fn run_task(&mut self, cx: &mut Context<'_>, name: &str, task: &Task, args: &[Word], depth: usize) -> Outcome {
        let definition = task.definition(cx)?;
        files::items(&definition["depends"]).iter().try_for_each(|it| self.run_reference(cx, it, task, depth))?;
        cx.in_child(|cx| {
            for variable in ["MISE_PROJECT_ROOT", "MISE_CONFIG_ROOT"] {
                cx.scope.set(variable, Value::Known(task.root.display().to_string()));
            }
            self.set_variables(cx, &definition["env"], &task.root)?;
            let shared = self.configs.iter().find_map(|(config, _)| config.root["task_config"]["dir"].as_str());
            let directory = definition["dir"].as_str().or(shared).unwrap_or_default().to_owned();
            let directory = self.render(cx, &directory, &task.root, &definition)?;
            let directory = (!has_hole(&directory)).then(|| task.root.join(directory));
            let origin = Origin { file: &task.file, task: name, directory: directory.as_deref(), span: self.span };
            let script = definition["file"].as_str().map(|file| task.root.join(file));
            if let Some(script) = script.or_else(|| task.definition.is_none().then(|| task.file.clone())) {
                declare_usage_variables(cx, &files::read(cx, &script)?.unwrap_or_default());
                cx.scope.set_cwd(directory.clone());
                let program = Word::literal(script.to_string_lossy(), self.span);
                shell::run_words(cx, &[&[program], args].concat(), &Stream::Terminal);
            }
            self.run_steps(cx, origin, task, &definition, args, depth)
        })?;
        files::items(&definition["depends_post"]).iter().try_for_each(|it| self.run_reference(cx, it, task, depth))
    }

    fn run_steps(
        &mut self,
        cx: &mut Context<'_>,
        origin: Origin<'_>,
        task: &Task,
        definition: &Json,
        args: &[Word],
        depth: usize,
    ) -> Outcome {
        let steps = files::items(if definition.is_object() { &definition["run"] } else { definition });
        for (index, step) in steps.iter().enumerate() {
            let Some(text) = step.as_str() else {
                self.run_reference(cx, step, task, depth)?;
                continue;
            };
            let shebang = text.trim_start().strip_prefix("#!").and_then(|rest| rest.lines().next());
            if let Some(other) = shebang.or(definition["shell"].as_str()).filter(|it| !is_shell(it)) {
                return Err(format!("the mise task `{}`, which is for `{other}`", origin.task));
            }
            declare_usage_variables(cx, text);
            let command = self.render(cx, text, &task.root, definition)?;
            let is_declared = definition.get("usage").is_some() || text.contains("arg(");
            let is_appended = index + 1 == steps.len() && shebang.is_none() && !is_declared;
            let command = self.holes.append(&command, if is_appended { args } else { &[] });
            self.holes.run(cx, origin, &command, if shebang.is_some() { args } else { &[] });
        }
        Ok(())
    }

    /// Runs `"NAME ARGS"`, `{ task = …, args = …, env = … }` or `{ tasks = […] }`.
    fn run_reference(&mut self, cx: &mut Context<'_>, reference: &Json, from: &Task, depth: usize) -> Outcome {
        let texts = [reference, &reference["task"], &reference["tasks"]].into_iter().flat_map(files::strings);
        let texts = match reference {
            Json::Array(words) => vec![words.iter().filter_map(Json::as_str).collect::<Vec<_>>().join(" ")],
            _ => texts.map(str::to_owned).collect(),
        };
        cx.in_child(|cx| {
            self.set_variables(cx, &reference["env"], &from.root)?;
            for text in texts {
                let mut words = split_words(&text, self.span)?;
                words.extend(files::strings(&reference["args"]).map(|text| Word::literal(text, self.span)));
                let (name, args) = words.split_first().filter(|_| !text.contains("{{")).ok_or("a mise dependency")?;
                self.run_matching(cx, &name.shown(), args, depth + 1)?;
            }
            Ok(())
        })
    }

    fn set_variables(&mut self, cx: &mut Context<'_>, tables: &Json, root: &Path) -> Outcome {
        for table in files::items(tables) {
            let paths =
                |name| files::items(&table["_"][name]).iter().filter_map(|it| it["path"].as_str().or(it.as_str()));
            for file in paths("file") {
                let file = self.render(cx, file, root, &Json::Null)?;
                dotenv::load(cx, &root.join(file), true, self.span);
            }
            for script in paths("source") {
                let script = root.join(self.render(cx, script, root, &Json::Null)?);
                let command = format!("source {}", holes::quote(&script.to_string_lossy()));
                cx.in_text("mise's environment", &command, self.span, |cx| {
                    shell::run_text(cx, &command, &Stream::Terminal)
                });
            }
            for (name, value) in files::entries(table).filter(|(name, _)| *name != "_") {
                let Some(text) = files::scalar(value).or_else(|| files::scalar(&value["value"])) else { continue };
                let text = self.render(cx, &text, root, &Json::Null)?;
                shell::export(cx, name, self.holes.value(&text), self.span);
            }
        }
        Ok(())
    }

    fn render(&mut self, cx: &Context<'_>, text: &str, root: &Path, task: &Json) -> Result<String, String> {
        if text.contains("{%") || text.contains("{{") && text.contains("exec(") {
            return Err("a template in mise's config that decides or runs something".to_owned());
        }
        Ok(holes::fill(text, |inside| {
            let value = match inside.split_once('.') {
                None if inside == "config_root" => Some(root.display().to_string()),
                None if inside == "cwd" => cx.scope.cwd().map(|cwd| cwd.display().to_string()),
                Some(("env", name)) => self.holes.variable(cx, name),
                Some(("vars", name)) => {
                    let mut tables = std::iter::once(task).chain(self.configs.iter().map(|(config, _)| &config.root));
                    tables.find_map(|table| files::scalar(&table["vars"][name])).filter(|text| !text.contains("{{"))
                }
                _ => None,
            };
            value.unwrap_or_else(|| ANYTHING.to_owned())
        }))
    }
}

impl Task {
    fn definition(&self, cx: &Context<'_>) -> Result<Json, String> {
        if let Some(definition) = &self.definition {
            return Ok(definition.clone());
        }
        let text = files::read(cx, &self.file)?.unwrap_or_default();
        let header = text.lines().filter_map(|line| {
            let comment = line.strip_prefix('#').or_else(|| line.strip_prefix("//"))?.trim_start();
            let old_form = comment.strip_prefix("mise ").filter(|rest| rest.contains('='));
            comment.strip_prefix("MISE ").or_else(|| comment.strip_prefix("[MISE] ")).or(old_form)
        });
        let header = header.collect::<Vec<_>>().join("\n");
        toml::from_str(&header).map_err(|_| format!("the header of {}", cx.workspace.show(&self.file)))
    }
}

/// Mise hands the arguments that a task declares to it as `$usage_NAME`.
fn declare_usage_variables(cx: &mut Context<'_>, script: &str) {
    for name in script.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|it| it.starts_with("usage_")) {
        cx.scope.set(name, Value::ANY);
    }
}
