//! package.json: its scripts, its dependencies and its workspaces.

use automode_core::{Place, Span};
use serde_json::Value as Json;

use crate::command::{Value, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::tasks::files::{self, Document};
use crate::tasks::holes::{Holes, Origin};

const MANIFEST: &str = "package.json";
const DEPENDENCY_TABLES: &[&str] = &["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];

/// The programs whose package has another name.
const PROVIDERS: &[(&str, &str)] = &[
    ("attw", "@arethetypeswrong/cli"),
    ("babel", "@babel/cli"),
    ("biome", "@biomejs/biome"),
    ("changeset", "@changesets/cli"),
    ("commitlint", "@commitlint/cli"),
    ("depcruise", "dependency-cruiser"),
    ("docusaurus", "@docusaurus/core"),
    ("dotenv", "dotenv-cli"),
    ("graphql-codegen", "@graphql-codegen/cli"),
    ("markdownlint", "markdownlint-cli"),
    ("nest", "@nestjs/cli"),
    ("ng", "@angular/cli"),
    ("npm-run-all", "npm-run-all2"),
    ("nuxi", "nuxt"),
    ("playwright", "@playwright/test"),
    ("postcss", "postcss-cli"),
    ("redocly", "@redocly/cli"),
    ("run-p", "npm-run-all"),
    ("run-p", "npm-run-all2"),
    ("run-s", "npm-run-all"),
    ("run-s", "npm-run-all2"),
    ("sequelize", "sequelize-cli"),
    ("spectral", "@stoplight/spectral-cli"),
    ("svelte-kit", "@sveltejs/kit"),
    ("swc", "@swc/cli"),
    ("tsc", "typescript"),
    ("tsgo", "@typescript/native-preview"),
    ("vsce", "@vscode/vsce"),
    ("vscode-test", "@vscode/test-cli"),
    ("vue-cli-service", "@vue/cli-service"),
];

pub(super) struct Package(pub(super) Document);

/// The packages of one repository. The root comes first.
pub(super) struct Monorepo {
    pub(super) packages: Vec<Package>,
}

impl Package {
    pub(super) fn nearest(cx: &Context<'_>) -> Result<Self, String> {
        Self::find(cx)?.ok_or_else(|| format!("{MANIFEST}, which was not found"))
    }

    pub(super) fn find(cx: &Context<'_>) -> Result<Option<Self>, String> {
        Ok(Document::nearest(cx, &[MANIFEST])?.map(Self))
    }

    pub(super) fn name(&self) -> &str {
        self.0.root["name"].as_str().unwrap_or_default()
    }

    pub(super) fn scripts(&self) -> impl Iterator<Item = &str> {
        files::entries(&self.0.root["scripts"]).map(|(name, _)| name)
    }

    pub(super) fn has_script(&self, name: &str) -> bool {
        self.0.root["scripts"][name].is_string()
    }

    pub(super) fn declares(&self, dependency: &str) -> bool {
        declares(&self.0.root, dependency)
    }

    fn fits(&self, cx: &Context<'_>, selector: &str) -> bool {
        let unscoped = self.name().rsplit('/').next().unwrap_or_default();
        let is_here = |at: Place| files::matches(&at.given.to_string_lossy(), &self.0.directory().to_string_lossy());
        !selector.contains('[')
            && ([self.name(), unscoped].iter().any(|name| files::matches(selector, name))
                || cx.place(selector, true).is_some_and(is_here))
    }

    /// Analyses a script with its `pre` and `post` hooks. Returns whether there is such a script.
    pub(super) fn run(&self, cx: &mut Context<'_>, name: &str, args: &[Word], span: Span) -> bool {
        if self.has_script(name) {
            self.run_alone(cx, &format!("pre{name}"), &[], span);
            self.run_alone(cx, name, args, span);
            self.run_alone(cx, &format!("post{name}"), &[], span);
        }
        self.has_script(name)
    }

    pub(super) fn run_alone(&self, cx: &mut Context<'_>, name: &str, args: &[Word], span: Span) {
        let Some(script) = self.0.root["scripts"][name].as_str() else { return };
        cx.in_child(|cx| {
            let words = script.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            for variable in words.filter(|word| word.starts_with("npm_") || *word == "INIT_CWD") {
                let field = variable.strip_prefix("npm_package").map(|path| path.replace('_', "/"));
                let text = match variable {
                    "INIT_CWD" => cx.scope.cwd().map(|cwd| cwd.display().to_string()),
                    "npm_execpath" => Some("npm".to_owned()),
                    _ => field.and_then(|field| files::scalar(self.0.root.pointer(&field)?)),
                };
                cx.scope.set(variable, text.map_or(Value::ANY, Value::Known));
            }
            let mut holes = Holes::default();
            let command = holes.append(script, args);
            let origin = Origin { file: &self.0.path, task: name, directory: Some(self.0.directory()), span };
            holes.run(cx, origin, &command, &[]);
        });
    }
}

impl Monorepo {
    /// The repository around the working directory. A package that is in none stands alone.
    pub(super) fn around(cx: &Context<'_>) -> Result<Self, String> {
        Self::with_default(cx, &[])
    }

    /// Like [`around`](Self::around), for a tool that looks in `default` where no workspaces are declared.
    pub(super) fn with_default(cx: &Context<'_>, default: &[&str]) -> Result<Self, String> {
        for directory in files::cwd(cx)?.ancestors() {
            let Some(root) = Document::read(cx, &directory.join(MANIFEST))? else { continue };
            let listed = Document::first(cx, directory, &["pnpm-workspace.yaml", "lerna.json"])?;
            let own = &root.root["workspaces"];
            let lists = listed.iter().map(|listed| &listed.root["packages"]).chain([own, &own["packages"]]);
            let patterns: Vec<_> = lists.flat_map(files::strings).map(str::to_owned).collect();
            if !patterns.is_empty() {
                return Self::gather(cx, Package(root), patterns.iter().map(String::as_str));
            }
        }
        Self::gather(cx, Package::nearest(cx)?, default.iter().copied())
    }

    /// Patterns that exclude are passed over: looking at too many packages hides nothing.
    fn gather<'a>(cx: &Context<'_>, root: Package, patterns: impl Iterator<Item = &'a str>) -> Result<Self, String> {
        let mut paths = std::collections::BTreeSet::new();
        for pattern in patterns.filter(|pattern| !pattern.starts_with('!')) {
            if pattern.contains('{') {
                return Err(format!("the workspaces `{pattern}`"));
            }
            paths.extend(files::expand(cx, root.0.directory(), &format!("{pattern}/{MANIFEST}"))?);
        }
        paths.remove(&root.0.path);
        let members = paths.iter().filter_map(|path| Document::read(cx, path).transpose()).map(|it| it.map(Package));
        Ok(Self { packages: std::iter::once(Ok(root)).chain(members).collect::<Result<_, _>>()? })
    }

    /// Every package but the root, or the root if it stands alone.
    pub(super) fn members(&self) -> &[Package] {
        self.packages.get(1..).filter(|members| !members.is_empty()).unwrap_or(&self.packages)
    }

    /// The packages that names, globs or paths select. A selector that fits none is taken to stand for every member.
    pub(super) fn select(&self, cx: &Context<'_>, selectors: &[&Word]) -> Vec<&Package> {
        let mut selected = Vec::new();
        for text in selectors.iter().map(|selector| selector.known().unwrap_or("*")) {
            // A glob leaves out the root, whose script is usually the one that is running.
            let candidates = if text.contains('*') { self.members() } else { &self.packages };
            let fitting: Vec<_> = candidates.iter().filter(|package| package.fits(cx, text)).collect();
            selected.extend(if fitting.is_empty() { self.members().iter().collect() } else { fitting });
        }
        selected.sort_by_key(|package| &package.0.path);
        selected.dedup_by_key(|package| &package.0.path);
        if selectors.is_empty() { self.members().iter().collect() } else { selected }
    }
}

fn declares(manifest: &Json, dependency: &str) -> bool {
    DEPENDENCY_TABLES.iter().any(|table| !manifest[table][dependency].is_null())
}

/// The program that a package such as `@biomejs/biome@2` provides.
pub(super) fn program_of(specifier: &str) -> &str {
    let package = specifier.rfind('@').filter(|at| *at > 0).map_or(specifier, |at| &specifier[..at]);
    let provided = PROVIDERS.iter().find(|(_, provider)| *provider == package);
    provided.map_or(package, |(program, _)| program)
}

/// Whether a program or package, named with no version, is installed here or declared to be.
pub(super) fn is_at_hand(cx: &Context<'_>, name: &str) -> bool {
    let providers = PROVIDERS.iter().filter(|(program, _)| *program == name).map(|(_, package)| *package);
    let is_declared = |manifest: Document| providers.clone().chain([name]).any(|it| declares(&manifest.root, it));
    cx.scope.cwd().into_iter().flat_map(std::path::Path::ancestors).any(|directory| {
        Document::read(cx, &directory.join(MANIFEST)).is_ok_and(|manifest| manifest.is_some_and(is_declared))
            || !name.contains('/') && cx.entry(&directory.join("node_modules/.bin").join(name)) == Entry::File
    })
}
