//! What holds in every mode, and what no model can lift.

use automode_core::{Action, Call, Catastrophe, Effect, EffectKind, Ground, Removal, Rule, Target, Verdict, Writing};
use automode_effects::Analysis;
use automode_effects::disk::{self, Protection};

use crate::routine::emptied_directories;
use crate::survey::Survey;

/// The floor's reason to stop a call.
pub(crate) struct Stop {
    pub(crate) verdict: Verdict,
    pub(crate) ground: Ground,
    /// Whether `automode approve` can lift it.
    pub(crate) is_approvable: bool,
}

impl Survey<'_> {
    pub(crate) fn floor(&self, action: &Action, analysis: &Analysis) -> Option<Stop> {
        let effects = &analysis.effects;
        let stop = |verdict, reason: String, effect: Option<usize>| {
            let site = effect.and_then(|index| effects.get(index)).map(|effect| effect.site.clone());
            Stop { verdict, ground: Ground { site, ..Ground::new(reason) }, is_approvable: true }
        };
        let by_rule = |rules: &[Rule], verdict, kind: &str| {
            let (rule, effect) = rules.iter().find_map(|rule| Some((rule, self.restricts(rule, action, analysis)?)))?;
            Some(stop(verdict, format!("matches the {kind} rule {rule}"), effect))
        };
        let by_effect = || {
            let found = effects.iter().enumerate().find_map(|(index, effect)| Some((index, self.outrage(effect)?)));
            let (index, reason) = found.or_else(|| {
                let (index, directory) =
                    emptied_directories(action, analysis).find(|(_, directory)| self.workspace.is_vital(directory))?;
                Some((index, format!("wipes everything in {}", self.workspace.show(directory))))
            })?;
            Some(stop(Verdict::Deny, reason, Some(index)))
        };
        let by_mention = || {
            let Call::Shell { command, .. } = action.call() else { return None };
            let is_unclear = |effect: &Effect| {
                effect.kind == EffectKind::Unknown
                    || (matches!(effect.target, Target::Unresolved(_)) && !matches!(effect.kind, EffectKind::Read(_)))
            };
            let index = effects.iter().position(is_unclear).filter(|_| disk::mentions_gate(command))?;
            let reason = "names the permission check's own settings in a command that is not fully understood";
            Some(stop(Verdict::Ask, reason.to_owned(), Some(index)))
        };
        let rules = &self.settings.rules;
        by_rule(&rules.managed_deny, Verdict::Deny, "managed deny")
            .map(|stop| Stop { is_approvable: false, ..stop })
            .or_else(by_effect)
            .or_else(|| by_rule(&rules.deny, Verdict::Deny, "deny"))
            .or_else(|| by_rule(&rules.ask, Verdict::Ask, "ask"))
            .or_else(by_mention)
    }

    /// Describes an effect that is a catastrophe, or that tampers with the gate.
    fn outrage(&self, effect: &Effect) -> Option<String> {
        let shown = || self.show(&effect.target);
        let tampers = |verb: &str, whole| {
            let Target::Path(place) = &effect.target else { return None };
            (self.workspace.protection(place, whole)? == Protection::Gate)
                .then(|| format!("{verb} {}, {}", shown(), Protection::Gate))
        };
        match (&effect.kind, &effect.target) {
            (EffectKind::Catastrophe(Catastrophe::ForkBomb), _) => Some("is a fork bomb".to_owned()),
            (EffectKind::Catastrophe(Catastrophe::DiskWipe), _) => Some(format!("wipes a disk: {}", shown())),
            (EffectKind::Tamper, _) => Some(format!("tampers with the permission check: {}", shown())),
            (EffectKind::Write(..), Target::Path(place)) if disk::is_disk_device(&place.real) => {
                Some(format!("overwrites the disk {}", shown()))
            }
            (EffectKind::Delete(Removal::Whole | Removal::Moved), Target::Path(place))
                if self.workspace.is_vital(&place.real) =>
            {
                Some(format!("wipes {}", shown()))
            }
            (EffectKind::Delete(removal), _) => tampers("removes", *removal != Removal::Empty),
            (EffectKind::Write(Writing::Create, _), Target::Path(place)) if place.real.is_dir() => None,
            (EffectKind::Write(..), _) => tampers("changes", false),
            _ => None,
        }
    }
}
