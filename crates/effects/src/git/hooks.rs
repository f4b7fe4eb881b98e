//! The hooks that a commit runs.

use std::path::Path;

use automode_core::{Effect, EffectKind, Git, Purpose, Span, Target, Transfer};

use crate::command::{Stream, Word};
use crate::context::Context;
use crate::shell;

const AROUND_COMMIT: [&str; 4] = ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"];

/// Reports what the repository's hooks are known to do. The user installed them, so the rest of them is trusted.
pub(super) fn run_around_commit(cx: &mut Context<'_>, span: Span) {
    let Some(repository) = super::open(cx).filter(|_| !cx.git.is_in_hook) else { return };
    let mut directory = repository.hooks_dir();
    // Husky points git at shims, which run the files one level up.
    if directory.ends_with(".husky/_") {
        directory.pop();
    }
    for name in AROUND_COMMIT {
        let hook = directory.join(name);
        let Ok(text) = cx.read_file(&hook) else { continue };
        let effects = effects_of(cx, repository.root(), &hook, &text);
        cx.in_text(&format!("the {name} hook"), &text, span, |cx| {
            for effect in effects.into_iter().filter(is_telling) {
                cx.perhaps(|cx| cx.emit(effect.kind, effect.target, effect.site.span));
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
        (EffectKind::Run(purpose), _) => {
            matches!(purpose, Purpose::Build | Purpose::Test | Purpose::Lint | Purpose::Migrate | Purpose::Downloaded)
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
