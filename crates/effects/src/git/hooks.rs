//! The hooks that git runs.

use std::path::Path;

use automode_core::{Effect, EffectKind, Git, Purpose, Span, Target, Transfer};

use crate::command::{Stream, Word};
use crate::context::Context;
use crate::{disk, shell};

/// The role of the names of hooks, between spaces.
pub(crate) fn named(cx: &mut Context<'_>, names: &Word) {
    run(cx, &names.shown(), names.span);
}

/// Reports what these hooks are known to do. The user installed them, so the rest of them is trusted, but the files that
/// they run are reported too: the agent may have changed those.
pub(super) fn run(cx: &mut Context<'_>, names: &str, span: Span) {
    let Some(repository) = super::open(cx).filter(|_| !cx.git.is_in_hook) else { return };
    let mut directory = repository.hooks_dir();
    // Husky points git at shims, which run the files one level up.
    if directory.ends_with(".husky/_") {
        directory.pop();
    }
    for name in names.split(' ').chain(["reference-transaction"]) {
        let hook = directory.join(name);
        // A checkout leaves a tracked hook in doubt, and then the one on the disk is the best guess.
        let Ok(text) = cx.read_file(&hook).or_else(|_| disk::read_text(&hook)) else { continue };
        cx.emit(EffectKind::Run(Purpose::Script), Target::Path(cx.overlay.locate(&hook, true)), span);
        let effects = effects_of(cx, repository.root(), &hook, &text);
        cx.in_text(&format!("the {name} hook"), &text, span, |cx| {
            for Effect { kind, target, site } in effects.into_iter().filter(is_telling) {
                let is_program = kind == EffectKind::Run(Purpose::Program);
                let kind = if is_program { EffectKind::Run(Purpose::Script) } else { kind };
                cx.perhaps(|cx| cx.emit(kind, target, site.span));
            }
        });
    }
}

fn effects_of(outer: &Context<'_>, root: &Path, hook: &Path, text: &str) -> Vec<Effect> {
    let mut cx = Context::new(outer.workspace, outer.programs, root.to_owned());
    cx.git.is_in_hook = true;
    let interpreter = text.strip_prefix("#!").and_then(|rest| rest.lines().next());
    if interpreter.is_none_or(|line| line.split_whitespace().any(|word| word.ends_with("sh"))) {
        shell::run_script_text(&mut cx, text, &[], &Stream::Opaque);
    } else {
        shell::run_words(&mut cx, &[Word::literal(hook.to_string_lossy(), Span::from(0..0))], &Stream::Opaque);
    }
    cx.finish().effects
}

/// Hooks are full of boilerplate that finds a tool, stashes, formats and stages. None of that is worth a prompt.
fn is_telling(effect: &Effect) -> bool {
    match (&effect.kind, &effect.target) {
        (_, Target::Unresolved(_) | Target::Limit(_) | Target::Within(_)) => false,
        (EffectKind::Run(Purpose::Script | Purpose::Program), target) => matches!(target, Target::Path(_)),
        (EffectKind::Run(purpose), _) => {
            !matches!(purpose, Purpose::AddPackage | Purpose::Serve | Purpose::Interactive)
        }
        (EffectKind::Write(..), target) => matches!(target, Target::Resource(_)),
        (kind, _) => matches!(
            kind,
            EffectKind::Delete(_)
                | EffectKind::Git(Git::Push(_))
                | EffectKind::Network(Transfer::Send)
                | EffectKind::Publish(_)
                | EffectKind::Catastrophe(_)
                | EffectKind::Tamper
        ),
    }
}
