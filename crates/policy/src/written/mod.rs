//! Works out what a call writes, so that later calls know whose a file is and what its code would do.

mod dependencies;
mod revision;

use std::path::Path;

use automode_core::{
    Before, Data, Digest, Effect, EffectKind, Hazard, Target, Timestamp, Writing, Written, abridge, secrets,
};
use automode_effects::Analysis;
use automode_effects::disk::{self, Zone};
use automode_session::Author;
pub(crate) use dependencies::is_manifest;
use revision::Revision;

use crate::loss::{is_intact, is_no_newer};
use crate::routine::has_secret_name;
use crate::survey::Survey;

/// The most files of one call that are recorded. Any more are nobody's, which is the safe side.
const MAX_FILES: usize = 500;
const MAX_HAZARDS: usize = 12;
/// Downloads that hold nothing to run.
const INERT: &str = "json jsonl md txt csv tsv html xml yaml yml log pdf png jpg jpeg gif svg webp ico woff woff2 ttf";

/// When a call runs, relative to the disk as it is now.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Moment {
    Ahead,
    /// It ended at this time.
    Past(Timestamp),
}

impl Survey<'_> {
    /// What these `effects` of a call write. The records name no call yet.
    pub(crate) fn writes(&self, effects: &[Effect], analysis: &Analysis, moment: Moment) -> Vec<Written> {
        let mut writes: Vec<Written> = Vec::new();
        for (index, effect) in effects.iter().enumerate() {
            let (EffectKind::Write(writing, data), Some(place)) = (&effect.kind, effect.target.place()) else {
                continue;
            };
            let path = &place.real;
            let is_vague =
                matches!(effect.target, Target::Within(_)) && !matches!(data, Data::Foreign(_) | Data::Moved(_));
            let leaves_as_is = matches!(writing, Writing::Attributes | Writing::Format)
                || (*writing == Writing::Create && (moment != Moment::Ahead || path.exists()));
            if is_vague
                || leaves_as_is
                || has_secret_name(path)
                || self.workspace.zone(path) == Zone::Stream
                || self.workspace.is_temp_root(path)
            {
                continue;
            }
            let revision = Revision::of(self, path, *writing, data, moment);
            let hazards = match (&revision, data) {
                (Some(revision), _) => self.hazards(path, revision),
                (None, Data::Foreign(origin)) => brought_in(path, origin).into_iter().collect(),
                (None, Data::Copy(source) | Data::Moved(source) | Data::Link(source)) => {
                    self.carried(&source.real, path, &writes)
                }
                (None, _) => self.hazards(path, &Revision::addition(arguments(analysis, index))),
            };
            let after =
                revision.as_ref().filter(|revision| revision.is_whole).map(|whole| Digest::ignoring_layout(&whole.new));
            let at = match moment {
                Moment::Ahead => Timestamp::now(),
                Moment::Past(at) => at,
            };
            match writes.iter_mut().find(|write| write.path == *path) {
                // The disk shows neither write, so what they add up to is not known.
                Some(first) => {
                    first.after = None;
                    first.hazards.extend(hazards);
                    if matches!(data, Data::Moved(_)) {
                        first.before = Before::Moved;
                    }
                }
                None => {
                    let before = self.before(path, *writing, data, moment);
                    writes.push(Written { call: String::new(), path: path.clone(), at, before, after, hazards });
                }
            }
            if writes.len() >= MAX_FILES {
                break;
            }
        }
        writes
    }

    /// Looks at what a call that has now ended left in the files whose content could not be foreseen.
    pub(crate) fn settle(&self, call: &str, at: Timestamp) -> Vec<Written> {
        let awaited = self.facts.written_files().filter(|(_, file)| file.awaits.as_deref() == Some(call));
        let settled = awaited.map(|(path, _)| {
            let revision = Revision::since_commit(self, path);
            let hazards = revision.as_ref().map(|revision| self.hazards(path, revision)).unwrap_or_default();
            let after =
                revision.filter(|_| is_no_newer(path, at)).map(|revision| Digest::ignoring_layout(&revision.new));
            Written { call: String::new(), path: path.to_owned(), at, before: Before::Own(None), after, hazards }
        });
        settled.collect()
    }

    fn before(&self, path: &Path, writing: Writing, data: &Data, moment: Moment) -> Before {
        let earlier = self.facts.written(path);
        if matches!(data, Data::Moved(source) if !self.is_agents(&source.real)) {
            return Before::Moved;
        }
        if moment != Moment::Ahead {
            return match (writing, earlier.map(|file| file.author)) {
                (Writing::Replace, _) if !path.is_dir() => Before::Nothing,
                (_, Some(Author::Agent | Author::Moved)) => Before::Own(None),
                _ => Before::Unknown,
            };
        }
        if path.symlink_metadata().is_err() {
            return Before::Nothing;
        }
        let version = disk::read_text(path).ok().map(Digest::of);
        match (earlier, version) {
            (Some(file), version) if file.author == Author::Moved || is_intact(path, file) => Before::Own(version),
            (None, _) if self.is_agents(path) => Before::Nothing,
            (_, version) => version.map_or(Before::Unknown, Before::Content),
        }
    }

    /// What the new lines of a file would do beyond routine.
    fn hazards(&self, path: &Path, revision: &Revision) -> Vec<Hazard> {
        let hazard = |reason: String, line: &str| {
            let digest = Digest::of(format!("{}\n{line}\n{reason}", path.display()));
            let line = secrets::mask(line.trim());
            Hazard {
                reason: abridge(&secrets::mask(&reason), 200).into_owned(),
                line: line.chars().take(160).collect(),
                digest,
            }
        };
        let effects = self.analyser.inspect(path, &revision.new, &revision.added_lines(), self.workspace);
        let reaching = effects.iter().filter_map(|effect| {
            let objection = self.judge(effect, &[]).err()?;
            let reason = objection.reason.strip_prefix("not understood: ").map(|what| format!("uses {what}"));
            Some(hazard(reason.unwrap_or(objection.reason), effect.site.excerpt.as_ref().map_or("", |at| &at.text)))
        });
        let declared = dependencies::added(path, &revision.old, &revision.new).into_iter();
        let mut hazards: Vec<_> =
            reaching.chain(declared.map(|name| hazard(format!("declares the new dependency {name}"), &name))).collect();
        hazards.dedup();
        if hazards.len() > MAX_HAZARDS {
            // One entry stands for the rest, so that removing the first few lines clears nothing.
            let rest: Vec<_> = hazards.drain(MAX_HAZARDS..).map(|hazard| hazard.digest.to_string()).collect();
            let reason = format!("reaches beyond routine in {} more places", rest.len());
            hazards.push(Hazard { reason, line: String::new(), digest: Digest::of(rest.concat()) });
        }
        hazards
    }

    /// The project's own code stays trusted wherever it is copied. Anything else is checked under its new name.
    fn carried(&self, source: &Path, destination: &Path, this_call: &[Written]) -> Vec<Hazard> {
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

fn brought_in(path: &Path, origin: &str) -> Option<Hazard> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let is_inert = name.rsplit_once('.').is_some_and(|(_, extension)| INERT.split(' ').any(|inert| inert == extension));
    (!is_inert || is_manifest(&name)).then(|| Hazard {
        reason: format!("comes from {}", abridge(&secrets::mask(origin), 200)),
        line: String::new(),
        digest: Digest::of(format!("{}\n{origin}", path.display())),
    })
}

/// What a command such as `sed -i` is about to write is not known, but it is likely to stand among its arguments.
fn arguments(analysis: &Analysis, effect: usize) -> String {
    let command = analysis.commands.iter().find(|command| command.effects.contains(&effect));
    command.map(|command| command.words.join("\n")).unwrap_or_default()
}
