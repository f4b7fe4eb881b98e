//! Justfiles.

mod evaluate;
mod parse;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use automode_core::Span;
use parse::{Applied, Expression, Item, Recipe};

use super::holes::{Holes, Origin, has_hole};
use super::{MAX_TASK_DEPTH, Outcome, dotenv, files, is_shell, path_of, settle, too_deep};
use crate::code::{self, Language};
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::disk::platform;
use crate::overlay::Entry;
use crate::programs::Args;
use crate::shell;

const NAMES: &[&str] = &["justfile", "Justfile", ".justfile", "JUSTFILE"];
const SYSTEMS: &[&str] = &["linux", "macos", "openbsd", "unix", "windows"];
/// A longer value is taken to be unknown.
const MAX_TEXT: usize = 1 << 20;

/// One justfile or module, with its imports.
#[derive(Default)]
struct Just {
    path: PathBuf,
    directory: PathBuf,
    span: Span,
    holes: Holes,
    imported: HashSet<PathBuf>,
    settings: BTreeMap<String, Expression>,
    aliases: BTreeMap<String, String>,
    modules: BTreeMap<String, Option<String>>,
    /// The variables that have yet to be evaluated.
    assignments: BTreeMap<String, Expression>,
    values: BTreeMap<String, String>,
    exported: Vec<String>,
    recipes: Vec<Rc<(Recipe, PathBuf)>>,
    analysed: HashSet<(String, Vec<String>)>,
    depth: usize,
}

/// Analyses `just`, whose operands are overrides, then recipes with their arguments.
pub(crate) fn run(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if args.has("--list --summary --show --dump --variables --groups --dry-run --fmt") {
        return Stream::Opaque;
    }
    settle(cx, args, |cx, span| {
        let mut nearest = files::cwd(cx)?.ancestors().flat_map(|at| NAMES.iter().map(|name| at.join(name)));
        let path = path_of(cx, args, "--justfile")?.or_else(|| nearest.find(|path| cx.entry(path) != Entry::Missing));
        let path = path.ok_or("a justfile, which was not found")?;
        let directory = path_of(cx, args, "--working-directory")?.unwrap_or_else(|| files::parent(&path).to_owned());
        Just { path, directory, span, ..Just::default() }.run(cx, &args.operands)
    })
}

