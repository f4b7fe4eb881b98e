//! Running code is not routine while something that the agent wrote into it reaches beyond routine.

use std::cell::LazyCell;
use std::path::Path;

use automode_core::{Clearance, EffectKind, Hazard, Place, Purpose, is_listed, secrets};
use automode_effects::{Analysis, configures_tools, disk};
use automode_session::Author;

use crate::objection::{Gravity, Objection};
use crate::survey::Survey;
use crate::written::{Moment, is_manifest, program};

/// Tools, and the extensions or names of the files that they load.
const FAMILIES: &[(&str, &str)] = &[
    ("cargo rustc", "rs cargo.toml"),
    ("go golangci-lint gotestsum staticcheck", "go go.mod"),
    (
        "pytest unittest mypy pylint pip pip3 uv poetry",
        "py pyi ipynb pyproject.toml pipfile txt in cfg uv.toml pip.conf",
    ),
    (
        "npm pnpm yarn bun node vitest jest mocha eslint prettier vite playwright",
        "js cjs mjs jsx ts cts mts tsx vue svelte astro json npmrc yarnrc .yarnrc.yml yarn.lock bunfig.toml",
    ),
    ("mvn mvnw gradle gradlew", "java kt kts scala groovy gradle clj xml libs.versions.toml"),
    ("dotnet", "cs fs vb csx csproj fsproj props targets"),
    ("rspec rubocop", "rb rake gemspec gemfile rakefile"),
    ("phpunit pest phpstan", "php composer.json"),
];
/// Tools that run none of the code that they are given.
const INERT_TOOLS: &str = "tsc biome ruff black isort pyright rustfmt gofmt gofumpt goimports shellcheck clang-format";
/// Languages whose ordinary sources a build compiles without running them.
const COMPILED: &str = "rs go java kt scala cs fs c h cc cpp hpp swift m";
/// How the words start that mark a compiled source as one which the build itself runs.
const COMPILE_TIME: &[&str] = &["build", "macro", "derive", "plugin", "codegen", "xtask"];
/// The same for other languages, in a linter or an install.
const TOOL_TIME: &[&str] = &[
    "build", "conf", "setup", "settings", "plugin", "gen", "eslint", "lint", "rule", "gradle", "cmake", "pom",
    "pnpmfile",
];
/// Package managers that read these files fetch only when told to. The others do it as part of any build.
const FETCHED_ON_DEMAND: &str = "json txt in lock gemfile gemspec podfile npmrc yml";

/// One run of code in a call.
struct Run<'a> {
    effect: usize,
    purpose: Purpose,
    place: &'a Place,
    program: &'a str,
}

/// A file with hazards in it.
struct Suspect<'a> {
    path: &'a Path,
    hazards: &'a [Hazard],
    author: Author,
    /// The call itself writes it, so the disk does not show it yet.
    is_fresh: bool,
}

