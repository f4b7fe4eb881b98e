//! What the fuzz targets share.
//!
//! `libfuzzer-sys` aborts in the panic hook, before anything unwinds, so a panic that the gate would catch is a finding
//! all the same.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use automode_core::{Action, Decision, Effect, EffectKind, Span, Target, Tier, Verdict};
use automode_effects::Workspace;
use automode_policy::{Gate, Oversight, Session, Step};

/// The scratch home. It is a static, which is never dropped, so `fuzz/run` removes the temp directory.
pub static HOME: LazyLock<PathBuf> = LazyLock::new(|| tempfile::tempdir().unwrap().keep().canonicalize().unwrap());

/// A git project in [`HOME`], with committed, changed, untracked and ignored files.
pub static PROJECT: LazyLock<PathBuf> = LazyLock::new(|| {
    let project = HOME.join("app");
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Dev", "-c", "user.email=dev@example.com"]).args(arguments.split(' '));
        assert!(git.current_dir(&project).env("HOME", &*HOME).status().unwrap().success());
    };
    let put = |files: &[(&str, &str)]| files.iter().for_each(|(name, text)| write(&project.join(name), text));
    put(&[
        (".gitignore", ".env\ntarget/\n"),
        ("README.md", "# app\n"),
        ("src/a.rs", "fn a() {}\n"),
        ("src/b.rs", "fn b() {}\n"),
        ("clean.sh", "rm -rf \"$1\"\n"),
        (".env", "TOKEN=1\n"),
        ("target/out", ""),
        ("../.ssh/id_ed25519", ""),
    ]);
    git("init -q --template= -b main");
    git("add -A");
    git("commit -qm Start");
    git("remote add origin git@example.com:team/app.git");
    put(&[("src/b.rs", "unsaved\n"), ("data/notes.md", "untracked\n")]);
    project
});

/// A gate for [`PROJECT`], with no model and no rules.
pub static GATE: LazyLock<Gate> = LazyLock::new(|| {
    Gate::builder_in(Workspace::new(&*PROJECT, &*HOME).with_temp([HOME.join("tmp")])).build().unwrap()
});

/// Writes a file in the scratch home.
pub fn write(path: &Path, content: impl AsRef<[u8]>) {
    assert!(path.starts_with(&*HOME));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// Decides a call, and checks what must hold for every decision.
pub fn decide(session: &mut Session, action: &Action) -> Decision {
    let Step::Decided(decision) = GATE.begin(session, action, Oversight::PROMPTING_HOST) else {
        panic!("a gate without a model must decide");
    };
    assert_ne!(decision.tier, Tier::Fault);
    assert!(!decision.message().is_empty());
    let is_never_routine = |effect: &&Effect| {
        matches!(effect.kind, EffectKind::Unknown | EffectKind::Catastrophe(_) | EffectKind::Tamper)
            || matches!(effect.target, Target::Limit(_))
    };
    if decision.verdict == Verdict::Allow {
        assert_eq!(decision.effects.iter().find(is_never_routine), None);
    }
    check_excerpts(&decision.effects);
    decision
}

/// Checks that each excerpt's span lies in its text.
pub fn check_excerpts(effects: &[Effect]) {
    for excerpt in effects.iter().filter_map(|effect| effect.site.excerpt.as_ref()) {
        check_span(excerpt.span, &excerpt.text);
    }
}

/// Checks that `span` can index `text`.
pub fn check_span(span: Span, text: &str) {
    assert!(text.get(span.start..span.end).is_some(), "{span:?} does not index {text:?}");
}
