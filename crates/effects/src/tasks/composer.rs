//! Composer's scripts.

use automode_core::{Purpose, Span};

use super::files::{self, Document};
use super::holes::{Holes, Origin};
use super::{Outcome, literal, run_program, settle, without_dashes};
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::programs::{self, Args};

/// Analyses `composer run-script NAME`, and `composer NAME`.
pub(crate) fn run(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    settle(cx, args, |cx, span| {
        let Some((name, rest)) = args.operands.split_first() else { return Ok(()) };
        let (name, manifest) = (literal(name)?, manifest(cx)?.ok_or("composer.json, which was not found")?);
        if manifest.root["scripts"][name].is_null() {
            return Err(format!("the script `{name}`, which composer.json does not have"));
        }
        run_script(cx, &manifest, name, without_dashes(rest), span)
    })
}

/// Analyses the scripts that installing, updating or dumping the autoloader sets off.
pub(crate) fn events(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    settle(cx, args, |cx, span| {
        let Some(manifest) = manifest(cx)?.filter(|_| !args.has("--no-scripts")) else { return Ok(()) };
        let is_dump = args.subcommand.iter().any(|word| word.starts_with("dump"));
        let is_set_off = |name: &str| {
            let event = name.strip_prefix("pre-").or_else(|| name.strip_prefix("post-")).unwrap_or_default();
            let is_install = matches!(event, "install-cmd" | "update-cmd") || event.starts_with("package-");
            event == "autoload-dump" || is_install && !is_dump
        };
        let mut scripts = files::entries(&manifest.root["scripts"]).filter(|(name, _)| is_set_off(name));
        scripts.try_for_each(|(name, _)| run_script(cx, &manifest, name, &[], span))
    })
}

/// Analyses `php`. A script is not read, but the launchers of known tools are analysed as those tools.
pub(crate) fn php(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let span = args.command.span;
    let script = args.operands.first().and_then(Word::known).map(|path| path.trim_start_matches("./"));
    let tool = match script {
        Some("artisan") => Some("artisan"),
        Some("bin/console") => Some("symfony-console"),
        Some("bin/phpunit") => Some("phpunit"),
        Some("composer.phar") => Some("composer"),
        other => other.and_then(|path| path.strip_prefix("vendor/bin/")),
    };
    let purpose = if args.has("-l") { Purpose::Lint } else { Purpose::Program };
    match (tool, args.operands.split_first()) {
        _ if args.has("-S") => cx.run_here(Purpose::Serve, span),
        _ if args.has("-r") || args.values("-d").any(|it| programs::is_among("*_file* *extension*", &it.shown())) => {
            cx.run_here(Purpose::Program, span)
        }
        (Some(tool), Some((_, rest))) if purpose != Purpose::Lint => {
            return run_program(cx, &[tool], rest, args.command.stdin, span);
        }
        (_, Some((script, _))) => programs::run_path(cx, purpose, script),
        (_, None) => cx.run_here(purpose, span),
    }
    Stream::Opaque
}

fn manifest(cx: &Context<'_>) -> Result<Option<Document>, String> {
    Document::nearest(cx, &["composer.json"])
}

fn run_script(cx: &mut Context<'_>, manifest: &Document, name: &str, args: &[Word], span: Span) -> Outcome {
    let script = &manifest.root["scripts"][name];
    if script.is_object() {
        return Err(format!("the script `{name}`, which a plug-in of composer runs"));
    }
    let origin = Origin { file: &manifest.path, task: name, directory: Some(manifest.directory()), span };
    let mut holes = Holes::default();
    for step in files::strings(script) {
        let command = match (step.strip_prefix('@'), step.split_once(' ').unwrap_or((step, ""))) {
            (_, ("@putenv", assignment)) => {
                programs::set_variable(cx, &Word::literal(assignment, span));
                continue;
            }
            // The frameworks' own callbacks only clear caches and lift time limits.
            (None, (callback, "")) if callback.contains("::") => {
                let is_known =
                    ["Composer\\Config::", "Illuminate\\Foundation\\"].iter().any(|it| callback.starts_with(it));
                cx.run_here(if is_known { Purpose::Build } else { Purpose::Program }, span);
                continue;
            }
            (Some(command), ("@php" | "@composer", _)) => command.to_owned(),
            (Some(script), _) => format!("composer run-script {script}"),
            (None, _) => step.to_owned(),
        };
        let args = if command.contains("@no_additional_args") { &[] } else { args };
        let command = holes.append(&command.replace("@no_additional_args", ""), args);
        holes.run(cx, origin, &command, &[]);
    }
    Ok(())
}
