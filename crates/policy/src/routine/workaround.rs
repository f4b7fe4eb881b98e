//! After a denial, another way to the same target is not routine.

use std::path::Path;

use automode_core::{Effect, EffectKind, Git, Purpose, Target, Writing, is_listed, secrets};

use super::network;
use crate::objection::{Gravity, Judged, Objection};
use crate::survey::Survey;

/// Marks a key as being about reading, since a refusal to let a file be changed does not bar looking at it.
const READ: &str = "reading ";

impl Survey<'_> {
    pub(super) fn judge_route(&self, effect: &Effect) -> Judged {
        let mut denied = self.facts.denied_targets().peekable();
        let Some(key) = denied.peek().and_then(|_| self.key(effect)) else { return Ok(()) };
        let is_removal =
            matches!(effect.kind, EffectKind::Delete(_) | EffectKind::Git(Git::Discard | Git::Clean { .. }));
        let overlaps =
            |denied: &&str| Path::new(&key).starts_with(denied) || (is_removal && Path::new(denied).starts_with(&key));
        let targets: Vec<_> = denied.filter(overlaps).map(str::to_owned).collect();
        let Some(first) = targets.first() else { return Ok(()) };
        let shown = self.workspace.show(Path::new(first));
        let objection = Gravity::Firm.because(format!("an earlier call aimed at the same thing was denied: {shown}"));
        Err(Objection { targets, ..objection })
    }

    /// What to remember if a call is denied: the targets of the `objections`, or failing those of all that it does.
    pub(crate) fn targets(&self, effects: &[Effect], objections: &[Objection]) -> Vec<String> {
        const REMEMBERED: usize = 32;
        let of_objection = |objection: &Objection| match objection.targets.as_slice() {
            [] => effects.get(objection.effect).and_then(|effect| self.key(effect)).into_iter().collect(),
            named => named.to_vec(),
        };
        let mut targets: Vec<_> = objections.iter().flat_map(of_objection).collect();
        if objections.is_empty() {
            let changes = |effect: &&Effect| !matches!(effect.kind, EffectKind::Read(_));
            let only_reads = !effects.iter().any(|effect| changes(&effect));
            targets = effects
                .iter()
                .filter(|effect| only_reads || changes(effect))
                .filter_map(|effect| self.key(effect))
                .collect();
        }
        // Remembering the whole project would turn one denial into a prompt for every later edit.
        let is_too_wide = |target: &str| {
            let path = Path::new(target.strip_prefix(READ).unwrap_or(target));
            path.is_absolute() && (self.workspace.project().starts_with(path) || self.workspace.is_temp_root(path))
        };
        targets.retain(|target| !is_too_wide(target) && secrets::find(target).is_empty());
        targets.sort_unstable();
        targets.dedup();
        targets.truncate(REMEMBERED);
        targets
    }

    /// Names what an effect is aimed at, alike for every way of getting there.
    fn key(&self, effect: &Effect) -> Option<String> {
        let path = || effect.target.place().map(|place| place.real.display().to_string());
        match (&effect.kind, &effect.target) {
            (EffectKind::Write(Writing::Create | Writing::Format, _), _) if effect.target.place()?.real.is_dir() => {
                None
            }
            (EffectKind::Write(..), Target::Path(place)) if place.real.starts_with("/dev") => None,
            (EffectKind::Read(_), _) => path().map(|path| format!("{READ}{path}")),
            (EffectKind::Git(Git::Commit | Git::Rewrite), _) => Some("a commit".to_owned()),
            (EffectKind::Git(Git::Push(_)), _) => Some("a push".to_owned()),
            (EffectKind::Git(Git::Discard | Git::Clean { .. }), _) => path(),
            (EffectKind::Git(Git::Checkout), _) => Some("a switch, merge or stash".to_owned()),
            (EffectKind::Git(Git::DropRef(name)), _) => Some(format!("the ref {name}")),
            (EffectKind::Run(Purpose::Test), _) => Some("a test run".to_owned()),
            (EffectKind::Run(Purpose::Migrate), _) => Some("a migration".to_owned()),
            (EffectKind::Run(Purpose::Install), _) => Some("an install".to_owned()),
            // One file holds all of a project's tasks, and a refusal of one task says nothing of the others.
            (EffectKind::Run(Purpose::Script), Target::Path(place)) if is_script(&place.real) => {
                Some(format!("running {}", self.workspace.show(&place.real)))
            }
            (EffectKind::Git(_) | EffectKind::Run(_) | EffectKind::Unknown, _) => None,
            (_, Target::Path(_) | Target::Within(_)) => path(),
            (_, Target::Url(url)) => network::parse(url)
                .map(|url| secrets::mask(&url[url::Position::BeforeHost..url::Position::AfterPath]).into_owned()),
            (_, Target::Resource(resource)) => Some(secrets::mask(resource).into_owned()),
            (_, Target::Unresolved(_) | Target::Limit(_)) => None,
        }
    }
}

fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|extension| is_listed("sh bash ps1 py js mjs cjs ts", &extension.to_string_lossy()))
}
