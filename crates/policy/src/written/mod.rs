//! Works out what a call writes, so that later calls know whose a file is and what its code would do.

mod dependencies;
mod hazards;
mod revision;

use std::path::Path;

use automode_core::{Before, Data, Digest, Effect, EffectKind, Removal, Target, Timestamp, Writing, Written};
use automode_effects::disk::{self, Zone};
use automode_effects::{Analysis, Invocation};
use automode_session::{Author, WrittenFile};
pub(crate) use dependencies::{added as added_dependencies, is_manifest};
pub(crate) use revision::Revision;

use crate::loss::{is_intact, is_no_newer};
use crate::routine::has_secret_name;
use crate::survey::Survey;

/// The most files of one call that are recorded. Any more are nobody's, which is the safe side.
const MAX_FILES: usize = 500;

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
        let at = match moment {
            Moment::Ahead => Timestamp::now(),
            Moment::Past(at) => at,
        };
        let mut writes: Vec<Written> = Vec::new();
        for (index, effect) in effects.iter().enumerate() {
            let Some((path, writing, data)) = self.recorded(effect, moment) else { continue };
            let revision = Revision::of(self, path, writing, data, moment);
            let hazards = match (&revision, data) {
                (Some(revision), _) => self.hazards(path, revision),
                (None, Data::Foreign(origin)) => hazards::brought_in(path, origin).into_iter().collect(),
                (None, Data::Copy(source) | Data::Moved(source) | Data::Link(source)) => {
                    self.carried(&source.real, path, &writes)
                }
                (None, _) if writing == Writing::Create => Vec::new(),
                // What `sed -i` is about to write is not known, but it is likely to stand among its arguments.
                (None, _) => {
                    let arguments = cause(analysis, index).map(|command| command.words.join("\n"));
                    self.hazards(path, &Revision::addition(arguments.unwrap_or_default()))
                }
            };
            if let Some(first) = writes.iter_mut().find(|write| write.path == path) {
                // The disk shows neither write, so what they add up to is not known.
                first.after = None;
                first.hazards.extend(hazards);
                if matches!(data, Data::Moved(_)) {
                    first.before = Before::Moved;
                }
                continue;
            }
            let whole = revision.filter(|revision| revision.is_whole);
            let before = match (data, moment) {
                (Data::Moved(source), _) if !self.was_agents(&source.real, path, moment) => Before::Moved,
                (Data::Copy(source), _)
                    if is_gone(&source.real, &effects[index..], moment) && !self.is_agents(&source.real) =>
                {
                    Before::Moved
                }
                (_, Moment::Ahead) => self.held_now(path),
                (_, Moment::Past(_)) => self.held_then(path, writing, whole.as_ref()),
            };
            let after = whole.map(|whole| Digest::ignoring_layout(&whole.new));
            writes.push(Written { call: String::new(), path: path.to_owned(), at, before, after, hazards });
            if writes.len() >= MAX_FILES {
                break;
            }
        }
        writes
    }

    /// The parts of an effect, if it is a write that changes whose a file is or what it holds.
    fn recorded<'e>(&self, effect: &'e Effect, moment: Moment) -> Option<(&'e Path, Writing, &'e Data)> {
        let (EffectKind::Write(writing, data), path) = (&effect.kind, &effect.target.place()?.real) else {
            return None;
        };
        let is_vague = matches!(effect.target, Target::Within(_)) && !matches!(data, Data::Foreign(_) | Data::Moved(_));
        let leaves_as_is = match (writing, moment) {
            (Writing::Attributes | Writing::Format | Writing::Snapshot, _) => true,
            (Writing::Create, Moment::Ahead) => path.exists(),
            // It may have been there already, which only in an empty file makes no difference.
            (Writing::Create, Moment::Past(_)) => {
                !matches!(data, Data::Foreign(_)) && disk::read_text(path).as_deref() != Ok("")
            }
            _ => false,
        };
        let is_no_file = || self.workspace.zone(path) == Zone::Stream || self.workspace.is_temp_root(path);
        (!is_vague && !leaves_as_is && !has_secret_name(path) && !is_no_file()).then_some((path, *writing, data))
    }

    /// A file's text after a write that is yet to happen, if it can be foreseen.
    pub(crate) fn text_after(&self, path: &Path, writing: Writing, data: &Data) -> Option<String> {
        Revision::of(self, path, writing, data, Moment::Ahead).filter(|it| it.is_whole).map(|whole| whole.new)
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

    /// Whether the file that a call moves is the agent's own. After the move, only its new place can show that.
    fn was_agents(&self, source: &Path, destination: &Path, moment: Moment) -> bool {
        let has_arrived =
            |file: &WrittenFile| file.author == Author::Agent && file.content.is_some() && is_intact(destination, file);
        self.is_agents(source) || (moment != Moment::Ahead && self.facts.written(source).is_some_and(has_arrived))
    }

    /// What a path holds that a call is about to write.
    fn held_now(&self, path: &Path) -> Before {
        if path.symlink_metadata().is_err() {
            return Before::Nothing;
        }
        let version = disk::read_text(path).ok().map(Digest::of);
        match self.facts.written(path) {
            Some(file) if file.author == Author::Moved || is_intact(path, file) => Before::Own(version),
            None if self.is_agents(path) => Before::Nothing,
            _ => version.map_or(Before::Unknown, Before::Content),
        }
    }

    /// What a path held before a write that the gate never saw. `whole` is that write, where it accounts for the file.
    fn held_then(&self, path: &Path, writing: Writing, whole: Option<&Revision>) -> Before {
        match (writing, whole, self.facts.written(path).map(|file| file.author)) {
            (Writing::Replace, ..) if !path.is_dir() => Before::Nothing,
            (.., Some(Author::Agent | Author::Moved)) => Before::Own(None),
            (Writing::Append | Writing::Create, Some(_), _) => Before::Nothing,
            (Writing::Edit, Some(whole), _) => Before::Content(Digest::of(&whole.old)),
            _ => Before::Unknown,
        }
    }
}

/// Whether the original of a copy does not outlast the call, whose `later` effects these are.
fn is_gone(original: &Path, later: &[Effect], moment: Moment) -> bool {
    let removes = |effect: &Effect| {
        effect.kind == EffectKind::Delete(Removal::Whole)
            && effect.target.place().is_some_and(|place| original.starts_with(&place.real))
    };
    later.iter().any(removes) || (moment != Moment::Ahead && !original.exists())
}

/// The innermost command that causes an effect.
fn cause(analysis: &Analysis, effect: usize) -> Option<&Invocation> {
    analysis.commands.iter().find(|command| command.effects.contains(&effect))
}

/// The name of the innermost program that causes an effect.
pub(crate) fn program(analysis: &Analysis, effect: usize) -> &str {
    cause(analysis, effect).and_then(|command| command.words.first()?.rsplit('/').next()).unwrap_or_default()
}
