//! Cargo's aliases and its target directory.

use automode_core::{Data, Purpose, Removal, Writing};
use serde_json::Value as Json;

use super::files::{self, Document};
use super::{literal, path_of, run_program, settle};
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::programs::Args;

const BUILT_IN_ALIASES: &[(&str, &str)] =
    &[("b", "build"), ("c", "check"), ("d", "doc"), ("r", "run"), ("rm", "remove"), ("t", "test")];

/// Analyses a subcommand that has no entry, which may be an alias.
pub(crate) fn alias(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    settle(cx, args, |cx, span| {
        let Some((name, rest)) = args.operands.split_first() else { return Ok(()) };
        let name = literal(name)?;
        let Some((config, alias)) = setting(cx, "alias", name)? else {
            let built_in = BUILT_IN_ALIASES.iter().find(|(short, _)| *short == name);
            let (_, long) = built_in.ok_or_else(|| format!("`cargo {name}`"))?;
            run_program(cx, &["cargo", long], rest, args.command.stdin, span);
            return Ok(());
        };
        let words =
            alias.as_str().map_or_else(|| files::strings(&alias).collect(), |it| it.split_whitespace().collect());
        let words = [vec!["cargo"], words].concat();
        let text = words.join(" ");
        let inner = (0..text.len()).into();
        let rest: Vec<_> = rest.iter().map(|word| Word { span: inner, ..word.clone() }).collect();
        cx.in_script(&config.path, Some(name), &text, span, |cx| {
            run_program(cx, &words, &rest, args.command.stdin, inner)
        });
        Ok(())
    })
}

/// The role of an argument for the test harness or for Clippy, of which few do more than select and report.
pub(crate) fn harness_argument(cx: &mut Context<'_>, word: &Word) {
    let writes =
        |text: &str| ["--logfile", "-C", "-Z", "--emit", "--out-dir"].iter().any(|flag| text.starts_with(flag));
    if word.may_hide_option() || word.known().is_some_and(writes) {
        cx.unknown(format!("the argument `{}` after `--`", word.shown()), word.span);
    }
}

/// Analyses `cargo fmt`, which hands what follows `--` to rustfmt.
pub(crate) fn format(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let (span, check) = (args.command.span, args.has("--check").then_some("--check"));
    let leading: Vec<_> = ["rustfmt"].into_iter().chain(check).collect();
    run_program(cx, &leading, &args.operands, &Stream::Terminal, span);
    cx.run_here(Purpose::Lint, span);
    if check.is_none() && !args.operands.iter().any(|word| word.known() == Some("--check")) {
        let sources = cx.scope.cwd().map_or(Value::ANY, |cwd| Value::PathsIn(cwd.to_owned()));
        cx.write(&Word { value: sources, span }, Writing::Format, Data::Opaque);
    }
    Stream::Opaque
}

/// Analyses `cargo clean`.
pub(crate) fn clean(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    settle(cx, args, |cx, span| {
        if args.has("--dry-run") {
            return Ok(());
        }
        let variable = ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"].iter().find_map(|name| cx.variable(name));
        if let Some(word) = args.value("--target-dir").cloned().or(variable.map(|value| Word { value, span })) {
            cx.delete(&word, Removal::Whole);
            return Ok(());
        }
        let directory = if let Some((config, Json::String(directory))) = setting(cx, "build", "target-dir")? {
            files::parent(config.directory()).join(directory)
        } else {
            let manifest = path_of(cx, args, "--manifest-path")?;
            let start = manifest.as_deref().map(files::parent).unwrap_or(files::cwd(cx)?);
            let manifests = start.ancestors().filter_map(|at| Document::read(cx, &at.join("Cargo.toml")).ok()?);
            let manifests: Vec<_> = manifests.collect();
            let root = manifests.iter().find(|manifest| manifest.root["workspace"].is_object()).or(manifests.first());
            root.map_or(start, Document::directory).join("target")
        };
        cx.delete(&Word::literal(directory.to_string_lossy(), span), Removal::Whole);
        Ok(())
    })
}

/// A value of cargo's configuration, with the file that sets it.
fn setting(cx: &Context<'_>, table: &str, key: &str) -> Result<Option<(Document, Json)>, String> {
    for directory in files::cwd(cx)?.ancestors().chain([cx.workspace.home()]) {
        let config = Document::first(cx, directory, &[".cargo/config", ".cargo/config.toml"])?;
        if let Some(config) = config.filter(|config| !config.root[table][key].is_null()) {
            let value = config.root[table][key].clone();
            return Ok(Some((config, value)));
        }
    }
    Ok(None)
}