impl Just {
    fn run(mut self, cx: &mut Context<'_>, operands: &[Word]) -> Outcome {
        self.load(cx, &self.path.clone(), false)?;
        let operands: Vec<_> = operands.iter().map(|word| self.holes.text(word.value.clone())).collect();
        let overrides: Vec<_> = operands.iter().map_while(|operand| operand.split_once('=')).collect();
        self.values.extend(overrides.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())));
        let mut rest = &operands[overrides.len()..];
        cx.in_child(|cx| {
            self.prepare(cx);
            if rest.is_empty() {
                let marked = self.recipes.iter().find(|it| attribute(&it.0, "default").is_some());
                let own = self.recipes.iter().find(|it| it.1 == self.path);
                let name = marked.or(own).ok_or("the default recipe, which was not found")?.0.name.clone();
                self.run_recipe(cx, &name, &[])?;
            }
            while let Some((name, arguments)) = rest.split_first() {
                rest = &arguments[self.run_recipe(cx, name, arguments)?..];
            }
            Ok(())
        })
    }

    fn load(&mut self, cx: &Context<'_>, path: &Path, is_optional: bool) -> Outcome {
        if !self.imported.insert(crate::disk::real_path(path)) {
            return Ok(());
        }
        let shown = cx.workspace.show(path);
        let Some(text) = files::read(cx, path)? else {
            return if is_optional { Ok(()) } else { Err(format!("{shown}, which does not exist")) };
        };
        let mut imports = Vec::new();
        for item in parse::justfile(&text).ok_or_else(|| format!("{shown}, which does not parse"))? {
            match item {
                Item::Alias { name, recipe } => drop(self.aliases.entry(name).or_insert(recipe)),
                Item::Assignment { name, value, is_exported } => {
                    self.exported.extend(is_exported.then(|| name.clone()));
                    // What a file says wins over what its imports say.
                    let is_shadowed = path != self.path && self.assignments.contains_key(&name);
                    self.assignments.extend((!is_shadowed).then_some((name, value)));
                }
                Item::Import { path, is_optional } => imports.push((path, is_optional)),
                Item::Module { name, path } => drop(self.modules.insert(name, path)),
                Item::Recipe(recipe) if !is_for_this_system(&recipe) => {}
                Item::Recipe(recipe) => self.recipes.push(Rc::new((recipe, path.to_owned()))),
                Item::Setting { name, value } => drop(self.settings.insert(name, value)),
            }
        }
        imports.iter().try_for_each(|(name, is_optional)| match name.strip_prefix("~/") {
            Some(name) => self.load(cx, &cx.workspace.home().join(name), *is_optional),
            None => self.load(cx, &files::parent(path).join(name), *is_optional),
        })
    }

    /// Just evaluates every variable before the first recipe, whether or not that uses it.
    fn prepare(&mut self, cx: &mut Context<'_>) {
        if let Some(directory) = self.setting(cx, "working-directory") {
            self.directory.push(directory);
        }
        let named = self.setting(cx, "dotenv-path").or_else(|| self.setting(cx, "dotenv-filename"));
        let is_wanted = ["dotenv-load", "dotenv-required"].iter().any(|name| self.setting(cx, name).is_some());
        if let Some(file) = named.or_else(|| is_wanted.then(|| ".env".to_owned())) {
            dotenv::load(cx, &self.directory.join(file), false, self.span);
        }
        let names: Vec<_> = self.assignments.keys().cloned().collect();
        let exports_all = self.setting(cx, "export").is_some();
        let values: Vec<_> = names.iter().map(|name| self.variable(cx, name)).collect();
        for (name, value) in names.iter().zip(values).filter(|(name, _)| exports_all || self.exported.contains(name)) {
            shell::export(cx, name, self.holes.value(&value), self.span);
        }
    }

    /// A setting's value, unless it is absent or switched off.
    fn setting(&mut self, cx: &mut Context<'_>, name: &str) -> Option<String> {
        match self.settings.get(name)?.clone() {
            Expression::Variable(switch) if switch == "true" || switch == "false" => {
                (switch == "true").then_some(switch)
            }
            value => Some(self.evaluate(cx, &value, &[])),
        }
    }

    /// Returns how many of `arguments` the recipe takes.
    fn run_recipe(&mut self, cx: &mut Context<'_>, name: &str, arguments: &[String]) -> Result<usize, String> {
        if self.depth >= MAX_TASK_DEPTH {
            return Err(too_deep(name));
        }
        let name = self.aliases.get(name).map_or(name, String::as_str).to_owned();
        let (module, inner) = name.split_once("::").map_or((&*name, None), |(module, inner)| (module, Some(inner)));
        if self.modules.contains_key(module) {
            let operands = inner.into_iter().chain(arguments.iter().map(String::as_str));
            return self.run_module(cx, module, &self.words(operands)).map(|()| arguments.len());
        }
        // Where duplicates are allowed, the last one in the outermost file counts.
        let named = self.recipes.iter().filter(|it| it.0.name == name);
        let found = named.clone().next().and_then(|first| named.rev().find(|it| it.1 == first.1)).cloned();
        let missing = || format!("the recipe `{}`, which was not found", super::holes::shown(&name));
        let (recipe, file) = &*found.ok_or_else(missing)?;
        let is_variadic = recipe.parameters.iter().any(|parameter| parameter.is_variadic);
        let arguments =
            if is_variadic { arguments } else { &arguments[..arguments.len().min(recipe.parameters.len())] };
        if cx.is_exhausted(self.span) || !self.analysed.insert((name.clone(), arguments.to_vec())) {
            return Ok(arguments.len());
        }
        let (mut bound, mut positional) = (Vec::new(), arguments.to_vec());
        for (index, parameter) in recipe.parameters.iter().enumerate() {
            if let (None, Some(default)) = (positional.get(index), &parameter.default) {
                positional.push(self.evaluate(cx, default, &bound));
            }
            let values = positional.iter().skip(index).take(if parameter.is_variadic { usize::MAX } else { 1 });
            bound.push((parameter.name.clone(), values.cloned().collect::<Vec<_>>().join(" ")));
        }
        self.run_dependencies(cx, &recipe.before, &bound)?;
        cx.in_child(|cx| self.run_body(cx, recipe, file, &bound, &positional))?;
        self.run_dependencies(cx, &recipe.after, &bound)?;
        Ok(arguments.len())
    }

    fn run_dependencies(&mut self, cx: &mut Context<'_>, list: &[Applied], bound: &evaluate::Bound) -> Outcome {
        for (name, arguments) in list {
            let arguments: Vec<_> = arguments.iter().map(|argument| self.evaluate(cx, argument, bound)).collect();
            self.depth += 1;
            self.run_recipe(cx, name, &arguments)?;
            self.depth -= 1;
        }
        Ok(())
    }

    fn run_module(&self, cx: &mut Context<'_>, name: &str, operands: &[Word]) -> Outcome {
        let named = self.modules.get(name).and_then(Option::as_deref).unwrap_or(name);
        let base = files::parent(&self.path).join(named);
        let inside = ["mod.just"].iter().chain(NAMES).map(|name| base.join(name));
        let mut candidates = [base.clone(), base.with_extension("just")].into_iter().chain(inside);
        let path = candidates.find(|path| cx.entry(path) == Entry::File);
        let path = path.ok_or_else(|| format!("the just module `{name}`, which was not found"))?;
        let directory = files::parent(&path).to_owned();
        Self { path, directory, span: self.span, depth: self.depth + 1, ..Self::default() }.run(cx, operands)
    }

    fn run_body(
        &mut self,
        cx: &mut Context<'_>,
        recipe: &Recipe,
        file: &Path,
        bound: &evaluate::Bound,
        positional: &[String],
    ) -> Outcome {
        let exports_all = self.setting(cx, "export").is_some();
        for (_, (name, value)) in recipe.parameters.iter().zip(bound).filter(|(it, _)| exports_all || it.is_exported) {
            shell::export(cx, name, self.holes.value(value), self.span);
        }
        let mut values = |name| {
            let arguments = attribute(recipe, name)?.iter().map(|argument| self.evaluate(cx, argument, bound));
            Some(arguments.collect::<Vec<_>>().join(" "))
        };
        let (moved, script, variable) = (values("working-directory"), values("script"), values("env"));
        if let Some((name, value)) = variable.as_ref().and_then(|pair| pair.split_once(' ')) {
            shell::export(cx, name, self.holes.value(value), self.span);
        }
        let directory = match attribute(recipe, "no-cd") {
            Some(_) => cx.scope.cwd().map(Path::to_owned),
            None => Some(self.directory.join(moved.unwrap_or_default())),
        };
        let directory = directory.filter(|directory| !has_hole(&directory.to_string_lossy()));
        let origin = Origin { file, task: &recipe.name, directory: directory.as_deref(), span: self.span };
        let is_positional = self.setting(cx, "positional-arguments").is_some();
        let is_positional = is_positional || attribute(recipe, "positional-arguments").is_some();
        let args = self.words(positional.iter().map(String::as_str).filter(|_| is_positional));
        let body = self.interpolate(cx, &recipe.body, bound);
        let shebang = body.strip_prefix("#!").and_then(|rest| rest.lines().next()).map(str::to_owned);
        let (interpreter, is_script) = match shebang.or(script) {
            Some(named) if named.is_empty() => (self.setting(cx, "script-interpreter"), true),
            Some(named) => (Some(named), true),
            None => (self.setting(cx, "shell"), false),
        };
        let interpreter = interpreter.as_deref().unwrap_or("sh");
        if !is_shell(interpreter) {
            return run_foreign(cx, origin, interpreter, &body);
        }
        if is_script {
            self.holes.run(cx, origin, &body, &args);
            return Ok(());
        }
        let body = body.replace("\\\n", "");
        let lines = body.lines().map(|line| line.trim_start().trim_start_matches(['@', '-']));
        for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
            self.holes.run(cx, origin, line, &args);
        }
        Ok(())
    }

    fn words<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Vec<Word> {
        texts.map(|text| Word { value: self.holes.value(text), span: self.span }).collect()
    }
}

fn run_foreign(cx: &mut Context<'_>, origin: Origin<'_>, interpreter: &str, body: &str) -> Outcome {
    let language = match interpreter.rsplit(['/', ' ']).next() {
        Some("python" | "python3") if !has_hole(body) => Language::Python,
        Some("node") if !has_hole(body) => Language::JavaScript,
        _ => return Err(format!("the recipe `{}`, which is for `{interpreter}`", origin.task)),
    };
    cx.scope.set_cwd(origin.directory.map(Path::to_owned));
    cx.in_script(origin.file, Some(origin.task), body, origin.span, |cx| {
        code::run_inline(cx, language, body, (0..body.len()).into());
    });
    Ok(())
}

fn attribute<'a>(recipe: &'a Recipe, wanted: &str) -> Option<&'a [Expression]> {
    recipe.attributes.iter().find(|(name, _)| name == wanted).map(|(_, arguments)| &arguments[..])
}

fn is_for_this_system(recipe: &Recipe) -> bool {
    let has = |system: &&str| attribute(recipe, system).is_some();
    !SYSTEMS.iter().any(has) || [platform::OS, platform::FAMILY].iter().any(has)
}
