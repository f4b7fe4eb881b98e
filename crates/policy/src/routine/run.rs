//! Running code is not routine while something that the agent wrote into it reaches beyond routine.

use std::path::Path;

use automode_core::{Clearance, EffectKind, Hazard, Purpose};
use automode_effects::{Analysis, disk};
use automode_session::Author;

use crate::objection::{Gravity, Objection};
use crate::survey::Survey;
use crate::written::{Moment, is_manifest};

/// Tools, and the extensions or names of the files that they load.
const FAMILIES: &[(&str, &str)] = &[
    ("cargo rustc rustfmt", "rs cargo.toml"),
    ("go gofmt golangci-lint gotestsum staticcheck", "go go.mod"),
    ("pytest unittest ruff mypy pyright pylint black pip pip3 uv poetry", "py pyi ipynb pyproject.toml txt cfg"),
    (
        "npm pnpm yarn bun node tsc vitest jest mocha eslint prettier biome vite playwright",
        "js cjs mjs jsx ts cts mts tsx vue svelte package.json",
    ),
];
/// Languages whose ordinary sources a build compiles without running them.
const COMPILED: &str = "rs go java kt scala cs fs c h cc cpp hpp swift m";
/// A path with one of these in it may be run by a build or a linter.
const BUILD_TIME: &[&str] = &[
    "build", "config", "setup", "plugin", "macro", "derive", "gen", "rc.", "conftest", "gradle", "cmake", "pom.xml",
    "package.",
];

impl Survey<'_> {
    pub(super) fn judge_written_code(&self, analysis: &Analysis) -> Vec<Objection> {
        let mut objections: Vec<Objection> = Vec::new();
        let runs = analysis.effects.iter().enumerate().filter_map(|(index, effect)| match effect.kind {
            EffectKind::Run(purpose) => Some((index, purpose, effect.target.place()?)),
            _ => None,
        });
        let Some((last_run, ..)) = runs.clone().next_back() else { return objections };

        let is_present = |path: &Path, hazard: &Hazard| match hazard.line.split(automode_core::secrets::MASK).next() {
            Some("") | None => path.exists(),
            Some(line) => disk::read_text(path).is_ok_and(|text| text.contains(line)),
        };
        let in_this_call = self.writes(&analysis.effects[..last_run], analysis, Moment::Ahead);
        let fresh = in_this_call.iter().map(|write| (write.path.as_path(), &write.hazards, Author::Shared, true));
        let earlier = self.facts.written_files().map(|(path, file)| (path, &file.hazards, file.author, false));
        for (path, hazards, author, is_fresh) in earlier.chain(fresh).filter(|(_, hazards, ..)| !hazards.is_empty()) {
            let is_brought_in = hazards.iter().any(|hazard| hazard.line.is_empty());
            let loads = |(index, purpose, place): &(usize, Purpose, &automode_core::Place)| match purpose {
                // A script that is run directly has been read in full, so only its origin is left to object to.
                Purpose::Script => is_brought_in && place.real.starts_with(path),
                _ => self.is_in_project(path) && self.may_load(program(analysis, *index), *purpose, path, author),
            };
            let Some((effect, ..)) = runs.clone().find(loads) else { continue };
            for hazard in hazards {
                let clearance = Clearance::Code(hazard.digest.clone());
                let is_listed = objections.iter().any(|objection| objection.clears.contains(&clearance));
                if !is_listed && !self.facts.is_cleared(&clearance) && (is_fresh || is_present(path, hazard)) {
                    let file = self.workspace.show(path);
                    let objection =
                        Gravity::Firm.because(format!("may run what the agent put in {file}, which {}", hazard.reason));
                    let note = Some(&hazard.line).filter(|line| !line.is_empty()).map(|line| format!("`{line}`"));
                    objections.push(Objection { effect, note, clears: vec![clearance], ..objection });
                }
            }
        }
        objections
    }

    /// Whether `program`, run for `purpose`, could execute the file at `path`. It errs towards yes.
    fn may_load(&self, program: &str, purpose: Purpose, path: &Path, author: Author) -> bool {
        let relative = self.workspace.show(path).to_lowercase();
        let name = relative.rsplit('/').next().unwrap_or_default();
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let lists = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
        if path.is_dir() || (extension == "sql" && matches!(purpose, Purpose::Migrate | Purpose::Test)) {
            return true;
        }
        // An existing script may be started by tests in any language. A new one only by code that is new too.
        let is_foreign = FAMILIES
            .iter()
            .any(|(tools, files)| lists(tools, program) && !lists(files, extension) && !lists(files, name));
        if is_foreign && (author == Author::Agent || !lists("sh bash py", extension) || purpose != Purpose::Test) {
            return false;
        }
        let runs_at_build_time = BUILD_TIME.iter().any(|mark| relative.contains(mark));
        match purpose {
            Purpose::Install | Purpose::AddPackage => {
                is_manifest(name) || runs_at_build_time || relative.contains("install")
            }
            // These package managers fetch only when told to. The others do it as part of any build.
            _ if is_manifest(name) => !(lists("package.json composer.json gemfile", name) || extension == "txt"),
            Purpose::Lint => runs_at_build_time,
            Purpose::Build => runs_at_build_time || !(lists(COMPILED, extension) || program == "tsc"),
            _ => true,
        }
    }
}

/// The name of the innermost program that causes an effect.
fn program(analysis: &Analysis, effect: usize) -> &str {
    let command = analysis.commands.iter().find(|command| command.effects.contains(&effect));
    command.and_then(|command| command.words.first()?.rsplit('/').next()).unwrap_or_default()
}
