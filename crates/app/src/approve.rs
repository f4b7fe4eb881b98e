//! Lets one denied call through.

use std::path::PathBuf;
use std::time::Duration;

use automode_core::{Digest, Event, Record, Timestamp};
use automode_journal::Reader;

use crate::{App, Error};

/// A call that the user can approve.
#[derive(Clone, Debug)]
pub struct Denial {
    /// The verdict, whose subject is the whole call.
    pub record: Record,
    /// The project of its session.
    pub project: PathBuf,
    /// Where the call would run, if not in the project's root.
    pub directory: Option<PathBuf>,
    seal: Digest,
}

impl App {
    /// The latest denial with this id.
    pub fn denial(&self, id: &str) -> Result<Denial, Error> {
        let id = id.trim().to_lowercase();
        for session in self.store.sessions()? {
            let (mut project, mut directory, mut found) = (PathBuf::new(), None, None);
            for event in Reader::new(session.path).read()? {
                match event {
                    Event::Began { project: root, .. } => project = root,
                    Event::Call(action) => directory = action.cwd,
                    Event::Decided(record) => {
                        if let Some(seal) = record.seal.clone().filter(|seal| seal.short() == id) {
                            found = Some(Denial {
                                record: *record,
                                project: project.clone(),
                                directory: directory.clone(),
                                seal,
                            });
                        }
                    }
                    _ => {}
                }
            }
            if let Some(denial) = found {
                return Ok(denial);
            }
        }
        Err(Error::Refused(format!("no denial has the id `{id}`; `automode log --verdict deny` lists them")))
    }

    /// Lets that exact call through once. Returns how long the approval lasts.
    pub fn approve(&self, denial: &Denial) -> Result<Duration, Error> {
        let minutes = self.config(&denial.project)?.values.limits.approval_minutes;
        let lifetime = Duration::from_secs(u64::from(minutes.get()) * 60);
        self.store.approve(&denial.seal, Timestamp::now().after(lifetime))?;
        Ok(lifetime)
    }
}
