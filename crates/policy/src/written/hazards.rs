//! What the new lines of a file would do beyond routine.

use std::ops::Range;
use std::path::Path;

use automode_core::{Digest, Effect, EffectKind, Hazard, Target, Transfer, Written, abridge, is_listed, secrets};
use automode_effects::disk;

use super::{Revision, dependencies, is_manifest};
use crate::survey::Survey;

const MAX_HAZARDS: usize = 12;
/// Downloads that hold nothing to run.
const INERT: &str = "json jsonl md txt csv tsv html xml yaml yml log pdf png jpg jpeg gif svg webp ico woff woff2 ttf";
/// Signs of a value that could send code which is already there somewhere else.
const FAR_VALUES: &[&str] = &["\"/", "'/", "\"~", "'~", "\"..", "'..", "://", "HOME", "Home", "home_dir"];

impl Survey<'_> {
    pub(super) fn hazards(&self, path: &Path, revision: &Revision) -> Vec<Hazard> {
        let added = revision.added();
        let in_code = self.new_effects(path, revision, &added).into_iter().filter_map(|effect| {
            let line = effect.site.excerpt.as_ref().map_or("", |at| &at.text);
            let is_about_packages = matches!(effect.kind, EffectKind::Network(Transfer::Get) | EffectKind::Privilege);
            Some(Hazard { is_about_packages, ..hazard(path, &self.reach_of(&effect)?, line) })
        });
        let name = self.workspace.show(path).to_lowercase();
        let declared = dependencies::added(&name, &revision.old, &revision.new).into_iter();
        let declared = declared.map(|package| Hazard {
            is_about_packages: true,
            ..hazard(path, &format!("declares the new dependency {package}"), &package)
        });
        let mut hazards: Vec<_> = in_code.chain(declared).collect();
        hazards.dedup();
        if hazards.len() > MAX_HAZARDS {
            // One entry stands for the rest, so that removing the first few lines clears nothing.
            let is_about_packages = hazards[MAX_HAZARDS..].iter().all(|hazard| hazard.is_about_packages);
            let rest: Vec<_> = hazards.drain(MAX_HAZARDS..).map(|hazard| hazard.digest.to_string()).collect();
            let reason = format!("reaches beyond routine in {} more places", rest.len());
            hazards.push(Hazard { reason, line: String::new(), digest: Digest::of(rest.concat()), is_about_packages });
        }
        hazards
    }

    /// The effects of the added lines, and those of old lines which the added ones redirect or set off.
    fn new_effects(&self, path: &Path, revision: &Revision, added: &[Range<usize>]) -> Vec<Effect> {
        let is_edit = !revision.old.is_empty();
        if is_edit && revision.lines(added).any(ends_dry_run) {
            return self.all_effects(path, &revision.new);
        }
        let mut effects = self.analyser.inspect(path, &revision.new, added, self.workspace);
        if is_edit && revision.lines(added).any(|line| FAR_VALUES.iter().any(|mark| line.contains(mark))) {
            let mut after = self.all_effects(path, &revision.new);
            after.retain(|effect| effects.iter().all(|known| !is_same(effect, known)));
            let before = if after.is_empty() { Vec::new() } else { self.all_effects(path, &revision.old) };
            effects.extend(after.into_iter().filter(|effect| before.iter().all(|old| !is_same(effect, old))));
        }
        effects
    }

    fn all_effects(&self, path: &Path, text: &str) -> Vec<Effect> {
        let whole = 0..text.len();
        self.analyser.inspect(path, text, &[whole], self.workspace)
    }

    /// Says how an effect goes beyond routine, if it does.
    fn reach_of(&self, effect: &Effect) -> Option<String> {
        match (&effect.kind, &effect.target) {
            (EffectKind::Unknown, Target::Unresolved(what)) => Some(format!("uses {what}")),
            _ => self.judge(effect, &[]).err().map(|objection| objection.reason),
        }
    }

    /// The project's own code stays trusted wherever it is copied. Anything else is checked under its new name.
    pub(super) fn carried(&self, source: &Path, destination: &Path, this_call: &[Written]) -> Vec<Hazard> {
        let is_related = |path: &Path| path.starts_with(source) || source.starts_with(path);
        let earlier = self.facts.written_files().map(|(path, file)| (path, &file.hazards));
        let related = earlier.chain(this_call.iter().map(|write| (write.path.as_path(), &write.hazards)));
        let related: Vec<_> = related.filter(|(path, _)| is_related(path)).collect();
        if related.is_empty() && self.is_in_project(source) {
            return Vec::new();
        }
        let origin = self.workspace.show(source);
        let inherited = related.iter().flat_map(|(_, hazards)| hazards.iter().cloned());
        match disk::read_text(source).or_else(|_| disk::read_text(destination)) {
            Ok(text) => self
                .hazards(destination, &Revision::addition(text))
                .into_iter()
                .chain(inherited.filter(|hazard| hazard.line.is_empty()))
                .collect(),
            Err(_) if self.is_in_project(source) => {
                inherited.map(|hazard| Hazard { line: String::new(), ..hazard }).collect()
            }
            Err(_) => brought_in(destination, &origin).into_iter().collect(),
        }
    }
}

pub(super) fn brought_in(path: &Path, origin: &str) -> Option<Hazard> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let is_inert = name.rsplit_once('.').is_some_and(|(_, extension)| is_listed(INERT, extension));
    (!is_inert || is_manifest(&name)).then(|| hazard(path, &format!("comes from {origin}"), ""))
}

fn hazard(path: &Path, reason: &str, line: &str) -> Hazard {
    Hazard {
        reason: abridge(&secrets::mask(reason), 200).into_owned(),
        line: secrets::mask(line.trim()).chars().take(160).collect(),
        digest: Digest::of(format!("{}\n{line}\n{reason}", path.display())),
        is_about_packages: false,
    }
}

fn is_same(one: &Effect, other: &Effect) -> bool {
    (&one.kind, &one.target) == (&other.kind, &other.target)
}

/// `DRY_RUN = False`, or the like.
fn ends_dry_run(line: &str) -> bool {
    let line = line.to_lowercase().replace(['_', ' '], "");
    line.contains("dryrun=false") || line.contains("dryrun=0")
}
