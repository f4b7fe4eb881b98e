//! What the call has done with git so far, which the disk does not show.

use std::cell::RefCell;
use std::rc::Rc;

use automode_core::{Effect, EffectKind, Git, Target};

use crate::repository::Repository;

pub(crate) type LastOpened = Rc<RefCell<Option<Rc<Repository>>>>;

#[derive(Default)]
pub(crate) struct Progress {
    /// Whether the index may have changed.
    pub(super) has_changed: bool,
    /// Whether refs may have changed, or files have left the index.
    pub(super) has_changed_refs: bool,
    /// Whether commits or a stash may have turned into uncommitted changes.
    pub(super) has_uncommitted: bool,
    pub(super) has_committed: bool,
    /// Whether the call has switched to a commit that it did not make.
    pub(super) is_on_other_commit: bool,
    /// Whether a branch may go by another name than on the disk.
    pub(super) has_renamed: bool,
    /// Whether this is the analysis of a hook, in which git must not lead to the hooks again.
    pub(super) is_in_hook: bool,
    /// The repository that was opened last.
    pub(crate) repository: LastOpened,
}

impl Progress {
    pub(crate) fn note(&mut self, effect: &Effect) {
        let EffectKind::Git(git) = &effect.kind else { return };
        self.has_changed = true;
        self.has_committed |= *git == Git::Commit;
        self.is_on_other_commit &= *git != Git::Commit;
        self.has_changed_refs |= matches!(git, Git::Checkout | Git::Bookkeeping);
        self.has_uncommitted |= matches!((git, &effect.target), (Git::Rewrite, _) | (Git::Checkout, Target::Within(_)));
    }
}
