use std::path::Path;

use automode_core::{Clearance, Effect, Ground};
use automode_effects::disk::TooManyFiles;
use automode_effects::repository::RepositoryError;

/// Why a call is not routine.
#[derive(Clone, Debug)]
pub(crate) struct Objection {
    pub(crate) gravity: Gravity,
    pub(crate) reason: String,
    pub(crate) note: Option<String>,
    /// The index of the effect that is objected to.
    pub(crate) effect: usize,
    /// The files at stake, where they are known more exactly than the effect's target.
    pub(crate) targets: Vec<String>,
    pub(crate) clears: Vec<Clearance>,
}

/// How serious an objection is, which decides what happens with no model and which allow rules can overrule it.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) enum Gravity {
    /// Not known to be safe, nor to be risky. With no model it is deferred.
    Unknown,
    /// An identified risk. With no model the user is asked.
    Risk,
    /// A risk to credentials or protected files. Only an allow rule that names its target overrules it.
    Sensitive,
    /// A risk that arose in this session, or a limit that was passed. No allow rule overrules it.
    Firm,
}

/// `Ok` if an effect is routine.
pub(crate) type Judged = Result<(), Objection>;

impl Gravity {
    pub(crate) fn because(self, reason: impl Into<String>) -> Objection {
        Objection {
            gravity: self,
            reason: reason.into(),
            note: None,
            effect: 0,
            targets: Vec::new(),
            clears: Vec::new(),
        }
    }
}

impl Objection {
    pub(crate) fn noting(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    /// Names the file at stake.
    pub(crate) fn about(self, file: &Path) -> Self {
        Self { targets: vec![file.display().to_string()], ..self }
    }

    pub(crate) fn ground(&self, effects: &[Effect]) -> Ground {
        let site = effects.get(self.effect).map(|effect| effect.site.clone());
        Ground { reason: self.reason.clone(), site, note: self.note.clone() }
    }
}

impl From<RepositoryError> for Objection {
    fn from(error: RepositoryError) -> Self {
        Gravity::Risk.because(format!("git's state could not be checked: {error}"))
    }
}

impl From<TooManyFiles> for Objection {
    fn from(error: TooManyFiles) -> Self {
        Gravity::Risk.because(format!("a directory could not be checked: {error}"))
    }
}
