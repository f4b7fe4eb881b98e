//! Project instructions speak for the user only as they stood before the agent could change them.

use std::path::Path;

use automode_core::{Digest, EffectKind, Event, secrets};
use automode_effects::{disk, repository};
use automode_session::{Facts, Session};

use crate::Gate;

impl Gate {
    /// Pins the project, its remotes and its instructions. `earlier` is what happened before the gate joined.
    pub(crate) fn open(&self, session: &mut Session, earlier: &[Event]) {
        let project = self.workspace.project();
        let root = repository::find_root(project);
        let remotes = root.as_deref().map(repository::remotes).unwrap_or_default();
        let remotes = remotes.into_iter().filter(|(_, url)| !is_named_by_a_call(url, earlier));
        session.push(Event::Began {
            project: project.to_owned(),
            remotes: remotes.map(|(name, url)| (name, Digest::of(url))).collect(),
        });

        // A project inside a larger repository follows that repository's instructions too.
        let outer = root.as_deref().filter(|root| *root != project && !self.workspace.is_vital(root));
        let files = outer
            .into_iter()
            .chain([project])
            .flat_map(|directory| self.instruction_files.iter().map(|file| directory.join(file)));
        let mut seen = Vec::new();
        for path in files {
            let Ok(text) = disk::read_text(&path) else { continue };
            let real = disk::real_path(&path);
            if seen.contains(&real) || disk::is_credential(&real) {
                continue;
            }
            let text = secrets::mask(&text).into_owned();
            session.push(match self.was_written(&real, earlier) {
                true => Event::Prompt { text },
                false => Event::Instructions { source: self.workspace.show(&path), text },
            });
            seen.push(real);
        }
    }

    /// Strips the user's authority from a slash command whose file the agent has written to.
    pub(crate) fn vetted(&self, facts: &Facts, event: Event) -> Event {
        let is_changed = |source: &str| {
            let name = source.trim_start_matches('/').rsplit(':').next().unwrap_or(source);
            facts.written_files().any(|(path, _)| {
                let is_named = |part: &Path| part.file_stem().is_some_and(|stem| stem == name);
                path.iter().any(|part| part == "commands" || part == "skills" || part == "prompts")
                    && path.ancestors().take(2).any(is_named)
            })
        };
        match event {
            Event::Instructions { source, text } if is_changed(&source) => Event::Prompt { text },
            other => other,
        }
    }

    fn was_written(&self, path: &Path, earlier: &[Event]) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        earlier.iter().any(|event| match event {
            Event::Call(action) if !action.call().is_allowlisted() && action.subject().contains(&*name) => {
                self.analyser.analyse(action, &self.workspace).effects.iter().any(|effect| match effect.kind {
                    EffectKind::Write(..) => effect.target.place().is_none_or(|place| path.starts_with(&place.real)),
                    EffectKind::Unknown => true,
                    _ => false,
                })
            }
            _ => false,
        })
    }
}

/// A remote that the agent added before the gate joined is not one that the session began with.
fn is_named_by_a_call(url: &str, earlier: &[Event]) -> bool {
    earlier.iter().any(|event| match event {
        Event::Call(action) => {
            action.input.get("command").and_then(|command| command.as_str()).is_some_and(|command| {
                (command.contains("remote") || command.contains("config"))
                    && url.split(' ').any(|url| command.contains(url))
            })
        }
        _ => false,
    })
}