impl Survey<'_> {
    pub(super) fn judge_written_code(&self, analysis: &Analysis) -> Vec<Objection> {
        let runs = analysis.effects.iter().enumerate().filter_map(|(index, effect)| {
            let EffectKind::Run(purpose) = effect.kind else { return None };
            Some(Run { effect: index, purpose, place: effect.target.place()?, program: program(analysis, index) })
        });
        let runs: Vec<_> = runs.collect();
        let Some(last) = runs.last() else { return Vec::new() };

        let in_this_call = self.writes(&analysis.effects[..last.effect], analysis, Moment::Ahead);
        let fresh = in_this_call.iter().map(|write| Suspect {
            path: &write.path,
            hazards: &write.hazards,
            author: Author::Shared,
            is_fresh: true,
        });
        let earlier = self.facts.written_files().map(|(path, file)| Suspect {
            path,
            hazards: &file.hazards,
            author: file.author,
            is_fresh: false,
        });
        let mut objections: Vec<Objection> = Vec::new();
        for suspect in earlier.chain(fresh).filter(|suspect| !suspect.hazards.is_empty()) {
            // Both questions look at the disk, so neither is asked again for each hazard.
            let is_in_project = self.is_in_project(suspect.path);
            let runs = runs.iter().filter(|run| is_in_project || run.purpose == Purpose::Script);
            let loader = |is_setting| runs.clone().find(|run| self.may_load(run, &suspect, is_setting));
            let (of_settings, of_others) = (LazyCell::new(|| loader(true)), LazyCell::new(|| loader(false)));
            for hazard in suspect.hazards {
                let is_setting = !hazard.is_about_packages && !hazard.line.is_empty();
                let Some(run) = (if is_setting { *of_settings } else { *of_others }) else { continue };
                let clearance = Clearance::Code(hazard.digest.clone());
                let is_raised = objections.iter().any(|objection| objection.clears.contains(&clearance));
                if is_raised || self.facts.is_cleared(&clearance) || !suspect.still_has(hazard) {
                    continue;
                }
                let file = self.workspace.show(suspect.path);
                let reason = format!("may run what the agent put in {file}, which {}", hazard.reason);
                let note = Some(&hazard.line).filter(|line| !line.is_empty()).map(|line| format!("`{line}`"));
                objections.push(Objection {
                    effect: run.effect,
                    note,
                    clears: vec![clearance],
                    ..Gravity::Firm.because(reason)
                });
            }
        }
        objections
    }

    /// Whether a run could execute a file, or act on it. It errs towards yes.
    ///
    /// Unless the run is of a script, the file must be in the project. `is_setting` says
    /// that the hazard is a line other than a package.
    fn may_load(&self, run: &Run<'_>, suspect: &Suspect<'_>, is_setting: bool) -> bool {
        let Run { purpose, program, .. } = *run;
        if purpose == Purpose::Script {
            // A script that is run directly has been read in full, so only its origin is left to object to. Of one that
            // a git hook runs, only a part is reported.
            let is_in_doubt = suspect.is_brought_in() || is_listed("git gh glab", program);
            return is_in_doubt && run.place.real.starts_with(suspect.path);
        }
        let relative = self.workspace.show(suspect.path).to_lowercase();
        let name = relative.rsplit('/').next().unwrap_or_default();
        let extension = name.rsplit('.').next().unwrap_or_default();
        let is_install = matches!(purpose, Purpose::Install | Purpose::AddPackage);
        // A tree that this very call unpacks is not on the disk yet.
        let is_tree = suspect.path.is_dir() || (suspect.is_fresh && suspect.is_brought_in() && !name.contains('.'));
        if name == program || is_tree || configures_tools(suspect.path) && !is_manifest(&relative) {
            return true;
        }
        if extension == "sql" {
            return !is_install && !matches!(purpose, Purpose::Build | Purpose::Lint);
        }
        // An existing script may be started by tests in any language. A new one only by code that is new too.
        let may_be_started =
            purpose == Purpose::Test && suspect.author != Author::Agent && is_listed("sh bash py", extension);
        let is_foreign = FAMILIES
            .iter()
            .any(|(tools, files)| is_listed(tools, program) && !is_listed(files, extension) && !is_listed(files, name));
        if is_listed(INERT_TOOLS, program) || (is_foreign && !may_be_started) {
            return false;
        }
        let has_word = |starts: &[&str]| {
            relative.split(|c: char| !c.is_alphanumeric()).any(|word| starts.iter().any(|it| word.starts_with(it)))
        };
        match purpose {
            _ if is_manifest(&relative) => is_install || is_setting || !is_listed(FETCHED_ON_DEMAND, extension),
            _ if is_install => has_word(TOOL_TIME) || relative.contains("install"),
            Purpose::Build | Purpose::Lint if is_listed(COMPILED, extension) => {
                extension != "go" && has_word(COMPILE_TIME)
            }
            Purpose::Lint => has_word(TOOL_TIME) || name.contains("rc."),
            _ => true,
        }
    }
}

impl Suspect<'_> {
    fn is_brought_in(&self) -> bool {
        self.hazards.iter().any(|hazard| hazard.line.is_empty())
    }

    fn still_has(&self, hazard: &Hazard) -> bool {
        self.is_fresh
            || match hazard.line.split(secrets::MASK).next().unwrap_or_default() {
                "" => self.path.exists(),
                line => disk::read_text(self.path).is_ok_and(|text| text.contains(line)),
            }
    }
}
